package catalog_test

import (
	"fmt"
	"testing"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

type linker func(*catalog.Product, *catalog.Variant) string

func (l linker) Link(to catalog.Target) string {
	if to.Kind == catalog.ProductPage {
		return l(to.Product, to.Variant)
	}
	return ""
}

func TestFindTakesEveryLinkThatTheShopMakes(t *testing.T) {
	// Each product's id is also the id of another's variant.
	store := testutil.Must(memory.New(memory.Data{Products: []*catalog.Product{
		{ID: "1", Title: "Wool Hat", Variants: []catalog.Variant{{ID: "2"}}},
		{ID: "2", Title: "Trail Jacket", Variants: []catalog.Variant{
			{ID: "1", Choices: []catalog.Choice{{Name: "Size", Value: "S"}}},
			{ID: "20", Choices: []catalog.Choice{{Name: "Size", Value: "M"}}},
		}},
	}}))(t)
	products := func(format string) linker {
		return func(p *catalog.Product, v *catalog.Variant) string {
			if v != nil {
				return ""
			}
			return fmt.Sprintf(format, p.ID, p.Handle)
		}
	}
	for _, links := range []catalog.Linker{
		nil,
		products("/item.php?id=%[1]s"),
		products("/shop/%[2]s-p%[1]s.html"),
		products("https://other.example/p/%s/%s/details"),
		products("/#/catalog/%[2]s"),
		products("/products/buy-%[2]s-online"),
		linker(func(p *catalog.Product, v *catalog.Variant) string {
			if v != nil {
				return "/sku/" + v.ID
			}
			return "/model/" + p.ID
		}),
	} {
		shop := &catalog.Shop{URL: "https://acme.example", Links: links}
		for _, id := range []string{"1", "2"} {
			want := testutil.Must(store.Products.Product(t.Context(), id))(t)
			wantVariant := map[string]string{shop.ProductURL(want): "", catalog.WithParam(shop.ProductURL(want), "utm_source", "chat"): ""}
			for _, v := range want.Variants {
				wantVariant[shop.VariantURL(want, &v)] = v.ID
			}
			for link, variantID := range wantVariant {
				p, v, err := catalog.Find(t.Context(), store.Products, shop, link)
				if err != nil || p.ID != id || (v == nil) != (variantID == "") || v != nil && v.ID != variantID {
					t.Errorf("Find(%q) = %+v, %+v, %v; want product %s and variant %q", link, p, v, err, id, variantID)
				}
			}
		}
		_, _, err := catalog.Find(t.Context(), store.Products, shop, "https://acme.example/pages/about-our-hat")
		testutil.Equal(t, "another page", catalog.CodeNotFound, catalog.CodeOf(err))
	}
}
