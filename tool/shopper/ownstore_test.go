package shopper_test

import (
	"cmp"
	"context"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/shopper"
	"github.com/storetools/storetools/tool/tooltest"
)

type ownLinks struct{}

func (ownLinks) Link(to catalog.Target) string {
	switch {
	case to.Variant != nil:
		return "https://m.tea.example/buy?sku=" + to.Variant.ID
	case to.Product != nil:
		return "https://m.tea.example/p/" + to.Product.ID + ".html"
	}
	return ""
}

func tea(price catalog.Money) *catalog.Product {
	return &catalog.Product{ID: "7", Title: "Sencha", Fields: map[string]any{"origin": "Uji", "history": strings.Repeat("Long ago. ", 3000)}, Variants: []catalog.Variant{
		{ID: "20", Choices: []catalog.Choice{{Name: "Weight", Value: "50 g"}}, Price: price, Fields: map[string]any{"harvest": 2026}},
		{ID: "21", Choices: []catalog.Choice{{Name: "Weight", Value: "100 g"}}, Price: price},
	}}
}

func agentAt(t *testing.T, store *storetools.Store) agent {
	return agent{t: t, home: store, tools: tooltest.Registry(t, shopper.Tools(store, &shopper.Options{OneStore: true})...), caller: tool.Caller{ID: "ada"}}
}

func TestIDsLinksAndFieldsAreTheApps(t *testing.T) {
	store := storeOf(t, "https://tea.example", tea(catalog.Money{Amount: 900}))
	store.Shop.Links = ownLinks{}
	a := agentAt(t, store)
	found := a.call("search_catalog", `{"catalog":{"query":"sencha"}}`).Want(
		"products.0.id", "7", "products.0.metadata.origin", "Uji", "products.0.variants.0.id", "20", "products.0.variants.0.metadata.harvest", "2026")
	p := a.call("get_product", `{"catalog":{"id":%q}}`, found.At("products.0.url")).Want("product.variants.*.id", "20,21", "product.metadata", `{"origin":"Uji"}`, "messages.*.code", "truncated")
	a.call("get_product", `{"catalog":{"id":%q}}`, p.At("product.variants.1.url")).Want("product.variants.*.id", "21")
	c := a.call("create_cart", `{"cart":{"line_items":[{"item":{"id":"20"},"quantity":1}]}}`).Want("line_items.0.item.id", "20")
	all := found.Text + p.Text + c.Text + a.call("create_checkout", `{"checkout":{"cart_id":%q}}`, c.At("id")).Text
	if strings.Contains(all, "shopify") {
		t.Errorf("Shopify's ids appear in %s", all)
	}
}

// byCurrency is a catalog with a price list for each currency.
type byCurrency map[string]catalog.Products

func (b byCurrency) in(ctx context.Context) catalog.Products {
	return cmp.Or(b[catalog.BuyerFrom(ctx).Currency], b["USD"])
}

func (b byCurrency) Currency(ctx context.Context) (string, error) { return b.in(ctx).Currency(ctx) }

func (b byCurrency) Product(ctx context.Context, id string) (*catalog.Product, error) {
	return b.in(ctx).Product(ctx, id)
}

func (b byCurrency) ListProducts(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	return b.in(ctx).ListProducts(ctx, q)
}

func (b byCurrency) Items(ctx context.Context, ids []string) (map[string]catalog.Item, error) {
	return b.in(ctx).Items(ctx, ids)
}

func TestTheContextPicksTheCurrency(t *testing.T) {
	store := storeOf(t, "https://tea.example", tea(catalog.Money{Amount: 900, Currency: "USD"}))
	store.Products = byCurrency{"USD": store.Products, "EUR": storeOf(t, "https://tea.example", tea(catalog.Money{Amount: 800, Currency: "EUR"})).Products}
	a := agentAt(t, store)
	const euros = `"context":{"currency":"eur"}`
	a.call("search_catalog", `{"catalog":{"filters":{"price":{"max":850}},%s}}`, euros).Want("products.*.variants.0.price", `{"amount":800,"currency":"EUR"}`)
	id := a.call("create_cart", `{"cart":{"line_items":[{"item":{"id":"20"},"quantity":1}],%s}}`, euros).At("id")
	a.call("get_cart", `{"id":%q}`, id).Want("currency", "EUR")
	id = a.call("create_checkout", `{"checkout":{"cart_id":%q}}`, id).At("id")
	a.call("get_checkout", `{"id":%q}`, id).Want("currency", "EUR", "totals.*.amount", "800,800")
}

type ownOrders struct{ order.System }

func (ownOrders) History(_ context.Context, q order.Query) ([]*order.Order, error) {
	placed := time.Date(2026, 3, 1, 23, 0, 0, 0, time.UTC)
	return q.Page(map[string][]*order.Order{"ada": {{Number: "A-77", Placed: placed, Status: order.Shipped}}}[q.Shopper]), nil
}

func TestOrdersAreTheApps(t *testing.T) {
	a := newAgent(t, nil)
	a.home.OrderSystem, a.home.Shop.TimeZone = ownOrders{}, time.FixedZone("east", 2*60*60)
	a.call("search_orders", `{"date_from":"2026-03-02"}`).Want("orders.*.order_number", "A-77", "orders.*.status", "shipped")
	a.as("bob").call("search_orders", `{}`).Want("orders", "[]")
}

func TestAPlanIsNoDeadEnd(t *testing.T) {
	data := backendtest.Data()
	hat := data.Products[1]
	hat.PlanRequired = true
	hat.Variants[0].Plans = []catalog.SellingPlan{{ID: "gid://shopify/SellingPlan/5", Name: "Every month", Price: catalog.Money{Amount: 2000, Currency: "USD"}}}
	a := agentAt(t, fakeshopify.Store(t, data))
	p := a.call("get_product", `{"catalog":{"id":"wool-hat"}}`).Want("product.plan_required", "true", "product.variants.0.plans.*.name", "Every month")
	const create = `{"cart":{"line_items":[{"item":{"id":%q},"quantity":1}]}}`
	a.fail("invalid_plan", "create_cart", create, p.At("product.variants.0.id"))
	c := a.call("create_cart", create, p.At("product.variants.0.plans.0.id")).Want("line_items.*.plan", "Every month", "line_items.0.totals.*.amount", "2000,2000")
	testutil.Contains(t, c.At("next"), "continue_url")
	a.call("update_cart", `{"id":%q,"cart":%s}`, c.At("id"), c.Text).Want("line_items", c.At("line_items"))

	// A store whose own checkout charges once sends the shopper to the product's page.
	p = agentAt(t, testutil.Must(memory.New(data))(t)).call("get_product", `{"catalog":{"id":"wool-hat"}}`).Want("product.variants.0.plans", "")
	testutil.Contains(t, p.At("next"), "product's url")
}
