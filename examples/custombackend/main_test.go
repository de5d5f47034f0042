package main

import (
	"database/sql"
	"encoding/json"
	"strings"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool/storefront"
	"github.com/storetools/storetools/tool/tooltest"
)

func open(t *testing.T, setup string) *sql.DB {
	db := testutil.Must(sql.Open("sqlite", ":memory:"))(t)
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(setup); err != nil {
		t.Fatal(err)
	}
	return db
}

func TestBackend(t *testing.T) {
	backendtest.Run(t, func(t *testing.T, data memory.Data) *storetools.Store {
		db := open(t, schema)
		for _, p := range data.Products {
			row, err := json.Marshal(p)
			if err == nil {
				_, err = db.Exec(`INSERT INTO products VALUES (?, ?, ?, ?)`, p.ID, p.Handle, strings.ToLower(p.Title), string(row))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		return newStore(db)
	})
}

func TestSample(t *testing.T) {
	tools := tooltest.Registry(t, storefront.Tools(newStore(open(t, schema+sample)), nil)...)
	got := tooltest.Call[string](t, tools, "create_cart", `{"cart":{"line_items":[{"item":{"id":"11"},"quantity":2}]}}`)
	if !strings.Contains(got, "$48.00") {
		t.Errorf("got %s, want a total of $48.00", got)
	}
}
