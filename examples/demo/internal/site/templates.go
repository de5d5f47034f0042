package site

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/examples/demo/sample"
)

// templates holds each page by name, already inside the layout.
var templates = func() map[string]*template.Template {
	layout := template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"productURL":    productURL,
		"variantURL":    variantURL,
		"collectionURL": func(c catalog.Collection) string { return "/collections/" + url.PathEscape(c.Handle) },
		"documentURL":   func(d catalog.Document) string { return new(catalog.Shop).DocumentURL(&d) },
		"orderURL":      orderURL,
		"priceFrom":     priceFrom,
		"item": func(p *catalog.Product, v *catalog.Variant) *catalog.Item {
			return &catalog.Item{Product: p, Variant: *v}
		},
		"join":       strings.Join,
		"conditions": wordConditions,
		"blocks":     blocks,
		"words":      func(code any) string { return strings.ReplaceAll(fmt.Sprint(code), "_", " ") },
		"date":       func(t time.Time) string { return t.Format("January 2, 2006") },
	}).ParseFS(files, "templates/layout.html", "templates/parts.html"))

	pages := map[string]*template.Template{}
	names, _ := fs.Glob(files, "templates/pages/*.html")
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(layout.Clone()).ParseFS(files, name))
	}
	return pages
}()

// Links is a [catalog.Linker] that leads to these pages, also for a product that
// has a page of its own elsewhere.
type Links struct{}

// Link implements [catalog.Linker].
func (Links) Link(t catalog.Target) string {
	switch {
	case t.Kind != catalog.ProductPage:
		return ""
	case t.Variant != nil:
		return variantURL(t.Product, t.Variant.ID)
	}
	return productURL(t.Product)
}

// Links are made here and not by [catalog.Shop], whose own lead to the live
// store when the backend is Shopify.
func productURL(p *catalog.Product) string { return "/products/" + url.PathEscape(p.Handle) }

func variantURL(p *catalog.Product, variantID string) string {
	return catalog.WithParam(productURL(p), "variant", catalog.ShortID(variantID))
}

func orderURL(o *order.Order) string {
	if o.Merchant.URL != "" { // an agent placed it with another store
		return cmp.Or(o.URL, o.Merchant.URL)
	}
	return catalog.WithParam("/account/orders", "order", o.ID)
}

// priceFrom returns a product's lowest price, or nil if all its prices are equal.
func priceFrom(p *catalog.Product) *catalog.Money {
	if low, high := p.PriceRange(); low != high {
		return &low
	}
	return nil
}

// A block is a line of a description or a document.
type block struct {
	Text    string
	Heading bool
}

func blocks(text string) []block {
	var all []block
	for line := range strings.Lines(text) {
		if line, heading := strings.CutPrefix(strings.TrimSpace(line), "# "); line != "" {
			all = append(all, block{line, heading})
		}
	}
	return all
}

func servePicture(w http.ResponseWriter, r *http.Request) {
	png, err := sample.Picture(r.URL.Path)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "public, max-age=86400")
	http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader(png))
}
