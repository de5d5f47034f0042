package shopify

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/storetools/storetools/catalog"
)

const maxRedirects = 5

func (s *shop) Profile(ctx context.Context) (json.RawMessage, error) {
	return cached(ctx, s.cache, "profile", longer, func(ctx context.Context) (json.RawMessage, error) {
		r, err := s.get(ctx, "/.well-known/ucp")
		switch {
		case err != nil:
			return nil, unreachable(err)
		case r.status == http.StatusOK && json.Valid(r.body):
			weigh(ctx, len(r.body))
			return r.body, nil
		case r.status < http.StatusBadRequest, r.status == http.StatusNotFound, r.status == http.StatusUnauthorized: // or a password page
			return nil, catalog.NotFoundf("The store publishes no UCP profile.")
		}
		return nil, (&api{}).statusFailure(r.status, "") // no token was sent, so none is to blame
	})
}

// get follows redirects, as to the shop's primary domain. The app's client is used
// only on the shop's own host, since its transport may add a token.
func (s *shop) get(ctx context.Context, path string) (r reply, err error) {
	at := s.home.ResolveReference(&url.URL{Path: path})
	for range 1 + maxRedirects {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, at.String(), nil)
		if err != nil {
			return r, err
		}
		client := defaultClient
		if at.Host == s.home.Host {
			client = s.api.client
		}
		if r, err = send(client, req); err != nil || r.status/100 != 3 {
			return r, err
		}
		if at, err = at.Parse(r.header.Get("Location")); err != nil {
			return r, err
		}
		if at.Scheme != s.home.Scheme || isLoopback(at) != isLoopback(s.home) {
			break
		}
	}
	return r, nil
}
