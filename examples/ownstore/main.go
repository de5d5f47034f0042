// Command ownstore puts agents in front of a shop that was there before storetools.
// Its SQLite tables stay the only source of its products, stock and orders.
//
//	go run ./examples/ownstore -db shop.db -client-config mcp.json
package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"database/sql"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	_ "modernc.org/sqlite"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/apikey"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/shopper"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/transport"
)

//go:embed schema.sql
var schema string

var readOnly = &sql.TxOptions{ReadOnly: true}

func openStore(ctx context.Context, s shop, home string) (*storetools.Store, error) {
	records, recordsErr := sqlstore.New(ctx, s.DB, nil) // carts and checkouts, in tables of their own
	_, schemaErr := s.ExecContext(ctx, schema)
	store, err := memory.Mirror(ctx, memory.Data{Shop: catalog.Shop{ID: "own", Name: "Own Store", URL: home}, Currency: "USD"}, memory.Source{
		Load:       func(ctx context.Context, c string) ([]*catalog.Product, error) { return s.products(ctx, c, nil) },
		Reload:     s.products,
		Currencies: []string{"EUR"},
	})
	if err := errors.Join(recordsErr, schemaErr, err); err != nil {
		return nil, err
	}
	store.Keep(records)
	store.Inventory, store.OrderSystem = s, s
	gateway := paytest.NewGateway(records)
	store.Payments, store.Challenges, store.Refunds = gateway, gateway, gateway
	store.Shipping = checkout.Rates{{ID: "standard", Title: "Standard", Price: 500, Countries: []string{"US"}}}
	store.OnEvent = func(_ context.Context, e event.Event) error { return log.Output(1, "event "+string(e.Type)) }
	return store, store.Conversations().UpdateSettings(ctx, func(s *conversation.Settings) {
		s.Enable(conversation.Products, conversation.Collections, conversation.Discounts, conversation.SizeGuide)
	})
}

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "`HOST:PORT` to listen on; port 0 picks a free one")
	file := flag.String("db", "ownstore.db", "SQLite `FILE` with the shop's tables")
	config := flag.String("client-config", "", "`FILE` to write an MCP client configuration to, once the server is ready")
	flag.Parse()
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	if err := run(ctx, *addr, *file, *config); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, addr, file, config string) error {
	listener, listenErr := net.Listen("tcp", addr)
	db, err := sql.Open("sqlite", file+"?_txlock=immediate&_pragma=busy_timeout(10000)") // writers wait their turn
	if err := errors.Join(listenErr, err); err != nil {
		return err
	}
	defer db.Close()
	home := "http://" + listener.Addr().String()
	store, err := openStore(ctx, shop{db}, home)
	if err != nil {
		return err
	}
	keys, token := apikey.NewBook(store.Records), rand.Text()
	gate := support.NewGate(keys, support.Stores(store))
	key, _, keyErr := keys.Create(ctx, store.Shop.ID, "bot")
	buying, buyingErr := tool.NewRegistry(shopper.Tools(store, nil)...)
	helping, helpingErr := tool.NewRegistry(support.Tools(gate, nil)...)
	if err := errors.Join(keyErr, buyingErr, helpingErr); err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp/support", transport.Handler(helping, &transport.Options{Identify: gate.Identify}))
	mux.Handle("/mcp/store", transport.Handler(buying, &transport.Options{Identify: func(r *http.Request) (string, error) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) == 0 {
			return "", errors.New("not signed in") // the shop's own login goes here
		}
		return "ada", nil
	}}))
	log.Printf("serving %[1]s/mcp/store and %[1]s/mcp/support", home)
	if config != "" {
		server := func(name, secret string) any {
			return map[string]any{"type": "http", "url": home + "/mcp/" + name, "headers": map[string]string{"Authorization": "Bearer " + secret}}
		}
		data, err := json.Marshal(map[string]any{"mcpServers": map[string]any{"store": server("store", token), "support": server("support", key)}})
		if err := errors.Join(err, os.WriteFile(config+".new", data, 0o600), os.Rename(config+".new", config)); err != nil {
			return err
		}
	}
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(listener) //nolint:errcheck // it ends with the Shutdown below
	return errors.Join(store.Run(ctx), server.Shutdown(context.Background()))
}

// shop gives storetools the shop's tables, as a stock.Inventory and an order.System.
type shop struct{ *sql.DB }

