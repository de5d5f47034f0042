package main

import (
	"context"
	"encoding/json"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/examples/internal/sqlite"
)

// products loads the shop's catalog, priced in a currency.
type products struct{ db sqlite.DB }

func (s products) all(ctx context.Context, currency string) ([]*catalog.Product, error) {
	return s.load(ctx, `currency = ?`, currency)
}

func (s products) byID(ctx context.Context, currency string, ids []string) ([]*catalog.Product, error) {
	list, _ := json.Marshal(ids) // strings always encode
	return s.load(ctx, `currency = ? AND product_id IN (SELECT value FROM json_each(?))`, currency, string(list))
}

func (s products) load(ctx context.Context, where string, args ...any) ([]*catalog.Product, error) {
	return sqlite.Read(ctx, s.db, func(tx *sqlite.Tx) (all []*catalog.Product, _ error) {
		for scan := range tx.Query(`SELECT * FROM offers WHERE `+where+` ORDER BY product_id, variant_id`, args...) {
			p, v, material, size := &catalog.Product{}, catalog.Variant{}, "", ""
			scan(&p.ID, &p.Title, &p.Type, &p.Description, &material, &v.ID, &size, &v.Price.Amount, &v.Price.Currency, &v.Stock)
			p.Handle, p.Fields = p.ID, map[string]any{"material": material}
			if size != "" {
				v.Choices = []catalog.Choice{{Name: "Size", Value: size}}
			}
			if len(all) == 0 || all[len(all)-1].ID != p.ID {
				all = append(all, p)
			}
			p = all[len(all)-1]
			p.Variants = append(p.Variants, v)
		}
		return all, nil
	})
}
