package ucp_test

import (
	"net/http"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/ucp/ucptest"
)

func TestOnShopify(t *testing.T) {
	s := open(t)
	s.store = fakeshopify.Store(t, backendtest.Data())
	_, list := s.post("tools/list", "{}")
	list.Want("result.tools.*.name", "ask_business,cancel_cart,create_cart,get_cart,get_product,lookup_catalog,search_catalog,update_cart")

	s.call("search_catalog", `"catalog":{"query":"hat","filters":{"available":true}}`).Want("products.*.title", "Wool Hat")
	s.call("lookup_catalog", `"catalog":{"ids":[%q,"012345678905","nothing"]}`, ucptest.Variant(12)).Want("products.*.variants.*.title", "Green / M,Purple / M")
	s.call("get_product", `"catalog":{"id":"trail-jacket","selected":[{"name":"Size","label":"M"}]}`).Want("product.variants.*.title", "Green / M,Purple / M")
	id := s.call("create_cart", `"cart":{%s}`, ucptest.Lines(12, 1)).At("id")
	s.call("update_cart", `"id":%q,"cart":{%s}`, id, ucptest.Lines(21, 2)).Want("line_items.*.item.title", "Wool Hat", "totals.*.amount", "4800,4800")
	s.call("cancel_cart", `"id":%q`, id)
	s.call("get_cart", `"id":%q`, id).Want("messages.*.code", "not_found")
}

func TestGuestsCannotFillTheRecordsThroughShopifyCarts(t *testing.T) {
	s := open(t)
	s.store = fakeshopify.Store(t, backendtest.Data())
	s.store.MaxGuestBytes = 1000
	status := http.StatusOK
	for n := 0; status == http.StatusOK && n < 50; n++ {
		status, _ = s.raw("create_cart", s.meta("")+`,"cart":{"context":{"language":"en"},`+ucptest.Lines(21, 1)+"}")
	}
	if status != http.StatusServiceUnavailable {
		t.Errorf("after 50 carts the status is %d, want 503", status)
	}
}
