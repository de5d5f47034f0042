package storefront_test

import (
	"fmt"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
)

func TestSearchCatalog(t *testing.T) {
	eachBackend(t, func(v *visit) {
		v.open("/")
		v.equal("result", v.parse(`{
			"products": [{
				"id": "gid://shopify/Product/1", "title": "Trail Jacket", "handle": "trail-jacket", "url": "/products/trail-jacket",
				"price_range": {
					"min": {"amount": 12000, "currency": "USD", "display": "$120.00"},
					"max": {"amount": 12500, "currency": "USD", "display": "$125.00"}},
				"price": {"amount": 12000, "currency": "USD", "display": "$120.00"},
				"list_price": {"amount": 15000, "currency": "USD", "display": "$150.00"},
				"image": "https://acme.example/1.png", "available": true, "variant_id": "`+greenS+`", "variant_count": 4,
				"options": [{"name": "Color", "values": ["Green", "Purple"]}, {"name": "Size", "values": ["S", "M"]}],
				"product_type": "Jackets", "vendor": "Acme"}],
			"applied": ["kind jacket"], "has_more": false, "collections": [], "articles": [], "pages": [], "search_url": "/search?q=trail+jacket"}`),
			v.call("search_catalog", `{"catalog":{"query":"trail jacket"}}`))

		v.want(v.call("search_catalog", `{"catalog":{"query":"wool"}}`), "products.handle", "wool-hat", "articles.url", "/blogs/news/washing-wool")
		v.want(v.call("search_catalog", `{"catalog":{"query":"outerwear"}}`), "collections.url", "/collections/outerwear")
		v.want(v.call("search_catalog", `{"catalog":{"query":"wrapping"}}`), "pages.url", "/pages/gift-wrapping")
		v.want(v.call("search_catalog", `{"catalog":{"query":"zzyzxqua&a=b"}}`), "products.id", "", "search_url", "/search?q=zzyzxqua%26a%3Db")
		v.says(v.fail("search_catalog", `{"catalog":{"query":" "}}`).get("error"), "browse_store")
		v.equal("page moved to", "", v.movedTo())
	})
}

func TestSearchLimit(t *testing.T) {
	eachBackendWith(t, manyProducts(12), func(v *visit) {
		for pagination, want := range map[string]int{`null`: 5, `{}`: 5, `{"limit":1}`: 1, `{"limit":"10"}`: 10} {
			v.equal(pagination, want, len(v.call("search_catalog", `{"catalog":{"query":"tile","pagination":`+pagination+`}}`).all("products.id")))
		}
		v.says(v.fail("search_catalog", `{"catalog":{"query":"tile","pagination":{"limit":11}}}`).get("error"), "catalog.pagination.limit", "10")
	})
}

func TestCardNamesFirstAvailableVariant(t *testing.T) {
	data := backendtest.Data()
	data.Products[0].Variants[0].Stock = new(0)
	eachBackendWith(t, data, func(v *visit) {
		v.want(v.call("search_catalog", `{"catalog":{"query":"jacket"}}`), "products.variant_id", greenM)
		v.want(v.call("browse_store", `{"collection":"hats"}`), "products.available", "true, false", "products.variant_id", hat+", gid://shopify/ProductVariant/31")
	})
}

