// Package business answers the requests of the Universal Commerce Protocol from
// a store. It serves both the tools that make a store a UCP business and those
// of a shopper whose merchants are in the same process.
package business

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// A Business is a store as one caller sees it.
type Business struct {
	Store  *storetools.Store
	Active []string // the capabilities that both sides have
}

// Offers returns the capabilities that a store has.
func Offers(s *storetools.Store) []string {
	var offered []string
	add := func(has bool, names ...string) {
		if has {
			offered = append(offered, names...)
		}
	}
	sells := s.Can(storetools.Checkout)
	add(s.Can(storetools.Browsing), ucp.CapSearch, ucp.CapLookup)
	add(s.Can(storetools.Carts), ucp.CapCart)
	add(sells, ucp.CapCheckout)
	add(sells && s.Shipping != nil, ucp.CapFulfillment)
	add(sells && s.Discounts != nil, ucp.CapDiscount)
	add(toolset.Answers(s), ucp.CapAsk)
	return offered
}

// Has reports whether a capability is active.
func (b *Business) Has(capability string) bool { return slices.Contains(b.Active, capability) }

// Handlers returns the ways in which a store can be paid.
func Handlers(s *storetools.Store) ucp.Registry {
	if s.Payments == nil || !s.Can(storetools.Checkout) {
		return ucp.Registry{}
	}
	h := s.Payments.Handler()
	e := ucp.Entity{ID: h.ID, Version: cmp.Or(h.Version, ucp.Version), Spec: h.Spec, Schema: h.Schema, Config: h.Config}
	for _, typ := range h.Types {
		e.Instruments = append(e.Instruments, ucp.InstrumentType{Type: typ})
	}
	return ucp.Registry{h.Name: {e}}
}

// Seller returns a store as the seller of its variants.
func Seller(s *storetools.Store) *ucp.Seller {
	domain := cmp.Or(Host(s.Shop.URL), strings.ToLower(s.Shop.ID))
	return &ucp.Seller{ID: s.Shop.ID, Name: cmp.Or(s.Shop.Name, domain), URL: s.Shop.URL, Domain: domain}
}

// Host returns the host of a web address with any port, and "" for other text.
func Host(address string) string {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "https" && u.Scheme != "http" {
		return ""
	}
	return strings.ToLower(u.Host)
}

// SameSite reports whether two hosts differ by "www." at most.
func SameSite(a, b string) bool {
	return strings.TrimPrefix(a, "www.") == strings.TrimPrefix(b, "www.")
}

// Shopper returns the id of the caller if they are signed in, and otherwise "".
func Shopper(ctx context.Context) string {
	if caller := tool.CallerFrom(ctx); caller.SignedIn() {
		return caller.ID
	}
	return ""
}

// WithHints returns a context whose buyer is as a request says.
func WithHints(ctx context.Context, h ucp.Hints) context.Context {
	return toolset.WithHints(ctx, catalog.Buyer{
		Country: ucp.CountryCode(h.Context.Country), Region: h.Context.Region, Language: h.Context.Language, Currency: h.Context.Currency,
		IP: h.Signals.BuyerIP, UserAgent: h.Signals.UserAgent,
	})
}

// Ask answers a question from what the store has published.
func (b *Business) Ask(ctx context.Context, q ucp.Question) (*ucp.Answer, error) {
	text, links, err := toolset.Ask(WithHints(ctx, q.Hints), b.Store, catalog.Question{Text: q.Query, Intent: q.Context.Intent})
	if err != nil {
		return nil, err
	}
	doc := &ucp.Answer{UCP: ucp.Success(ucp.CapAsk), Answer: ucp.Text{Plain: text}}
	if text == "" {
		doc.Answer.Plain = "The store has published no answer to this question."
		doc.Messages = []ucp.Message{ucp.Info(catalog.CodeNotFound, "Nothing in the store's pages covers this.")}
	}
	for _, l := range links {
		doc.Links = append(doc.Links, ucp.Link{Type: "source", URL: l.URL, Title: l.Title})
	}
	return doc, nil
}
