// Command custombackend serves the storefront tools, over stdio, from an app's own
// database. It implements one interface, and storetools adds the carts.
// For a shop that also has its own stock and orders, see examples/ownstore.
//
//	go run ./examples/custombackend
package main

import (
	"context"
	"database/sql"
	"log"

	_ "modernc.org/sqlite"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/storefront"
	"github.com/storetools/storetools/transport"
)

const schema = `CREATE TABLE products (id TEXT PRIMARY KEY, handle TEXT UNIQUE, words TEXT, product TEXT);`

const sample = `INSERT INTO products VALUES ('1', 'wool-hat', 'wool hat', '{"ID": "1", "Handle": "wool-hat",
	"Title": "Wool Hat", "Variants": [{"ID": "11", "Price": {"amount": 2400, "currency": "USD"}}]}');`

func newStore(db *sql.DB) *storetools.Store {
	store := &storetools.Store{Shop: catalog.Shop{ID: "acme", URL: "https://acme.example"}, Products: products{db}}
	store.Keep(memory.NewRecords()) // or backend/sqlstore, to make carts last
	return store
}

func main() {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		log.Fatal(err)
	}
	db.SetMaxOpenConns(1) // each connection would have a database of its own
	if _, err := db.Exec(schema + sample); err != nil {
		log.Fatal(err)
	}
	tools, err := tool.NewRegistry(storefront.Tools(newStore(db), nil)...)
	if err != nil {
		log.Fatal(err)
	}
	if err := transport.ServeStdio(context.Background(), tools, nil); err != nil {
		log.Fatal(err)
	}
}