func TestBrowseStore(t *testing.T) {
	eachBackend(t, func(v *visit) {
		v.open("/")
		v.want(v.call("browse_store", `{}`), "collections.handle", "hats, kitchen, outerwear", "has_more", "false")
		for _, ref := range []string{"hats", " Hats", "/collections/hats"} {
			v.want(v.call("browse_store", fmt.Sprintf(`{"collection":%q}`, ref)), "products.handle", "wool-hat, sun-hat", "collection_title", "Hats",
				"page", "1", "has_more", "false", "sort_by", "best-selling", "navigated", "false")
		}
		v.equal("products in all", 6, len(v.call("browse_store", `{"collection":"all"}`).all("products.id")))
		for sort, want := range map[string]string{
			"best-selling":       "cafe-mug, чайник, iron-pan",
			"price-ascending":    "cafe-mug, чайник, iron-pan",
			"price-descending":   "iron-pan, чайник, cafe-mug",
			"title-ascending":    "iron-pan, cafe-mug, чайник",
			"title-descending":   "чайник, cafe-mug, iron-pan",
			"created-ascending":  "cafe-mug, iron-pan, чайник",
			"created-descending": "чайник, iron-pan, cafe-mug",
		} {
			v.want(v.call("browse_store", `{"collection":"kitchen","sort_by":"`+sort+`"}`), "products.handle", want, "sort_by", sort)
		}
		for args, want := range map[string]string{
			`{"navigate":true}`:                      "needs a collection",
			`{"collection":"shoes","navigate":true}`: "no collection",
			`{"collection":"hats","sort_by":"size"}`: "price-ascending",
			`{"collection":"hats","page":-1}`:        "page",
			`{"collection":"hats","page":1.5}`:       "page",
			`{"collection":"hats","page":1e18}`:      "page",
		} {
			v.says(v.fail("browse_store", args).get("error"), want)
		}
		v.equal("page moved to", "", v.movedTo())

		const destination = "/collections/hats?sort_by=price-ascending"
		v.want(v.call("browse_store", `{"collection":"hats","sort_by":"price-ascending","navigate":true}`), "navigated", "true", "url", destination)
		v.equal("page moved to", destination, v.movedTo())
	})
}

func TestBrowsePastTheFirst250(t *testing.T) {
	eachBackendWith(t, manyProducts(275), func(v *visit) {
		page := func(n int) doc {
			return v.call("browse_store", fmt.Sprintf(`{"collection":"tiles","sort_by":"price-ascending","page":%d}`, n))
		}
		v.equal("products on a page", 30, len(page(9).all("products.id")))
		v.want(page(9), "has_more", "true")
		v.want(page(10), "products.title", "Tile 270, Tile 271, Tile 272, Tile 273, Tile 274", "has_more", "false", "url", "/collections/tiles?sort_by=price-ascending&page=10")
		v.want(page(11), "products.title", "")
	})
}

func TestGetProduct(t *testing.T) {
	eachBackend(t, func(v *visit) {
		v.open("/cart")
		for _, id := range []string{"gid://shopify/Product/1", "1", "trail-jacket", "/products/trail-jacket", "/fr/collections/x/products/trail-jacket/?a=b", "/shop/item/trail-jacket", v.store.Shop.URL + "/products/trail-jacket"} {
			v.want(v.call("get_product", fmt.Sprintf(`{"catalog":{"id":%q}}`, id)),
				"title", "Trail Jacket", "description", "A waterproof shell for wet hills.", "tags", "classic", "url", "/products/trail-jacket",
				"variants.title", "Green / S, Green / M, Purple / M, Purple / S", "variants.availability.available", "true, true, true, false",
				"variants.list_price.display", "$150.00", "variants.sku", "AC-11, AC-12, AC-14, AC-13", "navigated", "false")
		}
		v.want(v.call("get_product", `{"catalog":{"id":"/products/%D1%87%D0%B0%D0%B9%D0%BD%D0%B8%D0%BA"}}`), "handle", "чайник")

		selecting := func(options string) string {
			return `{"catalog":{"id":"trail-jacket","selected_options":[` + options + `]}}`
		}
		v.want(v.call("get_product", selecting(`{"name":" color","value":"PURPLE "}`)),
			"variants.id", purpleM+", "+purpleS, "variant_id", purpleM, "available_options.values", "Green, Purple, M")
		v.want(v.call("get_product", selecting(`{"name":"Color","value":"Green"},{"name":"Size","value":"M"}`)),
			"variants.id", greenM, "variants.options.value", "Green, M", "variants.price.amount", "12000")
		v.says(v.fail("get_product", selecting(`{"name":"Color","value":"Red"}`)).get("error"), "Red", "Green, Purple")
		v.says(v.fail("get_product", `{"catalog":{"id":"nothing","navigate":true}}`).get("error"), "search_catalog")
		v.says(v.fail("get_product", `{}`).get("error"), "catalog.id")
		v.equal("page moved to", "", v.movedTo())

		v.open("/products/trail-jacket?variant=14")
		v.want(v.call("get_product", `{}`), "handle", "trail-jacket", "variant_id", purpleM)
		v.want(v.call("get_product", `{"catalog":{"id":"wool-hat","navigate":true}}`), "navigated", "true")
		v.equal("page moved to", "/products/wool-hat", v.movedTo())
	})
}

