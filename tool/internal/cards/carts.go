package cards

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// A shopper's latest carts are remembered for a day, at this many shops.
const (
	cartsKept = 24 * time.Hour
	mostShops = 20
)

type latestCart struct {
	Shop string `json:"shop"`
	ID   string `json:"id"`
}

// followCarts returns the option, if any, that a tool needs for Add to use the cart
// that a signed-in shopper already has. The shopper set knows a cart only by its
// id, and each result gets a view of its own, which has seen no earlier one.
func followCarts(set Set, name string, stores toolset.Stores) tool.Option {
	type args struct {
		Shop string `json:"shop"`
	}
	// The call itself has succeeded, so a failure here only costs a second cart.
	withRecords := func(ctx context.Context, fn func(db record.DB, key string) error) error {
		store, err := stores(ctx)
		if caller := tool.CallerFrom(ctx); err == nil && caller.SignedIn() && store.Records != nil {
			if err := fn(store.Records, record.Key("latest-carts", store.Shop.ID, caller.ID)); err != nil {
				store.Log().WarnContext(ctx, "cards: following a shopper's cart failed", "error", err)
			}
		}
		return err
	}
	switch {
	case set == Storefront:
	case name == "get_product":
		return tool.Before(func(ctx context.Context, _ struct{}) error {
			return withRecords(ctx, func(db record.DB, key string) error {
				carts, found, err := record.Load[[]latestCart](ctx, db, key)
				if found {
					tool.SetMeta(ctx, "storetools/carts", carts)
				}
				return err
			})
		})
	case name == "create_cart" || name == "update_cart":
		return tool.After(func(ctx context.Context, a args, cart *struct {
			ID string `json:"id,omitempty"`
		}) error {
			latest := latestCart{strings.ToLower(strings.Trim(strings.TrimPrefix(a.Shop, "https://"), " /")), cart.ID}
			return withRecords(ctx, func(db record.DB, key string) error {
				return db.Update(ctx, func(tx record.Tx) error {
					return record.Change(ctx, tx, key, cartsKept, func(carts *[]latestCart) error {
						others := slices.DeleteFunc(*carts, func(c latestCart) bool { return c.Shop == latest.Shop })
						*carts = toolset.First(slices.Insert(others, 0, latest), mostShops)
						return nil
					})
				})
			})
		})
	}
	return nil
}
