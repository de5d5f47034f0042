package ucp_test

import (
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/internal/ucp/ucptest"
)

func TestSearch(t *testing.T) {
	s := open(t)
	for _, test := range []struct{ why, catalog, path, want string }{
		{"the query picks the variant", `{"query":"purple jacket"}`, "products.*.variants.*.title", "Purple / M"},
		{"filters alone", `{"filters":{"categories":["Kitchen"],"price":{"max":4000}}}`, "products.*.title", "Café Mug,Чайник"},
		{"available", `{"query":"hat","filters":{"available":true}}`, "products.*.title", "Wool Hat"},
		{"the variant meets the filter", `{"query":"jacket","filters":{"price":{"min":12500}}}`, "products.0.variants.0.price.amount", "12500"},
		{"an unknown filter is reported", `{"query":"mug","filters":{"ships_to":{"country":"US"}}}`, "messages.0.code", "filter_not_applied"},
		{"a price in another currency is not compared", `{"query":"mug","context":{"currency":"JPY"},"filters":{"price":{"max":5}}}`, "messages.*.code", "filter_not_applied,conditions_applied,shortened"},
		{"a condition picks the variant", `{"query":"jacket over $124"}`, "products.*.variants.*.title", "Purple / M"},
		{"a sale shows", `{"query":"jacket on sale"}`, "products.*.variants.*.list_price.amount", "15000"},
		{"a near match is marked", `{"query":"jacket under $50"}`, "products.0.lacks", `["price under $50.00"]`},
		{"no match", `{"query":"submarine"}`, "products", "[]"},
		{"nothing to go on", `{"query":" ","pagination":{"limit":4}}`, "messages.*.code", "missing"},
		{"a bad cursor", `{"query":"hat","pagination":{"cursor":"-1"}}`, "messages.*.code", "invalid"},
	} {
		if got := s.call("search_catalog", `"catalog":%s`, test.catalog); got.At(test.path) != test.want {
			t.Errorf("%s: got %q, want %q in %s", test.why, got.At(test.path), test.want, got.Text)
		}
	}
	first := s.call("search_catalog", `"catalog":{"filters":{"available":false},"pagination":{"limit":4}}`).Want("pagination.has_next_page", "true")
	s.call("search_catalog", `"catalog":{"filters":{"available":false},"pagination":{"limit":4,"cursor":%q}}`, first.At("pagination.cursor")).
		Want("products.*.handle", "чайник,iron-pan", "pagination", `{"has_next_page":false}`)
}

func TestLookup(t *testing.T) {
	s := open(t)
	page := s.url + "/products/trail-jacket?variant=12"
	s.call("lookup_catalog", `"catalog":{"ids":["gid://shopify/Product/1",%q,%[1]q,"12345678905",%q,"https://other.example/products/wool-hat","nothing"]}`, ucptest.Variant(11), page).Want(
		"products.*.title", "Trail Jacket",
		"products.0.variants.*.title", "Green / S,Purple / M,Green / M",
		"products.0.variants.0.inputs.*.match", "featured,exact",
		"products.0.variants.1.inputs", `[{"id":"12345678905","match":"exact"}]`,
		"messages.*.code", "shortened,not_found,not_found",
		"messages.2.content", "nothing")
	s.call("lookup_catalog", `"catalog":{"ids":[%q],"filters":{"price":{"max":100}}}`, ucptest.Variant(11)).Want("products", "[]")
}

func TestGetProduct(t *testing.T) {
	s := open(t)
	const jacket = `"id":"gid://shopify/Product/1"`
	s.call("get_product", `"catalog":{%s}`, jacket).Want(
		"product.selected.*.label", "Green,S", "product.variants.*.title", "Green / S,Green / M,Purple / M,Purple / S",
		"product.options.0.values.*.available", "true,false", "product.variants.0.list_price.amount", "15000")
	s.call("get_product", `"catalog":{%s,"selected":[{"name":"color","label":"purple"}]}`, jacket).Want(
		"product.selected", `[{"label":"Purple","name":"Color"}]`, "product.variants.*.availability.status", "in_stock,out_of_stock",
		"product.options.1.values.*.available", "false,true", "product.options.1.values.*.exists", "true,true")
	s.call("get_product", `"catalog":{%s,"selected":[{"name":"Color","label":"Red"},{"name":"Size","label":"M"}]}`, jacket).Want(
		"product.selected.*.label", "M", "messages.*.code", "selection_relaxed")
	s.call("get_product", `"catalog":{"id":%q,"selected":[{"name":"Color","label":"Green"}]}`, ucptest.Variant(13)).Want("product.variants.*.title", "Purple / S")
	s.call("get_product", `"catalog":{"id":"nothing"}`).Want("messages.0.code", "not_found", "messages.0.severity", "unrecoverable")
}

func TestPreferencesDecideWhatIsRelaxed(t *testing.T) {
	s := open(t)
	data := backendtest.Data()
	data.Products[0].Variants = data.Products[0].Variants[:3] // no Purple / M
	var err error
	if s.store, err = memory.New(data); err != nil {
		t.Fatal(err)
	}
	const ask = `"catalog":{"id":"trail-jacket","selected":[{"name":"Color","label":"Purple"},{"name":"Size","label":"M"}],"preferences":%s}`
	s.call("get_product", ask, `["Size","Color"]`).Want("product.selected.*.label", "M", "product.options.0.values.*.exists", "true,false")
	s.call("get_product", ask, `["Color","Size"]`).Want("product.selected.*.label", "Purple")
}

func TestAsk(t *testing.T) {
	s := open(t)
	s.call("ask_business", `"ask":{"query":"can I return an unused item?"}`).Want("links.0.url", s.url+"/policies/refund-policy")
	s.call("ask_business", `"ask":{"query":"who won the election?"}`).Want("messages.*.code", "not_found", "links", "")
}
