package support_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/testutil"
)

func decode[T any](t testing.TB, text string) (v T) {
	t.Helper()
	testutil.Check(t, json.Unmarshal([]byte(text), &v))
	return v
}

func TestRealCatalogsFit(t *testing.T) {
	files := testutil.Must(filepath.Glob(filepath.Join(refdata.Path(t, "data/catalogs"), "*")))(t)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			products := testutil.Must(catalogfile.Load(file, "USD"))(t)
			b := newBot(t, openMemory(t, memory.Data{Shop: catalog.Shop{URL: "https://acme.example"}, Products: products})).in("chat")
			fit := func(name string, args object) string {
				text := call[string](b, name, args)
				if n := utf8.RuneCountInString(text); n > 24_000 {
					t.Errorf("%s %v gave %d characters", name, args, n)
				}
				return text
			}
			fit("collection_lookup", object{"listAll": true, "limit": 1000})

			// Following the advice gives every product once, and pages are shortened before they are cut.
			for _, limit := range []int{10, 20, 1000} {
				seen, total := map[string]bool{}, 0
				for args := (object{"productLimit": limit, "sortBy": "price_high"}); ; args["isNextPage"] = true {
					r := decode[lookupResult](t, fit("product_lookup", args))
					for _, p := range r.Products {
						seen[p.ProductID], total = true, total+1
					}
					if !r.HasMore {
						break
					}
					testutil.Contains(t, strings.Join(r.Notes, " "), "isNextPage")
					if len(r.Products) < min(limit, 30) {
						t.Fatalf("a page has %d products", len(r.Products))
					}
				}
				testutil.Equal(t, "products, and distinct ones", [2]int{len(products), len(products)}, [2]int{total, len(seen)})
			}
			for _, p := range products {
				r := decode[lookupResult](t, fit("product_lookup", object{"attributes": object{"productName": p.Title}, "productLimit": 1}))
				if !strings.EqualFold(r.Products[0].Title, p.Title) {
					t.Errorf("the name %q found %q first", p.Title, r.Products[0].Title)
				}
			}
		})
	}
}

// largeData returns a catalog whose first product has so many variants.
func largeData(products, variants int) memory.Data {
	data := memory.Data{Shop: catalog.Shop{URL: "https://acme.example"}}
	kinds, materials := strings.Fields("Hat Jacket Boot Mug Lamp Tent Sock"), strings.Fields("Wool Steel Oak Linen Clay")
	for i := range products {
		kind := kinds[i%len(kinds)]
		p := &catalog.Product{Title: fmt.Sprint(materials[i%len(materials)], " ", kind, " ", i), Type: kind, Description: "Made in small batches, to last for years."}
		for j := range variants {
			p.Variants = append(p.Variants, catalog.Variant{
				Choices: []catalog.Choice{{Name: "Color", Value: fmt.Sprint("c", j/64)}, {Name: "Size", Value: fmt.Sprint("s", j%64)}},
				Price:   catalog.Money{Amount: int64(500 + i%9000), Currency: "USD"},
			})
		}
		data.Products, variants = append(data.Products, p), 3
	}
	return data
}

func BenchmarkTools(b *testing.B) {
	for _, size := range []struct{ products, variants, conversations int }{{100, 3, 1000}, {100_000, 2048, 100_000}} {
		b.Run(fmt.Sprint(size.products), func(b *testing.B) {
			bot := newBot(b, openMemory(b, largeData(size.products, size.variants))).withExtras()
			bot.importOrder()
			for i := range size.conversations {
				bot.start(conversation.Conversation{ID: fmt.Sprint(i), Test: true})
			}
			b.Run("rareTag", func(b *testing.B) {
				for b.Loop() {
					testutil.Must(bot.store.Conversations().List(b.Context(), conversation.Query{Tags: []string{"vip"}}))(b)
				}
			})
			for _, c := range []struct{ name, tool, args string }{
				{"name", "product_lookup", `{"attributes":"productName:linen jacket"}`},
				{"type", "product_lookup", `{"attributes":"productType:jacket, size:s1","maxPrice":50}`},
				{"noMatch", "product_lookup", `{"attributes":"material:velvet"}`},
				{"variants", "product_lookup", `{"productHandles":["wool-hat-0"]}`},
				{"cart", "manage_cart", `{"action":"add","lineItems":[{"productHandle":"wool-hat-0","variantOptions":"c0 / s2"}]}`},
				{"send", "send_message", `{"convoId":"7","text":"Hello"}`},
				{"sixty", "product_lookup", `{"productLimit":60}`},
				{"nearMiss", "product_lookup", `{"attributes":"productName:linen jacket, size:XXL"}`},
				{"afterSale", "customer_support", `{"issueType":"returnRefund","customerData":{"orderNumber":"1001","email":"mia@example.com"}}`},
				{"read", "get_conversation", `{"convoId":"8"}`},
				{"listAll", "list_conversations", `{"limit":1000000}`},
				{"listRareID", "list_conversations", `{"search":"x"}`},
				{"list", "list_conversations", `{"after":"500"}`},
			} {
				b.Run(c.name, func(b *testing.B) {
					for b.Loop() {
						if r, err := bot.tools.Call(b.Context(), c.tool, []byte(c.args)); err != nil || r.IsError {
							b.Fatal(r, err)
						}
					}
				})
			}
		})
	}
}