// products returns the products with these ids, or all for nil.
func (s shop) products(ctx context.Context, currency string, ids []string) ([]*catalog.Product, error) {
	list, _ := json.Marshal(ids)
	p, v, material, units := catalog.Product{}, catalog.Variant{Price: catalog.Money{Currency: currency}}, "", 0
	return transact(ctx, s, readOnly, func(t *tx) (all []*catalog.Product) {
		t.each(`SELECT p.id, title, type, description, material, v.id, size, CAST(round(price_cents * per_dollar) AS INTEGER), units
			FROM products p JOIN on_sale v ON product_id = p.id JOIN currencies ON code = ?1
			WHERE ?2 = 'null' OR p.id IN (SELECT value FROM json_each(?2)) ORDER BY p.id, v.id`, []any{currency, string(list)},
			[]any{&p.ID, &p.Title, &p.Type, &p.Description, &material, &v.ID, &v.Title, &v.Price.Amount, &units}, func() {
				if len(all) == 0 || all[len(all)-1].ID != p.ID {
					p.Handle, p.URL, p.Fields = catalog.Handle(p.Title+" "+p.ID), "/p/"+p.ID, map[string]any{"material": material}
					all = append(all, new(p))
				}
				if v.Stock, v.Choices = new(units), nil; v.Title != "" {
					v.Choices = []catalog.Choice{{Name: "Size", Value: v.Title}}
				}
				all[len(all)-1].Variants = append(all[len(all)-1].Variants, v)
			})
		return all
	})
}

// move runs fn if an id's state is one of from, where "" is a new id, and then gives
// it the state to. That makes each call safe to repeat.
func (s shop) move(ctx context.Context, id string, from []string, to string, fn func(*tx)) error {
	_, err := transact(ctx, s, nil, func(t *tx) (state string) {
		t.each(`SELECT state FROM movements WHERE id = ?`, []any{id}, []any{&state}, func() {})
		if slices.Contains(from, state) {
			t.exec(`DELETE FROM holds WHERE id = ?`, id)
			t.exec(`REPLACE INTO movements VALUES (?, ?)`, id, to)
			fn(t)
		} else if state == "released" && to == "held" {
			t.err = stock.ErrReleased
		}
		return state
	})
	return err
}

func (s shop) Reserve(ctx context.Context, id string, lines []stock.Line) error {
	return s.move(ctx, id, []string{""}, "held", func(t *tx) {
		for _, l := range lines {
			short := &stock.Shortage{VariantID: l.VariantID}
			t.each(`SELECT units FROM on_sale WHERE id = ? AND units < ?`, []any{l.VariantID, l.Quantity}, []any{&short.Left}, func() { t.err = short })
			t.exec(`INSERT INTO holds VALUES (?, ?, ?)`, id, l.VariantID, l.Quantity)
		}
	})
}

func (s shop) Release(ctx context.Context, id string) error {
	return s.move(ctx, id, []string{"", "held"}, "released", func(*tx) {})
}

func (s shop) Commit(ctx context.Context, id string, lines []stock.Line) error {
	return s.move(ctx, id, []string{"", "held", "released"}, "sold", func(t *tx) { t.addStock(lines, -1) })
}

func (s shop) Restock(ctx context.Context, id string, lines []stock.Line) error {
	return s.move(ctx, id, []string{""}, "restocked", func(t *tx) { t.addStock(lines, +1) })
}

func (t *tx) addStock(lines []stock.Line, sign int) {
	for _, l := range lines {
		t.exec(`UPDATE variants SET stock = stock + ? WHERE id = ?`, sign*l.Quantity, l.VariantID)
	}
}

const columns = `total_cents, subtotal_cents, shipping_cents, currency, customer, email, phone, first_name, last_name,
	street, street2, city, region, postal_code, country, delivery, note, cart_id, payment_id`

// fields returns what an order has in those columns, to read or to write.
func fields(o *order.Order) []any {
	t, a := &o.Totals, &o.Address
	return []any{&t.Total, &t.Subtotal, &t.Shipping, &t.Currency, &o.Shopper, &o.Buyer.Email, &o.Buyer.Phone, &a.FirstName, &a.LastName,
		&a.Street, &a.Extended, &a.City, &a.Region, &a.PostalCode, &a.Country, &o.Delivery, &o.Note, &o.CartID, &o.PaymentID}
}

