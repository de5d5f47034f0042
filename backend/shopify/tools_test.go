package shopify_test

import (
	"log/slog"
	"testing"

	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/shopper"
	"github.com/storetools/storetools/tool/storefront"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/tool/tooltest"
)

// toolSets returns each set, by name, over a shop whose hat is sold only on a plan.
func toolSets(t *testing.T, rules fakeshopify.Rules, opts shopify.Options) map[string]*tool.Registry {
	data := withPlans()
	data.Products[1].PlanRequired = true
	shop := fakeshopify.Start(t, data)
	shop.Set(rules)
	store := shop.Store(opts)
	store.Logger = slog.New(slog.DiscardHandler)
	testutil.Check(t, store.Conversations().UpdateSettings(t.Context(), func(s *conversation.Settings) {
		s.Enable(conversation.Products, conversation.SizeGuide)
	}))
	return map[string]*tool.Registry{
		"storefront": tooltest.Registry(t, storefront.Tools(store, nil)...),
		"support":    tooltest.Registry(t, support.Tools(store, nil)...),
		"shopper":    tooltest.Registry(t, shopper.Tools(store, &shopper.Options{OneStore: true})...),
	}
}

// adding returns the call that puts one unit in a new cart.
func adding(set, variantID string) (name, args string) {
	if set == "support" {
		return "manage_cart", `{"action":"add","lineItems":[{"variantId":"` + variantID + `"}]}`
	}
	return "create_cart", cartOf(1, variantID)
}

func TestASubscriptionIsNeverADeadEnd(t *testing.T) {
	onPlan := catalog.PlanVariantID(hat, monthly)
	for set, tools := range toolSets(t, fakeshopify.Rules{}, shopify.Options{}) {
		name, args := adding(set, hat)
		testutil.Contains(t, tooltest.Fail(t, tools, name, args), onPlan)
		name, args = adding(set, onPlan)
		testutil.Contains(t, tooltest.Call[string](t, tools, name, args), "Monthly")
	}
	noPlans := fakeshopify.Rules{Denied: []string{"sellingPlanAllocations", "requiresSellingPlan"}}
	for set, tools := range toolSets(t, noPlans, shopify.Options{PublicToken: fakeshopify.PublicToken}) {
		name, args := adding(set, hat)
		testutil.Contains(t, tooltest.Fail(t, tools, name, args), "https://acme.example/products/wool-hat")
	}
}

func TestMetafieldsReachTheTools(t *testing.T) {
	const id = "gid://shopify/Product/2"
	sets := toolSets(t, fakeshopify.Rules{Metafields: map[string]metafield{
		id + " custom.material": text("Merino"), id + " custom.sizes": text("Size\tHead\nS\t54"), id + " custom.faqs": text("Does it itch?\nNever."),
	}}, shopify.Options{
		PublicToken: fakeshopify.PublicToken, Fields: map[string]string{"material": "custom.material"},
		SizeGuideMetafield: "custom.sizes", FAQMetafield: "custom.faqs",
	})
	for _, c := range []struct{ set, tool, args, want string }{
		{"storefront", "get_product", `{"catalog":{"id":"` + id + `"}}`, `"material":"Merino"`},
		{"shopper", "get_product", `{"catalog":{"id":"` + id + `"}}`, `"material":"Merino"`},
		{"support", "product_lookup", `{"productHandles":["wool-hat"]}`, `"material":"Merino"`},
		{"support", "product_faq_lookup", `{"productId":"` + id + `"}`, "Never."},
		{"support", "size_guide_lookup", `{"productId":"` + id + `"}`, "| S | 54 |"},
	} {
		testutil.Contains(t, tooltest.Call[string](t, sets[c.set], c.tool, c.args), c.want)
	}
}
