package width_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/cart/approval"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/photo"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/pgtest"
	"github.com/storetools/storetools/internal/testutil"
	docs "github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/shopper"
	"github.com/storetools/storetools/tool/storefront"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/tool/ucp"
	"github.com/storetools/storetools/transport"
	"github.com/storetools/storetools/transport/webmcp"
)

const (
	ada          = "ada" // the shopper who has an account and orders
	agentProfile = "https://agent.example/profile.json"
)

// An inventory is the part of a store that the backends can share.
type inventory struct {
	size
	catalog *memory.Catalog
	photos  *photo.Index
	orders  []order.Order
}

func newInventory(t testing.TB, s size) *inventory {
	inv := &inventory{size: s, catalog: testutil.Must(memory.NewCatalog(s.data()))(t), photos: photo.NewIndex(nil)}
	for n := range s.pictures {
		testutil.Check(t, inv.photos.Add(t.Context(), productID(n), picture(n, 32)))
	}
	for n := range s.history {
		o := order.Order{
			Number: fmt.Sprint(1001 + n), Shopper: ada, Buyer: order.Contact{Email: "ada@example.com"},
			Placed: time.Now().Add(time.Duration(n-s.history) * time.Hour),
			Lines:  []order.Line{{Title: "Wool " + kinds[n%len(kinds)], Quantity: 1, Price: catalog.Money{Amount: 2400, Currency: "USD"}}},
			Totals: order.Totals{Currency: "USD", Subtotal: 2400, Total: 2400},
		}
		o.Ship(order.Shipment{Carrier: "UPS", TrackingNumber: fmt.Sprint("1Z99900", 1001+n)})
		inv.orders = append(inv.orders, o)
	}
	return inv
}

type backend struct {
	name string
	open func(testing.TB, *inventory) *storetools.Store
}

var (
	inMemory = backend{"memory", func(_ testing.TB, inv *inventory) *storetools.Store { return inv.catalog.Store() }}
	onSQLite = backend{"sqlite", func(t testing.TB, inv *inventory) *storetools.Store {
		return openSQL(t, inv, "sqlite", filepath.Join(t.TempDir(), "store.db"), "")
	}}
	onPostgres = backend{"postgres", func(t testing.TB, inv *inventory) *storetools.Store {
		url, prefix := pgtest.Tables(t)
		return openSQL(t, inv, "pgx", url, prefix)
	}}
	onShopify = backend{"shopify", func(t testing.TB, inv *inventory) *storetools.Store {
		server := fakeshopify.Start(t, inv.data())
		server.AddOrders(inv.orders...)
		return server.Store(shopify.Options{AdminToken: fakeshopify.AdminToken, CacheTTL: -1})
	}}
	backends = []backend{inMemory, onSQLite, onPostgres, onShopify}
)

func openSQL(t testing.TB, inv *inventory, driver, dsn, prefix string) *storetools.Store {
	pool := testutil.Must(sql.Open(driver, dsn))(t)
	pool.SetMaxIdleConns(16)
	t.Cleanup(func() { pool.Close() })
	store := inv.catalog.Store()
	store.Keep(testutil.Must(sqlstore.New(t.Context(), pool, &sqlstore.Options{Prefix: prefix}))(t))
	return store
}

// A shop is a store with every tool set, served on loopback at /SET/mcp and /SET/webmcp/.
type shop struct {
	size
	store     *storetools.Store
	approvals *approval.Service
	sets      map[string]*tool.Registry
	server    *httptest.Server
}

func openShop(t testing.TB, inv *inventory, b backend) *shop {
	store := b.open(t, inv)
	store.Photos = inv.photos
	store.Payments = paytest.NewGateway(store.Records)
	store.Shipping = checkout.Rates{{ID: "standard", Title: "Standard", Price: 500, Countries: []string{"US"}}}
	store.Tax = checkout.TaxRates{"US-CA": 7.25}
	accounts := account.NewBook(store.Records)
	seed(t, inv, store, accounts)

	agent := docs.NewProfile("", []string{docs.CapSearch, docs.CapLookup, docs.CapCart, docs.CapCheckout, docs.CapFulfillment, docs.CapDiscount, docs.CapAsk})
	business := &ucp.Options{Agents: map[string]json.RawMessage{agentProfile: testutil.Must(json.Marshal(agent))(t)}, OnlyKnownAgents: true}
	approvals := approval.NewService(store.Records, new(paytest.Issuer), "https://acme.example/approvals", &approval.Options{Accounts: accounts})
	sets := map[string]*tool.Registry{
		"storefront": tooltest.Registry(t, storefront.Tools(store, nil)...),
		"support":    tooltest.Registry(t, support.Tools(store, &support.Options{AllowLoopback: true})...),
		"shopper":    tooltest.Registry(t, shopper.Tools(store, &shopper.Options{Accounts: accounts, Approvals: approvals})...),
		"ucp":        tooltest.Registry(t, ucp.Tools(store, business)...),
	}
	mux := http.NewServeMux()
	identify := func(r *http.Request) (string, error) { return r.Header.Get("X-Shopper"), nil }
	for name, tools := range sets {
		mux.Handle("/"+name+"/mcp", transport.Handler(tools, &transport.Options{Identify: identify}))
		mux.Handle("/"+name+"/webmcp/", webmcp.Handler(tools, &webmcp.Options{Identify: identify}))
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return &shop{inv.size, store, approvals, sets, server}
}

func seed(t testing.TB, inv *inventory, store *storetools.Store, accounts *account.Book) {
	ctx, desk := t.Context(), store.Conversations()
	testutil.Check(t, accounts.Update(ctx, ada, func(a *account.Account) error {
		a.Contact.Email = "ada@example.com"
		a.Instruments, a.PreferredInstrument = []account.Instrument{{ID: "visa", Brand: "visa", LastDigits: "4242"}}, "visa"
		return nil
	}))
	if store.OrderBook() != nil {
		testutil.Check(t, store.OrderBook().Import(ctx, inv.orders...))
	}
	testutil.Check(t, desk.UpdateSettings(ctx, func(s *conversation.Settings) {
		s.Enable(conversation.Products, conversation.Collections, conversation.Discounts, conversation.SizeGuide)
	}))
	for n := range 10 {
		testutil.Must(desk.PutMember(ctx, conversation.Member{ID: fmt.Sprint("member-", n), Email: fmt.Sprintf("m%d@acme.example", n), FirstName: "Sam", Role: "agent"}))(t)
	}
	for n := range inv.history {
		c := conversation.Conversation{ID: fmt.Sprint("chat-", n), Test: true}
		testutil.Must(desk.Start(ctx, c, conversation.Message{From: conversation.FromCustomer, Text: "Where is my order?"}))(t)
	}
}
