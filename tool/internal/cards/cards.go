// Package cards is the MCP App in which a chat product shows the results of the
// storefront and shopper tools: product cards, a product's options, and the cart.
package cards

import (
	"context"
	"embed"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// A Set is a tool set whose documents the view can read.
type Set string

// The sets.
const (
	Storefront Set = "storefront"
	Shopper    Set = "shopper"
	OneStore   Set = "store" // the shopper set with no shop argument
)

// shown are the tools whose results have a view.
var shown = []string{"search_catalog", "lookup_catalog", "browse_store", "get_product", "get_cart", "create_cart", "update_cart"}

// Add returns a set's tools with the view. pictureHosts are origins that pictures
// may come from, besides those that the store's products are seen to use.
func Add(set Set, tools []*tool.Tool, stores toolset.Stores, pictureHosts []string) []*tool.Tool {
	view := tool.WithResource(&tool.Resource{
		URI: "ui://storetools/" + string(set) + "-cards", Name: string(set) + "-cards", Title: "Product cards", MIMEType: tool.ViewType,
		Read: func(ctx context.Context) (string, map[string]any, error) {
			store, err := stores(ctx)
			if err != nil {
				return "", nil, err
			}
			origins, err := pictureOrigins(ctx, store, pictureHosts)
			ui := map[string]any{"prefersBorder": true, "csp": map[string]any{"resourceDomains": origins}}
			return page(ctx, set), map[string]any{"ui": ui}, err
		},
	})
	tools = slices.Clone(tools)
	for i, t := range tools {
		if slices.Contains(shown, t.Name()) {
			tools[i] = tool.Defaults(tools[i:i+1], view, followCarts(set, t.Name(), stores))[0]
		}
	}
	return tools
}

// FromView reports whether a call says that the shopper made it in the view, so
// that the model will not see its result.
func FromView(ctx context.Context) bool { return tool.CallerFrom(ctx).Meta["storetools/view"] == true }

//go:embed view.html view.css *.js
var files embed.FS

var template = sync.OnceValue(func() string {
	read := func(names ...string) (text string) {
		for _, name := range names {
			data, _ := files.ReadFile(name) // it is embedded
			text += string(data)
		}
		return text
	}
	return strings.NewReplacer("{style}", read("view.css"), "{script}", read("host.js", "sets.js", "parts.js", "view.js")).Replace(read("view.html"))
})

// page returns the view, which calls the tools by the names that they have now.
func page(ctx context.Context, set Set) string {
	names := map[string]string{}
	for _, name := range append(slices.Clip(shown), "proceed_to_checkout") {
		names[name] = tool.Mention(ctx, name)
	}
	encoded, _ := json.Marshal(names) // strings always encode
	return strings.Replace(template(), "<body>", `<body data-set="`+string(set)+`" data-tools="`+html.EscapeString(string(encoded))+`">`, 1)
}

// pictureOrigins returns the shop's own origin, the given ones, and those of the
// pictures of its best-selling and its newest products.
func pictureOrigins(ctx context.Context, store *storetools.Store, given []string) ([]string, error) {
	const sample, most = 100, 30
	origins := []string{}
	add := func(address string) {
		u, err := url.Parse(store.Shop.Absolute(address))
		if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" || strings.ContainsAny(u.Host, `;,'"`) {
			return
		}
		if origin := u.Scheme + "://" + u.Host; !slices.Contains(origins, origin) && len(origins) < most+len(given) {
			origins = append(origins, origin)
		}
	}
	add(store.Shop.URL)
	for _, host := range given {
		if !strings.Contains(host, "://") {
			host = "https://" + host
		}
		add(host)
	}
	if store.Products == nil {
		return origins, nil
	}
	for _, sort := range []catalog.Sort{catalog.BestSelling, catalog.Newest} {
		page, err := store.Products.ListProducts(ctx, catalog.Query{Sort: sort, Limit: sample, Brief: true})
		if err != nil {
			return nil, err
		}
		for _, p := range page.Products {
			add(p.Image().URL)
			add(p.Variants[0].Image.URL)
		}
		if !page.More {
			break
		}
	}
	return origins, nil
}
