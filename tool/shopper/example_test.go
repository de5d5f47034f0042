package shopper_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/remote"
	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/cart/approval"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/shopper"
)

func ExampleTools() {
	open := func(url, title string) *storetools.Store {
		store, err := memory.New(memory.Data{
			Shop:     catalog.Shop{URL: url},
			Products: []*catalog.Product{{Title: title, Variants: []catalog.Variant{{Price: catalog.Money{Amount: 2400, Currency: "USD"}}}}},
		})
		if err != nil {
			log.Fatal(err)
		}
		return store
	}
	tools, err := tool.NewRegistry(shopper.Tools(open("https://wool.example", "Wool Hat"), &shopper.Options{
		Merchants: []*storetools.Store{open("https://straw.example", "Straw Hat")},
	})...)
	if err != nil {
		log.Fatal(err)
	}

	result, err := tools.Call(context.Background(), "search_catalog", []byte(`{"catalog": {"query": "hat"}}`))
	if err != nil {
		log.Fatal(err)
	}
	var found struct {
		Products []struct {
			Title    string
			Variants []struct{ Seller struct{ Domain string } }
		}
	}
	if err := json.Unmarshal([]byte(result.Text), &found); err != nil {
		log.Fatal(err)
	}
	for _, p := range found.Products {
		fmt.Println(p.Title, "at", p.Variants[0].Seller.Domain)
	}
	// Output:
	// Wool Hat at wool.example
	// Straw Hat at straw.example
}

func ExampleTools_marketplace() {
	store, secondStore := newStore("https://wool.example"), newStore("https://straw.example")
	issuer, mux := new(paytest.Issuer), http.NewServeMux()

	others := remote.New("https://app.example/ucp/agent.json", nil)
	mux.Handle("/ucp/agent.json", others)

	accounts := account.NewBook(store.Records)
	tools, err := tool.NewRegistry(shopper.Tools(store, &shopper.Options{
		Merchants: []*storetools.Store{secondStore},
		Remote:    others,
		Shops:     []string{"kiln.example"},
		Accounts:  accounts,
		Approvals: approval.NewService(store.Records, issuer, "https://app.example/approvals", &approval.Options{Accounts: accounts}),
	})...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(tools.All()), "tools")
	// Output: 17 tools
}

func ExampleTools_oneStore() {
	store := newStore("https://wool.example")

	tools, err := tool.NewRegistry(shopper.Tools(store, &shopper.Options{
		OneStore:            true,
		Accounts:            account.NewBook(store.Records),
		RequireConfirmation: true,
	})...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(tools.All()), "tools")
	// Output: 12 tools
}

func newStore(url string) *storetools.Store {
	store, err := memory.New(memory.Data{Shop: catalog.Shop{URL: url}})
	if err != nil {
		log.Fatal(err)
	}
	return store
}
