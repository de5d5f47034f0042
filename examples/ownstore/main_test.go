package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/examples/internal/devserver"
	"github.com/storetools/storetools/examples/internal/sqlite"
	"github.com/storetools/storetools/internal/testutil"
)

func openDB(t *testing.T, file string) sqlite.DB {
	db := testutil.Must(sqlite.Open(t.Context(), file, schema))(t)
	t.Cleanup(func() { db.Close() })
	return db
}

func newStore(t *testing.T) *storetools.Store {
	return testutil.Must(openStore(t.Context(), openDB(t, filepath.Join(t.TempDir(), "shop.db")), "https://own.example"))(t)
}

func TestInventory(t *testing.T) {
	backendtest.RunInventory(t, newStore)
}

func TestOrders(t *testing.T) {
	backendtest.RunOrderSystem(t, newStore)
}

func buy(t *testing.T, store *storetools.Store, variant string, quantity int, token string) *checkout.Checkout {
	service := store.CheckoutService()
	c := testutil.Must(service.Create(t.Context(), checkout.Details{
		Entries: []cart.Entry{{VariantID: variant, Quantity: quantity}}, Buyer: order.Contact{Email: "ada@example.com"}, OptionID: "standard",
		Destinations: []checkout.Destination{{Address: order.Address{Street: "1 Elm St", City: "Salem", Region: "OR", PostalCode: "97301", Country: "US"}}},
	}))(t)
	return testutil.Must(service.Complete(t.Context(), c.ID, checkout.Payment{Instrument: paytest.Instrument(token), Quote: c.Quote}))(t)
}

func TestCancelingPutsStockBack(t *testing.T) {
	ctx, store := t.Context(), newStore(t)
	c := buy(t, store, "20", 2, paytest.Approve)
	for range 2 {
		o := testutil.Must(store.CheckoutService().CancelOrder(ctx, c.Order.Number, "changed my mind"))(t)
		left := *testutil.Must(store.Catalog().Items(ctx, []string{"20"}))(t)["20"].Variant.Stock
		testutil.Equal(t, "status, amount refunded and stock", "canceled 24500 5", fmt.Sprint(o.Status, " ", o.AmountRefunded(), left))
	}
}

// An agent is an MCP client of one server in the client configuration.
type agent struct {
	*testing.T
	URL     string
	Headers map[string]string
	session *mcp.ClientSession
}

func (a *agent) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", a.Headers["Authorization"])
	return http.DefaultTransport.RoundTrip(r)
}

func (a *agent) call(name, format string, args ...any) string {
	result, err := a.session.CallTool(a.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(fmt.Sprintf(format, args...))})
	if err != nil {
		a.Error(name, err)
		return ""
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if strings.Contains(text, "gid://") {
		a.Errorf("%s gave an id that is not the shop's: %s", name, text)
	}
	return text
}

func (a *agent) shop() string { return strings.Split(a.URL, "/")[2] }

func units(variant, quantity int) string {
	return fmt.Sprintf(`"line_items":[{"item":{"id":"%d"},"quantity":%d}]`, variant, quantity)
}

// checkout starts one that is ready to pay for, and returns its id.
func (a *agent) checkout(contents string) string {
	var c struct{ ID, Status string }
	text := a.call("create_checkout", `{"shop":%q,"checkout":{%s,"buyer":{"email":"ada@example.com"},
		"fulfillment":{"methods":[{"type":"shipping","groups":[{"selected_option_id":"standard"}],"destinations":[
		{"street_address":"1 Elm St","address_locality":"Salem","address_region":"OR","postal_code":"97301","address_country":"US"}]}]}}}`, a.shop(), contents)
	if err := json.Unmarshal([]byte(text), &c); err != nil || c.Status != "ready_for_complete" {
		a.Fatalf("got the checkout %s", text)
	}
	return c.ID
}

func (a *agent) pay(id, token string) string {
	return a.call("complete_checkout", `{"shop":%q,"id":%q,"checkout":{"payment":{"instruments":[
		{"id":"card","handler_id":"test","type":"card","selected":true,"credential":{"type":"token","token":%q}}]}}}`, a.shop(), id, token)
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting for", what)
		}
	}
}

// serve runs the program, and returns its agents and another connection to its tables.
func serve(t *testing.T) (buyer, bot, page *agent, other sqlite.DB) {
	*file = filepath.Join(t.TempDir(), "shop.db")
	config := filepath.Join(t.TempDir(), "mcp.json")
	server := testutil.Must(devserver.Listen("127.0.0.1:0", config))(t)
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := run(ctx, server); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(func() { stop(); running.Wait() })
	var clients struct{ MCPServers map[string]*agent }
	eventually(t, "the client configuration", func() bool {
		data, err := os.ReadFile(config)
		return t.Failed() || err == nil && json.Unmarshal(data, &clients) == nil
	})
	if len(clients.MCPServers) != 2 {
		t.Fatalf("got the servers %v", clients.MCPServers)
	}
	buyer, bot = clients.MCPServers["store"], clients.MCPServers["support"]
	page = &agent{URL: server.URL + "/mcp/storefront", Headers: buyer.Headers}
	for _, a := range []*agent{buyer, bot, page} {
		transport := &mcp.StreamableClientTransport{Endpoint: a.URL, HTTPClient: &http.Client{Transport: a}}
		a.T, a.session = t, testutil.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, transport, nil))(t)
		t.Cleanup(func() { a.session.Close() })
	}
	return buyer, bot, page, openDB(t, *file)
}

