// Package ucptest helps the tests of both sides of UCP: it gives them a store
// that sells, and reads and validates documents.
package ucptest

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
)

// Store returns the store of [backendtest.Data] as this shop, with shipping to
// the US, tax in California and a test gateway.
func Store(t testing.TB, shop catalog.Shop) *storetools.Store {
	t.Helper()
	data := backendtest.Data()
	data.Shop = shop
	store, err := memory.New(data)
	if err != nil {
		t.Fatal(err)
	}
	gateway := paytest.NewGateway(store.Records)
	store.Payments, store.Challenges, store.Refunds = gateway, gateway, gateway
	store.Logger = slog.New(slog.DiscardHandler)
	gateway.Logger = store.Logger
	store.Shipping = checkout.Rates{
		{ID: "standard", Title: "Standard", Price: 500, Countries: []string{"US"}},
		{ID: "express", Title: "Express", Description: "Next day", Price: 1500, Countries: []string{"US"}},
	}
	store.Tax = checkout.TaxRates{"US-CA": 10}
	return store
}

// Charged returns the amounts that the gateway of a [Store] has taken.
func Charged(t testing.TB, store *storetools.Store) []catalog.Money {
	t.Helper()
	amounts, err := paytest.NewGateway(store.Records).Charged(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return amounts
}

// Variant returns the id of a variant of a [Store] by its number.
func Variant(n int) string { return fmt.Sprint("gid://shopify/ProductVariant/", n) }

// Lines returns the line_items member for some units of a variant.
func Lines(variant, quantity int) string {
	return fmt.Sprintf(`"line_items":[{"item":{"id":%q},"quantity":%d}]`, Variant(variant), quantity)
}

// Details are the members that make a checkout ready: standard shipping to California.
const Details = `"buyer":{"email":"ada@example.com"},"fulfillment":{"methods":[{"type":"shipping",` +
	`"destinations":[{"street_address":"1 Main St","address_locality":"Oakland","address_region":"CA","postal_code":"94607","address_country":"US"}],` +
	`"groups":[{"selected_option_id":"standard"}]}]}`

// Pay returns the checkout argument of a completion with a test token.
func Pay(token string) string {
	return fmt.Sprintf(`{"payment":{"instruments":[{"id":"card","handler_id":"test","type":"card","credential":{"type":"token","token":%q}}]}}`, token)
}

// A Doc is a JSON document under test.
type Doc struct {
	t     testing.TB
	value any
	Text  string
}

// Parse reads a document.
func Parse(t testing.TB, text string) Doc {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatalf("reading %s: %v", text, err)
	}
	return Doc{t, value, text}
}

// At returns the value at a path such as "totals.0.amount": a string as it is,
// nothing as "", and anything else as JSON. A "*" joins all items with commas.
func (d Doc) At(path string) string { return at(d.value, strings.Split(path, ".")) }

func at(v any, path []string) string {
	if len(path) == 0 || v == nil {
		if text, ok := v.(string); ok || v == nil {
			return text
		}
		text, _ := json.Marshal(v)
		return string(text)
	}
	list, isList := v.([]any)
	if !isList {
		object, _ := v.(map[string]any)
		return at(object[path[0]], path[1:])
	}
	var parts []string
	for i, item := range list {
		if path[0] == "*" || path[0] == strconv.Itoa(i) {
			parts = append(parts, at(item, path[1:]))
		}
	}
	return strings.Join(parts, ",")
}

// Want checks pairs of a path and its value, and returns d.
func (d Doc) Want(pairs ...string) Doc {
	d.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if diff := cmp.Diff(pairs[i+1], d.At(pairs[i])); diff != "" {
			d.t.Errorf("%s (-want +got):\n%s\nin %.3000s", pairs[i], diff, d.Text)
		}
	}
	return d
}

var responses = map[string][]string{
	ucp.SearchCatalog: {"shopping/catalog_search.json#/$defs/search_response"},
	ucp.LookupCatalog: {"shopping/catalog_lookup.json#/$defs/lookup_response"},
	ucp.GetProduct:    {"shopping/catalog_lookup.json#/$defs/get_product_response"},
	ucp.CapAsk:        {"common/ask.json#/$defs/ask_response"},
	ucp.CapCart:       {"shopping/cart.json", "shopping/discount.json#/$defs/dev.ucp.shopping.cart"},
	ucp.CapCheckout:   {"shopping/fulfillment.json#/$defs/dev.ucp.shopping.checkout", "shopping/discount.json#/$defs/dev.ucp.shopping.checkout"},
}

// Response reads the response of an operation, and validates it as [Doc.Valid] does.
func Response(t testing.TB, operation, text string) Doc {
	t.Helper()
	d := Parse(t, text)
	schemas, ok := responses[operation]
	if !ok {
		schemas = responses[ucp.CapabilityOf(operation)]
	}
	if d.At("ucp.status") == "error" {
		schemas = []string{"common/types/error_response.json"}
	}
	for _, schema := range schemas {
		d.Valid(schema)
	}
	return d
}

const site = "https://ucp.dev/" + ucp.Version + "/"

var (
	compiling sync.Mutex
	compiler  = sync.OnceValue(func() *jsonschema.Compiler {
		c := jsonschema.NewCompiler()
		c.AssertFormat()
		c.UseLoader(loader(os.Getenv("STORETOOLS_REFDATA")))
		return c
	})
)

type loader string

func (dir loader) Load(url string) (any, error) {
	f, err := os.Open(filepath.Join(string(dir), "data/ucp", strings.TrimPrefix(url, site)))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return jsonschema.UnmarshalJSON(f)
}

// Valid validates the document against one of the protocol's schemas. They are
// reference data, so without that the rest of a test runs unvalidated.
func (d Doc) Valid(schema string) Doc {
	d.t.Helper()
	if os.Getenv("STORETOOLS_REFDATA") == "" {
		return d
	}
	compiling.Lock()
	compiled, err := compiler().Compile(site + "schemas/" + schema)
	compiling.Unlock()
	if err == nil {
		err = compiled.Validate(d.value)
	}
	if err != nil {
		d.t.Errorf("%v\nin %.3000s", err, d.Text)
	}
	return d
}
