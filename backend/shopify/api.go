package shopify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/wait"
)

// apiVersion is the version of both APIs.
const apiVersion = "2026-10"

// Shopify's limits.
const (
	maxPage  = 250    // nodes in a page, and values in a list of inputs
	maxDepth = 25_000 // nodes that cursors can reach
)

const (
	maxAttempts = 4
	firstWait   = 250 * time.Millisecond
	patience    = 15 * time.Second // no attempt starts later than this after the first
	maxResponse = 64 << 20
)

var defaultClient = &http.Client{
	Timeout: 20 * time.Second,
	Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     90 * time.Second,
	},
}

// An api is one of a shop's two GraphQL endpoints.
type api struct {
	*access
	url    string
	client *http.Client
	header string // that carries the token; empty if there is none
	token  tokenSource
	option string // the field of Options that the token came from
}

const privateHeader = "Shopify-Storefront-Private-Token"

func newStorefrontAPI(home string, o *Options, log func() *slog.Logger) *api {
	a := &api{
		access: &access{source: storefrontSource, wanted: o.extras(), permissions: storefrontPermissions, log: log},
		url:    home + "/api/" + apiVersion + "/graphql.json", client: o.HTTPClient, token: fixedToken(cmp.Or(o.PrivateToken, o.PublicToken)),
	}
	if o.PrivateToken != "" {
		a.header, a.option = privateHeader, "PrivateToken"
	} else if o.PublicToken != "" {
		a.header, a.option = "X-Shopify-Storefront-Access-Token", "PublicToken"
	}
	return a
}

func newAdminAPI(home string, o *Options, log func() *slog.Logger) *api {
	a := &api{
		access: &access{source: adminSource, wanted: map[extra]string{extraStatusPage: ""}, permissions: adminPermissions, log: log},
		url:    home + "/admin/api/" + apiVersion + "/graphql.json", client: o.HTTPClient, header: "X-Shopify-Access-Token",
	}
	switch {
	case o.AdminTokenSource != nil:
		a.token, a.option = appToken(o.AdminTokenSource), "AdminTokenSource"
	case o.ClientID != "":
		a.token, a.option = newGrant(home, o).token, "ClientID"
	default:
		a.token, a.option = fixedToken(o.AdminToken), "AdminToken"
	}
	return a
}

// vars are the variables of an operation.
type vars map[string]any

// optional returns s as a variable that is null when empty.
func optional(s string) any {
	if s == "" {
		return nil
	}
	return s
}

// do runs an operation and decodes its data into out. It tries again after
// throttling, and for a query also after a failure that may pass. Its error is
// the context's or a *failure.
func (a *api) do(ctx context.Context, operation string, v vars, out any) error {
	last := time.Now().Add(patience)
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(last) {
		last = deadline
	}
	for attempt := 1; ; attempt++ {
		document := a.document(operation)
		writes := strings.HasPrefix(document, "mutation")
		body, err := json.Marshal(map[string]any{"query": document, "operationName": operation, "variables": v})
		if err != nil {
			return err
		}
		f := a.authorized(ctx, body, out)
		switch {
		case f == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case f.code() == codeDenied && !writes && a.document(operation) != document: // what was denied is now left out
			attempt--
			continue
		case attempt == maxAttempts, f.outcome == refused, f.outcome == unknown && writes:
			return f
		}
		step := firstWait << (attempt - 1)
		pause := f.wait + step/2 + rand.N(step/2)
		if time.Until(last) < pause {
			return f // which says more than the deadline's error would
		}
		if err := wait.For(ctx, pause); err != nil {
			return err
		}
	}
}

// authorized posts a request, and again if its token is refused and there is a newer one.
func (a *api) authorized(ctx context.Context, body []byte, out any) *failure {
	token, f := a.token(ctx, "")
	if f != nil {
		return f
	}
	if f = a.post(ctx, token, body, out); f == nil || !f.badToken {
		return f
	}
	newer, failed := a.token(ctx, token)
	if failed != nil || newer == token {
		return cmp.Or(failed, f)
	}
	return a.post(ctx, newer, body, out)
}

func (a *api) post(ctx context.Context, token string, body []byte, out any) *failure {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, a.url, bytes.NewReader(body))
	if err != nil {
		return unreachable(err)
	}
	req.Header.Set("Content-Type", "application/json")
	if token != "" {
		req.Header.Set(a.header, token)
	}
	if ip, err := netip.ParseAddr(catalog.BuyerFrom(ctx).IP); err == nil && a.header == privateHeader {
		// Shopify documents this name as case-sensitive, and Set would respell it.
		req.Header["Shopify-Storefront-Buyer-IP"] = []string{ip.WithZone("").Unmap().String()}
	}
	r, err := send(a.client, req)
	if err != nil {
		return unreachable(err)
	}
	weigh(ctx, len(r.body))
	return a.decode(r, token, out)
}

// A reply is an HTTP response that has been read.
type reply struct {
	status int
	header http.Header
	body   []byte
}

// send follows no redirect, so that no token or secret leaves the host it is meant for.
func send(client *http.Client, req *http.Request) (reply, error) {
	req.Header.Set("Accept", "application/json")
	req.Header.Set("User-Agent", "storetools")
	direct := *client
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	resp, err := direct.Do(req)
	if err != nil {
		return reply{}, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxResponse))
	return reply{resp.StatusCode, resp.Header, body}, err
}

// query runs a Storefront operation for the context's buyer.
func (s *shop) query(ctx context.Context, operation string, v vars, out any) error {
	m := marketOf(ctx)
	v["country"], v["language"] = optional(m.country), optional(m.language)
	return s.api.do(ctx, operation, v, out)
}
