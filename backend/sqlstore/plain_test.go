package sqlstore_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/storetools/storetools/internal/testutil"
)

// BenchmarkPlainCartWrites makes the change of BenchmarkCartWrites as an app would
// by hand, on plain PostgreSQL tables: it finds or makes the shopper's cart and
// renews it, adds a unit to a line if it is in stock, and reads the lines back.
func BenchmarkPlainCartWrites(b *testing.B) {
	for _, writers := range []int{1, 16} {
		b.Run(fmt.Sprint("writers=", writers), func(b *testing.B) {
			at := newPostgres(b)
			pool, ctx := at.pool(b), b.Context()
			pool.SetMaxIdleConns(16)
			named := strings.NewReplacer("@", at.Prefix).Replace
			testutil.Must(pool.Exec(named(`CREATE TABLE @carts (id TEXT PRIMARY KEY, shopper TEXT NOT NULL UNIQUE, used TIMESTAMPTZ NOT NULL);
				CREATE TABLE @lines (cart TEXT REFERENCES @carts, variant TEXT, quantity INT NOT NULL, PRIMARY KEY (cart, variant));
				CREATE TABLE @stock (variant TEXT PRIMARY KEY, units INT NOT NULL);
				INSERT INTO @stock VALUES ('hat', 1000000)`)))(b)
			b.Cleanup(func() { testutil.Must(pool.Exec(named(`DROP TABLE @lines, @carts, @stock`)))(b) })
			touch := named(`INSERT INTO @carts VALUES ($1, $2, now()) ON CONFLICT (shopper) DO UPDATE SET used = now() RETURNING id`)
			add := named(`INSERT INTO @lines AS l SELECT $1, variant, 1 FROM @stock WHERE variant = $2 AND units > 0
				ON CONFLICT (cart, variant) DO UPDATE SET quantity = LEAST(l.quantity + 1, (SELECT units FROM @stock WHERE variant = $2))`)
			list := named(`SELECT variant, quantity FROM @lines WHERE cart = $1`)

			shareWrites(b, writers, func(writer, n int) error {
				tx, err := pool.BeginTx(ctx, nil)
				if err != nil {
					return err
				}
				defer func() { _ = tx.Rollback() }()
				var id, variant string
				var quantity int
				if err := tx.QueryRowContext(ctx, touch, rand.Text(), fmt.Sprint(writer, "-", n/100)).Scan(&id); err != nil {
					return err
				}
				if _, err := tx.ExecContext(ctx, add, id, "hat"); err != nil {
					return err
				}
				if err := tx.QueryRowContext(ctx, list, id).Scan(&variant, &quantity); err != nil { // the cart has one line
					return err
				}
				return tx.Commit()
			})
		})
	}
}
