package remote

import (
	"context"
	"net/http"
	"regexp"
	"time"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
)

const sessionHeader = "Mcp-Session-Id"

// wantsHandshake matches how MCP servers refuse a call that follows no
// initialize. The specification gives that refusal no code of its own.
var wantsHandshake = regexp.MustCompile(`(?i)initializ|session.?id`)

// call sends a tools/call with no handshake, as Shopify's own client does, unless
// the endpoint has asked for one. Such a call gets a session to itself, since
// credentials may differ between calls and a session belongs to one.
func (c *Client) call(ctx context.Context, p *peer, params any) (*reply, error) {
	if _, wanted := c.handshakes.Get(p.endpoint); !wanted {
		r, err := p.post(ctx, "tools/call", params)
		if err != nil || !r.refused() || !wantsHandshake.MatchString(r.reason()) {
			return r, err
		}
	}
	defer p.close(ctx)
	if err := p.open(ctx); err != nil {
		c.handshakes.Remove(p.endpoint)
		return nil, err
	}
	c.handshakes.Add(p.endpoint, struct{}{})
	return p.post(ctx, "tools/call", params)
}

// open makes the handshake. If that fails, no operation has been sent.
func (p *peer) open(ctx context.Context) error {
	r, err := p.post(ctx, "initialize", map[string]any{
		"protocolVersion": "2025-06-18", "capabilities": struct{}{},
		"clientInfo": map[string]string{"name": "storetools", "version": ucp.Version},
	})
	if err == nil && r.Result != nil {
		if r.session != "" {
			p.header.Set(sessionHeader, r.session)
		}
		p.header.Set("Mcp-Protocol-Version", r.Result.Version)
		if _, err = p.post(ctx, "notifications/initialized", nil); err == nil {
			return nil
		}
	}
	return catalog.Errorf(ucp.MerchantUnavailable, "%s did not open an MCP session, so the request was not made.", p.domain)
}

// close ends the session, if there is one. A failure leaves it to expire.
func (p *peer) close(ctx context.Context) {
	if p.header.Get(sessionHeader) == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodDelete, p.endpoint, nil)
	if err != nil {
		return
	}
	req.Header = p.header
	if resp, err := p.http.Do(req); err == nil {
		resp.Body.Close()
	}
}
