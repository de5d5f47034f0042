package ucp

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// A Profile tells agents what a store can do and where. It is the handler for
// /.well-known/ucp, and a value for [storetools.Store.Profile].
type Profile struct {
	stores   toolset.Stores
	endpoint string
	logger   *slog.Logger
}

// NewProfile returns the profile of the business that [Tools] makes of the same
// source and options.
func NewProfile(source storetools.Source, opts *Options) *Profile {
	opts = cmp.Or(opts, &Options{})
	return &Profile{toolset.From(source), cmp.Or(opts.Endpoint, "/ucp/mcp"), opts.Logger}
}

func (p *Profile) document(ctx context.Context) (*ucp.Profile, error) {
	store, err := p.stores(ctx)
	if err != nil {
		return nil, err
	}
	doc := ucp.NewProfile(store.Shop.Absolute(p.endpoint), business.Offers(store))
	doc.UCP.Handlers = business.Handlers(store)
	return doc, nil
}

// Profile returns the profile as JSON.
func (p *Profile) Profile(ctx context.Context) (json.RawMessage, error) {
	doc, err := p.document(ctx)
	if err != nil {
		return nil, err
	}
	return json.Marshal(doc)
}

// ServeHTTP serves the profile, which anyone may cache for five minutes. A
// [storetools.PickFunc] gets the request's context.
func (p *Profile) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	doc, err := p.document(r.Context())
	if err != nil {
		cmp.Or(p.logger, slog.Default()).ErrorContext(r.Context(), "ucp: picking the store of a profile", "error", err)
		http.Error(w, "the profile is not available", http.StatusServiceUnavailable)
		return
	}
	doc.ServeHTTP(w, r)
}
