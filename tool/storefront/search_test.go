package storefront_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
)

func (v *visit) search(query string) doc {
	v.Helper()
	return v.call("search_catalog", fmt.Sprintf(`{"catalog":{"query":%q}}`, query))
}

func TestSearchReadsConditions(t *testing.T) {
	eachBackend(t, func(v *visit) {
		v.want(v.search("purple jacket"), "products.variant_id", purpleM, "products.price.display", "$125.00", "products.lacks", "")
		v.want(v.search("jacket on sale"), "products.variant_id", greenS, "products.list_price.display", "$150.00")

		soldOut := v.search("purple jacket size S")
		v.says(soldOut.get("products.lacks"), "S")
		v.says(soldOut.get("note"), "No product matches in full")
		v.says(v.search("jacket size XL").get("available_instead.values"), "S", "M")

		cheap := v.search("hat under $20")
		v.want(cheap, "products.handle", "sun-hat, wool-hat")
		v.says(cheap.get("applied"), "$20")
		v.says(cheap.get("products.lacks"), "$20")
		v.want(v.call("search_catalog", `{"catalog":{"query":"hat","pagination":{"limit":1}}}`), "has_more", "true")
	})
}

func TestCardsNameSoldOutValues(t *testing.T) {
	data := backendtest.Data()
	data.Products[0].Variants[3].Stock = new(0)
	eachBackendWith(t, data, func(v *visit) { v.want(v.search("jacket"), "products.options.sold_out", "Purple") })
}

func TestIgnoredArgumentsAreNamed(t *testing.T) {
	v := visitStore(t, openMemory(t, backendtest.Data()), nil)
	v.says(v.call("search_catalog", `{"catalog":{"query":"jacket","filters":{"price":{"max":100}}}}`).get("ignored_arguments"), "filters")
	v.says(v.call("update_cart", `{"cart":{"line_items":[{"item":{"id":"21"},"quantity":1,"attributes":{"engraving":"A"}}]}}`).get("ignored_arguments"), "attributes")
}

func TestAStoreThatIsNotShopifys(t *testing.T) {
	price := catalog.Money{Amount: 900}
	v := visitStore(t, openMemory(t, memory.Data{Shop: catalog.Shop{URL: "https://acme.example"}, Products: []*catalog.Product{
		{ID: "20", Title: "Cap", Variants: []catalog.Variant{{ID: "1", Price: price}}},
		{ID: "2", Title: "Mug", Fields: map[string]any{"volume": 300}, FAQs: []catalog.Document{{Title: "Is it dishwasher safe?", Text: "Yes."}}, Variants: []catalog.Variant{{ID: "20", Price: price, Fields: map[string]any{"bin": "A4"}}}},
	}}), nil)
	v.want(v.search("mug"), "products.variant_id", "20", "products.fields.volume", "300")
	shown := v.call("show_variant", `{"catalog":{"variant_id":20}}`)
	v.want(shown, "handle", "mug")
	v.want(v.call("get_product", fmt.Sprintf(`{"catalog":{"id":%q}}`, shown.get("url"))), "variants.fields.bin", "A4", "faqs.answer", "Yes.")
	if all := v.text("create_cart", lines(item("20", 1))) + v.text("proceed_to_checkout", `{}`); strings.Contains(all, "gid") || !strings.Contains(all, "A4") {
		t.Errorf("the cart is %s", all)
	}
}
