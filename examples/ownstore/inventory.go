package main

import (
	"context"

	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/examples/internal/sqlite"
)

// inventory is a [stock.Inventory]. Each id's state makes its calls safe to repeat.
type inventory struct{ db sqlite.DB }

func (s inventory) Reserve(ctx context.Context, id string, lines []stock.Line) error {
	return sqlite.Update(ctx, s.db, func(tx *sqlite.Tx) error {
		if was := state(tx, id); was == "released" {
			return stock.ErrReleased
		} else if was != "" {
			return nil
		}
		for _, l := range lines {
			var left int
			if tx.Get(&left, `SELECT units FROM on_sale WHERE id = ?`, l.VariantID) && left < l.Quantity {
				return &stock.Shortage{VariantID: l.VariantID, Left: left}
			}
			tx.Exec(`INSERT INTO holds VALUES (?, ?, ?)`, id, l.VariantID, l.Quantity)
		}
		tx.Exec(`INSERT INTO movements VALUES (?, 'held')`, id)
		return nil
	})
}

func (s inventory) Release(ctx context.Context, id string) error {
	return s.finish(ctx, id, "released", nil, 0)
}

func (s inventory) Commit(ctx context.Context, id string, lines []stock.Line) error {
	return s.finish(ctx, id, "done", lines, -1)
}

func (s inventory) Restock(ctx context.Context, id string, lines []stock.Line) error {
	return s.finish(ctx, id, "done", lines, +1)
}

// finish ends an id's hold, and adds the lines to the stock or takes them off.
func (s inventory) finish(ctx context.Context, id, newState string, lines []stock.Line, sign int) error {
	return sqlite.Update(ctx, s.db, func(tx *sqlite.Tx) error {
		if state(tx, id) == "done" {
			return nil
		}
		for _, l := range lines {
			tx.Exec(`UPDATE variants SET stock = stock + ? WHERE id = ?`, sign*l.Quantity, l.VariantID)
		}
		tx.Exec(`DELETE FROM holds WHERE id = ?`, id)
		tx.Exec(`REPLACE INTO movements VALUES (?, ?)`, id, newState)
		return nil
	})
}

func state(tx *sqlite.Tx, id string) (s string) {
	tx.Get(&s, `SELECT state FROM movements WHERE id = ?`, id)
	return s
}