func (t *tx) orders(column, value string) (all []*order.Order) {
	row, parcel, l, r := order.Order{}, "", order.Line{}, order.Refund{}
	t.each(`SELECT `+columns+`, number, status, placed_at, coalesce(tracking_number, '') FROM orders WHERE `+column+` = ?`, []any{value},
		append(fields(&row), &row.Number, &row.Status, &row.Placed, &parcel), func() {
			if row.ID, row.Shipments = row.Number, nil; parcel != "" {
				row.Shipments = []order.Shipment{{TrackingNumber: parcel}}
			}
			all = append(all, new(row))
		})
	for _, o := range all {
		l.Price.Currency = o.Totals.Currency
		t.each(`SELECT variant_id, title, quantity, price_cents FROM order_lines WHERE order_number = ? ORDER BY position`, []any{o.Number},
			[]any{&l.VariantID, &l.Title, &l.Quantity, &l.Price.Amount}, func() { o.Lines = append(o.Lines, l) })
		t.each(`SELECT id, amount_cents FROM refunds WHERE order_number = ?`, []any{o.Number}, []any{&r.ID, &r.Amount}, func() { o.Refunds = append(o.Refunds, r) })
	}
	return all
}

func (t *tx) order(column, value string) *order.Order {
	if all := t.orders(column, value); len(all) > 0 {
		return all[0]
	}
	t.err = cmp.Or(t.err, catalog.ErrNotFound)
	return nil
}

func (s shop) OrderByNumber(ctx context.Context, number string) (*order.Order, error) {
	return transact(ctx, s, readOnly, func(t *tx) *order.Order { return t.order("number", order.NumberKey(number)) })
}

func (s shop) OrderByTracking(ctx context.Context, number string) (*order.Order, error) {
	return transact(ctx, s, readOnly, func(t *tx) *order.Order { return t.order("tracking_number", order.TrackingKey(number)) })
}

func (s shop) History(ctx context.Context, q order.Query) ([]*order.Order, error) {
	return transact(ctx, s, readOnly, func(t *tx) []*order.Order { return q.Page(t.orders("customer", q.Shopper)) })
}

func (s shop) PlaceOrder(ctx context.Context, key string, o *order.Order) (*order.Order, error) {
	return transact(ctx, s, nil, func(t *tx) *order.Order {
		if len(t.orders("checkout_key", key)) == 0 {
			t.exec(`INSERT INTO orders (`+columns+`, checkout_key) VALUES (`+strings.Repeat("?, ", len(fields(o)))+`?)`, append(fields(o), key)...)
			for i, l := range o.Lines {
				t.exec(`INSERT INTO order_lines SELECT number, ?, ?, ?, ?, ? FROM orders WHERE checkout_key = ?`, i, l.VariantID, l.Title, l.Quantity, l.Price.Amount, key)
			}
		}
		return t.order("checkout_key", key)
	})
}

func (s shop) RefundOrder(ctx context.Context, number string, r order.Refund) (*order.Order, error) {
	return transact(ctx, s, nil, func(t *tx) (o *order.Order) {
		if o = t.order("number", number); o != nil && o.AddRefund(r) {
			t.exec(`INSERT INTO refunds VALUES (?, ?, ?)`, r.ID, number, r.Amount)
			t.exec(`UPDATE orders SET status = ? WHERE number = ?`, o.Status, number)
		}
		return o
	})
}

// A tx is a transaction that keeps its first error, and then does nothing more.
type tx struct {
	*sql.Tx
	err error
}

func transact[T any](ctx context.Context, s shop, opts *sql.TxOptions, fn func(*tx) T) (result T, err error) {
	var t tx
	if t.Tx, err = s.BeginTx(ctx, opts); err != nil {
		return result, err
	}
	if result = fn(&t); t.err != nil {
		return *new(T), cmp.Or(t.err, t.Rollback())
	}
	return result, t.Commit()
}

// each scans every row of a query into dest, and calls fn after each.
func (t *tx) each(query string, args, dest []any, fn func()) {
	var rows *sql.Rows
	if t.err == nil {
		rows, t.err = t.Query(query, args...)
	}
	for ; t.err == nil && rows.Next(); fn() {
		t.err = rows.Scan(dest...)
	}
	if rows != nil {
		t.err = cmp.Or(t.err, rows.Err(), rows.Close())
	}
}

func (t *tx) exec(query string, args ...any) { t.each(query, args, nil, func() {}) }
