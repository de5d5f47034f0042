package width_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/testutil"
)

// The storefront and support sets test this for themselves.
func TestRealCatalogsFitInUCPResults(t *testing.T) {
	for _, file := range testutil.Must(filepath.Glob(filepath.Join(refdata.Path(t, "data/catalogs"), "*")))(t) {
		products := testutil.Must(catalogfile.Load(file, "USD"))(t)
		data := memory.Data{Shop: catalog.Shop{URL: "https://a-shop-with-a-long-name.example"}, Products: products}
		s := openShop(t, &inventory{catalog: testutil.Must(memory.NewCatalog(data))(t)}, inMemory)
		for _, set := range []string{"shopper", "ucp"} {
			t.Run(filepath.Base(file)+"/"+set, func(t *testing.T) {
				v := &visit{TB: t, shop: s, set: set}
				for i, p := range products {
					v.fit("get_product", object{"id": p.ID})
					if i%5 == 0 { // past 15, a list gives up detail
						v.fit("search_catalog", object{"query": p.Title, "filters": object{"available": false}, "pagination": object{"limit": []int{15, 50}[i%2]}})
					}
				}
				for _, n := range []int{15, 50} {
					for batch := range slices.Chunk(products, n) {
						var ids []string
						for _, p := range batch {
							ids = append(ids, p.ID)
						}
						v.fit("lookup_catalog", object{"ids": ids})
					}
				}
			})
		}
	}
}

type object = map[string]any

// fit makes a call that must find products, and keep within what clients take.
func (v *visit) fit(name string, request object) {
	args := fmt.Sprintf(`{%s,"catalog":%s}`, v.expand("$meta"), testutil.Must(json.Marshal(request))(v))
	result := testutil.Must(v.shop.byRegistry(v.set).call(name, args))(v)
	if n := utf8.RuneCountInString(result); n > 24_000 || !strings.Contains(result, `"variants":[{`) {
		v.Errorf("%s %v gave %d characters: %.300s", name, request, n, result)
	}
}
