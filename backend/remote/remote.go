// Package remote reaches other businesses over the Universal Commerce Protocol,
// Shopify's stores among them, so that the shopper tools can buy there.
//
//	others := remote.New("https://app.example/ucp/agent.json", nil)
//	mux.Handle("/ucp/agent.json", others) // businesses fetch this profile
//	tools := shopper.Tools(store, &shopper.Options{Remote: others})
//
// A business is found through its /.well-known/ucp and called over MCP. Requests
// go only to public addresses, over HTTPS, and follow no redirect.
package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/guard"
	"github.com/storetools/storetools/internal/ucp"
)

// Options configures [New]. A nil pointer and zero fields give the defaults.
type Options struct {
	// Timeout bounds one call to a business. Zero means 40 seconds, which leaves
	// time for a payment.
	Timeout time.Duration

	// Header, if set, gives further headers for a call to the business at a
	// domain, such as the credentials that it gave the app.
	Header func(ctx context.Context, domain string) (http.Header, error)

	// AllowLoopback lets a business be on this machine, where it is reached over
	// plain HTTP. It is for tests.
	AllowLoopback bool
}

// A Client calls UCP businesses as one agent. It is safe for concurrent use.
type Client struct {
	profileURL string
	opts       Options
	profile    *ucp.Profile
	businesses *ucp.Directory
	http       *http.Client
	handshakes *lru.Cache[string, struct{}] // the endpoints that want one
}

// New returns a client whose agent profile the app serves at profileURL.
func New(profileURL string, opts *Options) *Client {
	o := *cmp.Or(opts, &Options{})
	handshakes, _ := lru.New[string, struct{}](1024) // fails only for a size below 1
	return &Client{
		handshakes: handshakes,
		profileURL: profileURL,
		opts:       o,
		profile:    ucp.NewProfile("", []string{ucp.CapSearch, ucp.CapLookup, ucp.CapCart, ucp.CapCheckout, ucp.CapFulfillment, ucp.CapDiscount}),
		businesses: ucp.NewDirectory(o.AllowLoopback),
		http:       guard.NewClient(&guard.Options{AllowLoopback: o.AllowLoopback, Timeout: cmp.Or(o.Timeout, 40*time.Second), MaxBytes: 4 << 20}),
	}
}

// ServeHTTP serves the agent profile.
func (c *Client) ServeHTTP(w http.ResponseWriter, r *http.Request) { c.profile.ServeHTTP(w, r) }

// Call runs an operation, such as "create_cart", at the business with this
// domain, and returns its response document. args is a JSON object without
// meta; key, if not empty, is sent as the idempotency key.
//
// A [catalog.Error] means that the business did nothing. After any other error
// the outcome is unknown. Call repeats a request only after a business has turned
// it away for lack of an MCP handshake. The same arguments and key are always sent
// as the same bytes. A response may have up to 4 MiB.
func (c *Client) Call(ctx context.Context, domain, operation string, args json.RawMessage, key string) (json.RawMessage, error) {
	endpoint, err := c.discover(ctx, domain, ucp.CapabilityOf(operation))
	if err != nil {
		return nil, err
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(args, &members); err != nil {
		return nil, fmt.Errorf("remote: reading the arguments: %w", err)
	}
	meta := map[string]any{"ucp-agent": map[string]string{"profile": c.profileURL}}
	if key != "" {
		meta["idempotency-key"] = key
	}
	arguments := map[string]any{"meta": meta}
	for name, value := range members {
		arguments[name] = value
	}
	header := http.Header{}
	if c.opts.Header != nil {
		extra, err := c.opts.Header(ctx, domain)
		if err != nil {
			return nil, err
		}
		maps.Copy(header, extra)
	}
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json, text/event-stream")
	header.Set("UCP-Agent", fmt.Sprintf("profile=%q", c.profileURL))
	r, err := c.call(ctx, &peer{c.http, domain, endpoint, header}, map[string]any{"name": operation, "arguments": arguments})
	if err != nil {
		return nil, err
	}
	return r.document(domain, operation)
}

// discover returns the MCP endpoint of a business that has a capability.
func (c *Client) discover(ctx context.Context, domain, capability string) (string, error) {
	u, err := url.Parse("https://" + domain)
	if err != nil || u.Host != domain || domain == "" {
		return "", catalog.Errorf(catalog.CodeInvalid, "A shop is a host name with no scheme or path, such as shop.example.")
	}
	if ip, _ := netip.ParseAddr(u.Hostname()); c.opts.AllowLoopback && (ip.IsLoopback() || u.Hostname() == "localhost") {
		u.Scheme = "http"
	}
	p, err := c.businesses.Profile(ctx, u.String()+"/.well-known/ucp")
	if err == nil && p.CheckVersion() != nil && p.UCP.Older[ucp.Version] != "" {
		p, err = c.businesses.Profile(ctx, p.UCP.Older[ucp.Version])
	}
	if err == nil {
		err = p.CheckVersion()
	}
	if err != nil {
		return "", catalog.Errorf(ucp.MerchantUnavailable, "%s cannot be reached as a UCP business. %v", domain, err)
	}
	services := p.UCP.Services[ucp.Shopping]
	if len(services) == 0 || !p.Has(capability) {
		return "", catalog.Errorf(ucp.Incompatible, "%s does not offer %s over MCP.", domain, capability)
	}
	if err := guard.CheckURL(services[0].Endpoint, c.opts.AllowLoopback); err != nil {
		return "", catalog.Errorf(ucp.MerchantUnavailable, "The endpoint in the profile of %s cannot be used. %v", domain, err)
	}
	return services[0].Endpoint, nil
}
