package shopper_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/internal/ucp/ucptest"
	"github.com/storetools/storetools/tool/shopper"
)

// board returns a snowboard that is in stock in one size, and sold out in 162.
func board(title string, dollars int64, size string) *catalog.Product {
	variant := func(size string, soldOut bool) catalog.Variant {
		return catalog.Variant{Choices: []catalog.Choice{{Name: "Size", Value: size}}, Price: catalog.Money{Amount: 100 * dollars}, SoldOut: soldOut}
	}
	return &catalog.Product{Title: title, Type: "Snowboards", Variants: []catalog.Variant{variant("162", true), variant(size, false)}}
}

func TestConditionsAcrossMerchants(t *testing.T) {
	b := newBusiness(t, nil)
	b.store = storeOf(t, b.server.URL, board("Pine", 350, "158"), board("Fir", 390, "154"), board("Larch", 250, "154"))
	a := newAgent(t, func(o *shopper.Options) {
		b.join(o)
		o.Merchants = append(o.Merchants, storeOf(t, "https://near.example", board("Summit Snowboard", 580, "158")))
	})
	search := func(query string) ucptest.Doc { return a.call("search_catalog", `{"catalog":{"query":%q}}`, query) }

	found := search("snowboard under 400").Want("products.*.lacks", ",,", "products.*.variants.0.seller.domain", strings.Repeat(b.domain+",", 2)+b.domain,
		"products.0.options.0.values.*.available", "false,", "pagination.has_next_page", "false")
	testutil.Contains(t, found.At("messages.*.content"), "price under $400.00")

	found = search("snowboard size 158 under 400").Want("products.0.title", "Pine", "products.0.lacks", "", "products.0.variants.0.title", "158", "pagination.has_next_page", "false")
	testutil.Contains(t, found.At("products.*.lacks"), "price under $400.00", "158")

	found = search("snowboard size 162")
	testutil.Contains(t, found.At("products.0.lacks")+found.At("next.0"), "162", "Nothing matched in full")
	testutil.Contains(t, found.At("messages.*.content"), "near.example: Nothing in stock", b.domain+": Nothing in stock", "154")
}

func TestConditionsAtAMerchantThatIgnoresThem(t *testing.T) {
	product := func(title string, cents int, sizes string) string {
		price := fmt.Sprintf(`{"amount":%d,"currency":"USD"}`, cents)
		return fmt.Sprintf(`{"id":%q,"title":"%[1]s Snowboard","description":{"plain":""},"price_range":{"min":%[2]s,"max":%[2]s},"options":[{"name":"Size","values":[%[3]s]}],
			"variants":[{"id":"v","title":"154","description":{"plain":""},"price":%[2]s,"options":[{"name":"Size","label":"154"}]}]}`, title, price, sizes)
	}
	const one, two = `{"label":"154"}`, `{"label":"154"},{"label":"158"}`
	a, _ := scripted(t, map[string]string{"search_catalog": fmt.Sprintf(`"products":[%s,%s,%s]`, product("Dear", 58000, two), product("Short", 30000, one), product("Fit", 30000, two))})
	found := a.call("search_catalog", `{"catalog":{"query":"snowboard size 158 under 400","filters":{"shops":["far.example"]}}}`).Want(
		"products.*.id", "Fit,Dear,Short", "products.0.lacks", "", "products.1.lacks", `["price under $400.00"]`, "messages.0.code", "conditions_unchecked")
	testutil.Contains(t, found.At("products.2.lacks"), "158")
}

// boards returns a merchant's answer to any search: snowboards at these prices.
func boards(more bool, cents ...int) map[string]string {
	var products []string
	for _, n := range cents {
		products = append(products, fmt.Sprintf(`{"id":"%d","title":"Snowboard","description":{"plain":""},"price_range":{"min":%[2]s,"max":%[2]s},
			"variants":[{"id":"v","title":"One","description":{"plain":""},"price":%[2]s}]}`, n, fmt.Sprintf(`{"amount":%d,"currency":"USD"}`, n)))
	}
	return map[string]string{"search_catalog": fmt.Sprintf(`"products":[%s],"pagination":{"has_next_page":%t,"cursor":"2"}`, strings.Join(products, ","), more)}
}

func TestAnOrderByPriceSpansMerchants(t *testing.T) {
	far := &script{docs: boards(false, 50000, 10000, 30000), calls: map[string][]string{}}
	a := newAgent(t, func(o *shopper.Options) {
		o.Remote, o.Shops = far, []string{"far.example"}
		o.Merchants = append(o.Merchants, storeOf(t, "https://near.example", board("Pine", 400, "158"), board("Fir", 200, "158")))
	})
	const search, prices = `{"catalog":{"query":%q}}`, "products.*.variants.0.price.amount"
	a.call("search_catalog", search, "cheapest snowboard").Want(prices, "10000,20000,30000,40000,50000")
	a.call("search_catalog", search, "most expensive snowboard").Want(prices, "50000,40000,30000,20000,10000")
	testutil.Contains(t, a.call("search_catalog", search, "newest snowboard").At("messages.*.code"), "filter_not_applied")
	far.docs = boards(true, 50000) // a later page may have a cheaper one
	testutil.Contains(t, a.call("search_catalog", search, "cheapest snowboard").At("messages.*.code"), "conditions_unchecked")
}

func TestARemoteNearMissIsNoMatch(t *testing.T) {
	a, _ := scripted(t, boards(false, 50000, 10000))
	a.call("search_catalog", `{"catalog":{"query":"heated snowboard"}}`).Want("products.*.lacks.0", "heated,heated")
	a.call("search_catalog", `{"catalog":{"query":"snowboard","filters":{"price":{"max":20000}}}}`).Want("products.*.id", "10000", "products.0.lacks", "", "messages.*.code", "shortened")
}