func TestOverMCPWhileAnotherProgramWrites(t *testing.T) {
	buyer, bot, _, other := serve(t)
	write := func(statement string) { testutil.Must(other.Exec(statement))(t) }
	value := func(query string) (v string) {
		testutil.Check(t, other.QueryRow(query).Scan(&v))
		return v
	}
	testutil.Contains(t, buyer.call("search_catalog", `{"catalog":{"query":"jackets"}}`), `"id":"20"`, `"amount":12000`)
	testutil.Contains(t, buyer.call("search_catalog", `{"catalog":{"query":"jackets","context":{"currency":"EUR"}}}`), `"amount":10800`, "EUR")
	testutil.Contains(t, buyer.call("get_product", `{"catalog":{"id":"2"}}`), "recycled nylon", "/p/2")

	write(`UPDATE variants SET stock = 2, price_cents = 9900 WHERE id = 20`)
	testutil.Contains(t, buyer.call("create_cart", `{"shop":%q,"cart":{"line_items":[{"item":{"id":"20"},"quantity":5}]}}`, buyer.shop()), `"quantity":2`, `"amount":19800`)

	id := buyer.checkout(units(20, 2))
	testutil.Contains(t, buyer.pay(id, paytest.Decline), "payment_failed")
	testutil.Equal(t, "units on sale after a decline", "2", value(`SELECT units FROM on_sale WHERE id = 20`))
	testutil.Contains(t, buyer.pay(id, paytest.Approve), `"status":"completed"`, `"id":"50002"`)
	testutil.Equal(t, "stock, holds and total", "0 0 20300", value(`SELECT stock || ' ' || (SELECT count(*) FROM holds) || ' ' || total_cents
		FROM variants, orders WHERE id = 20 AND number = 50002`))

	write(`UPDATE orders SET status = 'shipped' WHERE number = 50002`)
	testutil.Contains(t, buyer.call("search_orders", `{"query":"50002"}`), `"status":"shipped"`)
	testutil.Contains(t, bot.call("check_order_status", `{"orderInfo":{"orderNumber":"#50002","email":"ada@example.com"}}`), `"status":"shipped"`)

	inEuros := buyer.checkout(units(10, 1) + `,"context":{"currency":"EUR"}`)
	testutil.Contains(t, buyer.pay(inEuros, paytest.Approve), `"status":"completed"`)
	testutil.Equal(t, "the order in euros", "2610 EUR", value(`SELECT total_cents || ' ' || currency FROM orders WHERE number = 50003`))

	// Six checkouts race for the two units that the other program has left.
	var ids []string
	for range 6 {
		ids = append(ids, buyer.checkout(units(21, 1)))
	}
	write(`UPDATE variants SET stock = 2 WHERE id = 21`)
	var racing sync.WaitGroup
	for _, id := range ids {
		racing.Go(func() { buyer.pay(id, paytest.Approve) })
	}
	racing.Wait()
	testutil.Equal(t, "stock and units ordered", "0 2", value(`SELECT stock || ' ' || (SELECT sum(quantity) FROM order_lines WHERE variant_id = 21) FROM variants WHERE id = 21`))

	write(`INSERT INTO products (id, title, type) VALUES (4, 'Brass Lantern', 'Lights'); INSERT INTO variants (id, product_id, price_cents, stock) VALUES (40, 4, 3000, 1)`)
	eventually(t, "the new product in a search", func() bool {
		return strings.Contains(buyer.call("search_catalog", `{"catalog":{"query":"lanterns"}}`), "Brass Lantern")
	})
}

func TestTheShopsOwnCartTool(t *testing.T) {
	_, _, page, _ := serve(t)
	page.call("get_cart", `{}`)
	testutil.Contains(t, page.call("add_engraved", `{"variant_id":"30","text":"For Ada"}`), "For Ada")
	updated := page.call("update_cart", `{"cart":{"line_items":[{"item":{"id":"30"},"quantity":2}]}}`)
	testutil.Contains(t, updated, "For Ada", `"quantity":2`)
}

func TestAnOrderKeepsWhatItsCartHad(t *testing.T) {
	buyer, _, _, db := serve(t)
	var c struct{ ID string }
	testutil.Check(t, json.Unmarshal([]byte(buyer.call("create_cart", `{"shop":%q,"cart":{"discounts":{"codes":["WELCOME10"]},
		"line_items":[{"item":{"id":"30"},"quantity":2,"attributes":{"Engraving":"For Ada"}}]}}`, buyer.shop())), &c))
	id := buyer.checkout(fmt.Sprintf(`"cart_id":%q,"line_items":[]`, c.ID))
	testutil.Contains(t, buyer.pay(id, paytest.Approve), `"id":"50002"`)
	testutil.Contains(t, buyer.call("search_orders", `{"query":"50002"}`), "For Ada")
	var got string
	eventually(t, "the event", func() bool {
		return db.QueryRow(`SELECT concat_ws(' ', type, cart_id, codes, total_cents, value)
			FROM events JOIN orders ON number = order_number JOIN line_attributes USING (order_number)`).Scan(&got) == nil
	})
	testutil.Equal(t, "the shop's rows", "order.placed "+c.ID+" WELCOME10 3110 For Ada", got)
}