func TestCustomProductPath(t *testing.T) {
	for pattern, page := range map[string]string{"/p/{handle}.html": "/p/trail-jacket.html", "/item?name={handle}": "/item?name=trail-jacket", "/{handle}": "/trail-jacket"} {
		data := backendtest.Data()
		data.Shop.Paths.Product = pattern
		v := visitStore(t, openMemory(t, data), nil)
		v.open(page)
		v.want(v.call("get_product", `{}`), "url", page)
		v.want(v.call("show_variant", `{"catalog":{"selected_options":[{"name":"Color","value":"Purple"}]}}`), "variant_id", purpleM)
		v.open("/collections/wool-hat")
		v.says(v.fail("get_product", `{}`).get("error"), "No product page")
	}
}

func TestShowVariant(t *testing.T) {
	eachBackend(t, func(v *visit) {
		for _, c := range []struct{ reason, page, args string }{
			{"by id", "/", `"handle":"trail-jacket","variant_id":"` + purpleM + `"`},
			{"by number", "/", `"handle":"trail-jacket","variant_id":14`},
			{"an id needs no handle", "/products/wool-hat", `"variant_id":"14"`},
			{"the first available match", "/", `"handle":"trail-jacket","selected_options":[{"name":"Color","value":"Purple"}]`},
			{"the page's product", "/products/trail-jacket?variant=11", `"selected_options":[{"name":"color","value":"purple"}]`},
			{"a value alone", "/products/trail-jacket", `"selected_options":[{"value":"purple"}]`},
		} {
			v.open(c.page)
			v.want(v.call("show_variant", `{"catalog":{`+c.args+`}}`), "handle", "trail-jacket", "variant_id", purpleM,
				"url", "/products/trail-jacket?variant=14", "selected_options.value", "Purple, M", "navigated", "true")
			v.equal(c.reason, "/products/trail-jacket?variant=14", v.movedTo())
		}
		v.want(v.call("show_variant", `{"catalog":{"variant_id":13}}`), "available", "false")

		v.open("/")
		for args, want := range map[string]string{
			`"handle":"trail-jacket"`:                                  "variant_id or",
			`"selected_options":[{"value":"Purple"}]`:                  "catalog.handle",
			`"handle":"wool-hat","variant_id":14`:                      "has no variant",
			`"variant_id":14,"selected_options":[{"value":"Green"}]`:   "only one",
			`"handle":"trail-jacket","variant_id":9007199254740993123`: "9007199254740993123",
		} {
			v.says(v.fail("show_variant", `{"catalog":{`+args+`}}`).get("error"), want)
		}
		v.equal("page moved to", "", v.movedTo())
		v.want(v.call("get_cart", `{}`), "item_count", "0")
	})
}

func TestWithNoBrowserToolsReturnTheURL(t *testing.T) {
	eachBackend(t, func(v *visit) {
		v.want(v.call("browse_store", `{"collection":"all","navigate":true}`), "navigated", "false", "url", "/collections/all?sort_by=best-selling")
		v.want(v.call("get_product", `{"catalog":{"id":"wool-hat","navigate":true}}`), "navigated", "false", "url", "/products/wool-hat")
		v.want(v.call("show_variant", `{"catalog":{"variant_id":11}}`), "navigated", "false", "url", "/products/trail-jacket?variant=11")
		v.want(v.call("manage_orders", `{}`), "navigated", "false", "navigating_to", v.parse(fmt.Sprintf("%q", v.store.Shop.OrdersURL())).get(""))
		v.want(v.call("get_cart", `{}`), "item_count", "0")
	})
}

func TestManageOrders(t *testing.T) {
	v := visitStore(t, openMemory(t, backendtest.Data()), nil)
	v.shopper = ""
	v.open("/")
	v.want(v.call("manage_orders", `{"junk":1}`), "navigated", "true", "navigating_to", "/account/orders")
	v.equal("page moved to", "/account/orders", v.movedTo())
}
