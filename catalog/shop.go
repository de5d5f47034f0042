package catalog

import (
	"cmp"
	"net/url"
	"strings"
	"time"
)

// A Shop says who a store is and where its pages are.
type Shop struct {
	ID    string // tells stores that share a database apart; never change it
	Name  string
	URL   string // of the home page, such as "https://shop.example"
	Paths Paths

	// Links, if set, is asked for every link to a page of the shop.
	Links Linker `json:"-"`

	// TimeZone decides which day an order was placed on. Nil means the zone that the
	// backend gives the order, or else UTC.
	TimeZone *time.Location `json:"-"`
}

// A Linker builds the links that [Paths] cannot express.
type Linker interface {
	// Link returns a URL, a path that starts with a slash, or "" for the usual link.
	Link(Target) string
}

// A Target is a page that a link leads to. Kind says which other fields are set.
type Target struct {
	Kind       TargetKind
	Product    *Product
	Variant    *Variant
	Collection *Collection
	Document   *Document
	Text       string // a search's words, or the id of a cart, checkout or order
}

// TargetKind is a kind of page.
type TargetKind int

// The kinds of page, with the fields of [Target] that each sets.
const (
	ProductPage    TargetKind = iota // Product, and Variant if one is selected
	CollectionPage                   // Collection
	DocumentPage                     // Document
	SearchPage                       // Text
	CheckoutPage                     // Text, the id of the cart to pay for
	ResumePage                       // Text, the id of the checkout to take over
	OrdersPage                       // none
	OrderPage                        // Text, the order's id
)

// Paths are where a shop's pages are, below its URL. An empty one has the
// default shown, which is Shopify's.
type Paths struct {
	Product    string // "/products/{handle}"
	Collection string // "/collections/{handle}"
	Search     string // "/search", which is given ?q=
	Checkout   string // "/checkout", which is given ?cart= or ?checkout=
	Orders     string // "/account/orders", which is given ?order= for one order
}

// Absolute resolves an address that starts with a slash against the shop's
// URL, and returns any other as it is.
func (s *Shop) Absolute(address string) string {
	switch {
	case strings.HasPrefix(address, "//"):
		return "https:" + address
	case strings.HasPrefix(address, "/"):
		return strings.TrimSuffix(s.URL, "/") + address
	}
	return address
}

// Local returns t in the shop's time zone.
func (s *Shop) Local(t time.Time) time.Time {
	if s.TimeZone == nil && t.Location() != time.Local {
		return t
	}
	return t.In(cmp.Or(s.TimeZone, time.UTC))
}

// link returns the address that the app builds for t, or else the usual one.
func (s *Shop) link(t Target, usual string) string {
	if s.Links != nil {
		usual = cmp.Or(s.Links.Link(t), usual)
	}
	return s.Absolute(usual)
}

// page returns a page's own address if it has one, and otherwise fills in a pattern.
func page(own, pattern, handle string) string {
	if own != "" {
		return own
	}
	return strings.Replace(pattern, "{handle}", url.PathEscape(handle), 1)
}

func (s *Shop) productPath() string { return cmp.Or(s.Paths.Product, "/products/{handle}") }

// ProductURL returns the address of a product's page.
func (s *Shop) ProductURL(p *Product) string {
	return s.link(Target{Kind: ProductPage, Product: p}, page(p.URL, s.productPath(), p.Handle))
}

// VariantURL returns the address of a product's page with a variant selected.
func (s *Shop) VariantURL(p *Product, v *Variant) string {
	usual := v.URL
	if usual == "" {
		usual = WithParam(s.ProductURL(p), "variant", ShortID(v.ID))
	}
	return s.link(Target{Kind: ProductPage, Product: p, Variant: v}, usual)
}

// CollectionURL returns the address of a collection's page.
func (s *Shop) CollectionURL(c *Collection) string {
	return s.link(Target{Kind: CollectionPage, Collection: c}, page(c.URL, cmp.Or(s.Paths.Collection, "/collections/{handle}"), c.Handle))
}

// DocumentURL returns the address of a document's page.
func (s *Shop) DocumentURL(d *Document) string {
	pattern := "/pages/{handle}"
	switch d.Kind {
	case KindPolicy:
		pattern = "/policies/{handle}"
	case KindArticle:
		pattern = "/blogs/news/{handle}"
	}
	return s.link(Target{Kind: DocumentPage, Document: d}, page(d.URL, pattern, d.Handle))
}

// SearchURL returns the address of the search results for text.
func (s *Shop) SearchURL(text string) string {
	return s.link(Target{Kind: SearchPage, Text: text}, WithParam(cmp.Or(s.Paths.Search, "/search"), "q", text))
}

// CheckoutURL returns the address at which a cart is paid for.
func (s *Shop) CheckoutURL(cartID string) string {
	return s.link(Target{Kind: CheckoutPage, Text: cartID}, WithParam(cmp.Or(s.Paths.Checkout, "/checkout"), "cart", cartID))
}

// ResumeURL returns the address at which the buyer takes over a checkout.
func (s *Shop) ResumeURL(checkoutID string) string {
	return s.link(Target{Kind: ResumePage, Text: checkoutID}, WithParam(cmp.Or(s.Paths.Checkout, "/checkout"), "checkout", checkoutID))
}

// OrdersURL returns the address of a customer's order history.
func (s *Shop) OrdersURL() string {
	return s.link(Target{Kind: OrdersPage}, cmp.Or(s.Paths.Orders, "/account/orders"))
}

// OrderURL returns the address of one order's page.
func (s *Shop) OrderURL(orderID string) string {
	return s.link(Target{Kind: OrderPage, Text: orderID}, WithParam(s.OrdersURL(), "order", orderID))
}

// WithParam adds a query parameter to an address.
func WithParam(address, name, value string) string {
	if before, fragment, ok := strings.Cut(address, "#"); ok {
		return WithParam(before, name, value) + "#" + fragment
	}
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	return address + separator + name + "=" + url.QueryEscape(value)
}

// ProductAt returns the handle of the product whose page is at u, and the
// variant that u selects. The handle is empty for any other page. It knows the
// shop's own product path and Shopify's, also below a language or a collection.
func (s *Shop) ProductAt(u *url.URL) (handle, variantID string) {
	address := strings.TrimSuffix(u.EscapedPath(), "/")
	for _, pattern := range []string{s.productPath(), "/products/{handle}"} {
		path, query, _ := strings.Cut(pattern, "?")
		if name, ok := strings.CutSuffix(query, "={handle}"); ok && strings.HasSuffix(address, path) {
			return u.Query().Get(name), u.Query().Get("variant")
		}
		before, after, ok := strings.Cut(strings.TrimSuffix(path, "/"), "{handle}")
		rest, ends := strings.CutSuffix(address, after)
		i := strings.LastIndex(rest, before)
		if !ok || !ends || i < 0 || before == "/" && i > 0 || strings.Contains(rest[i+len(before):], "/") {
			continue
		}
		if handle, err := url.PathUnescape(rest[i+len(before):]); err == nil {
			return handle, u.Query().Get("variant")
		}
	}
	return "", ""
}
