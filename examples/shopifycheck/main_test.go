package main

import (
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

func TestReport(t *testing.T) {
	all := map[string]string{
		"SHOPIFY_PRIVATE_TOKEN": fakeshopify.PrivateToken,
		"SHOPIFY_CLIENT_ID":     fakeshopify.ClientID,
		"SHOPIFY_CLIENT_SECRET": fakeshopify.ClientSecret,
	}
	for _, c := range []struct {
		name  string
		env   map[string]string
		args  string
		rules fakeshopify.Rules
		fails bool
		want  []string
	}{
		{name: "no token", want: []string{`ok product "Wool Hat"`, "note token None", "ok filters By SKU, collection, price, title", "note orders Not tried"}},
		{
			name: "everything", env: all, args: "-product trail-jacket -order 7 -field custom.material",
			rules: fakeshopify.Rules{Metafields: map[string]fakeshopify.Metafield{"gid://shopify/Product/1 custom.material": {Type: "single_line_text_field", Value: "Nylon"}}},
			want:  []string{"ok stock Units of the default variant: 5", "ok metafields Read custom.material", "ok discounts Offered to everyone: 1", "ok orders Order 7 is confirmed"},
		},
		{
			name: "denials", env: all, args: "-order 7 -faq custom.faq", fails: true,
			rules: fakeshopify.Rules{Denied: []string{"quantityAvailable", "discountNodes"}, Protected: []string{"statusPageUrl"}},
			want: []string{
				"denied quantityAvailable It is left out. To read it, the app needs the scope unauthenticated_read_product_inventory",
				"denied statusPageUrl", "note metafields Nothing usable in custom.faq", "FAILED discounts Shopify denied access", "ok orders",
			},
		},
		{name: "a password", rules: fakeshopify.Rules{Password: true}, fails: true, want: []string{"FAILED product The shop is behind a password"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			shop := fakeshopify.Start(t, backendtest.Data())
			shop.Set(c.rules)
			shop.AddOrders(order.Order{Number: "7", Buyer: order.Contact{Email: "ada@example.com"}})
			var out strings.Builder
			err := run(t.Context(), append(strings.Fields(c.args), shop.URL), func(name string) string { return c.env[name] }, &out)
			t.Log("\n", out.String())
			testutil.Equal(t, "failed", c.fails, err != nil)
			testutil.Contains(t, strings.Join(strings.Fields(out.String()), " "), c.want...)
			for _, secret := range []string{"ada@", "fake-", "shpat_"} {
				testutil.Equal(t, secret+" is printed", false, strings.Contains(out.String(), secret))
			}
			for _, r := range shop.Requests() {
				testutil.Equal(t, r.Operation+" writes", false, r.Mutation)
			}
		})
	}
}
