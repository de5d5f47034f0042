package quota_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/quota"
	"github.com/storetools/storetools/internal/testutil"
)

const limit = 1 << 20

var hat = cart.Add(cart.Entry{VariantID: "21", Quantity: 1})

func guest(n int) context.Context {
	return storetools.WithVisitor(context.Background(), "", fmt.Sprintf("[2001:db8:%x::1]:443", n))
}

func stored(t *testing.T, db record.DB) (bytes int) {
	for _, r := range testutil.Must(db.List(t.Context(), record.Range{}))(t) {
		bytes += len(r.Key) + len(r.Value)
	}
	return bytes
}

func TestAFloodOfCartsIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		carts, db := guestCarts(t)
		first := testutil.Must(carts.Edit(guest(0), "", hat))(t)

		var err error
		for n := 1; err == nil && n < 5000; n++ {
			_, err = carts.Edit(guest(n), "", hat.WithNote(strings.Repeat("<", 3000)))
		}
		testutil.Equal(t, "the refusal", catalog.CodeFull, catalog.CodeOf(err))
		if bytes := stored(t, db); bytes < limit*8/10 || bytes > limit*11/10 {
			t.Errorf("guests stored %d bytes under a limit of %d", bytes, limit)
		}

		testutil.Equal(t, "a cart that was there", 2, testutil.Must(carts.Edit(guest(0), first.ID, hat))(t).Count())
		testutil.Check(t, quota.Admit(guest(0), db, quota.Continue))
		testutil.Must(carts.Edit(storetools.WithVisitor(t.Context(), "ada", ""), "", hat))(t)

		time.Sleep(cart.IdleLimit + 25*time.Hour)
		testutil.Must(carts.Edit(guest(1), "", hat))(t)
	})
}

func TestContinuingIsBounded(t *testing.T) {
	db := quota.Meter(memory.NewRecords(), "acme", limit)
	written := 0
	flood := func(ctx context.Context) {
		for ; quota.Admit(ctx, db, quota.Continue) == nil; written++ {
			testutil.Check(t, db.Update(ctx, func(tx record.Tx) error {
				return record.Save(tx, fmt.Sprint(written), strings.Repeat("x", 2000), time.Hour)
			}))
		}
	}
	flood(guest(0))
	testutil.Equal(t, "another guest, after one has flooded", nil, quota.Admit(guest(1), db, quota.Continue))
	for n := range 50 {
		flood(guest(n))
	}
	if bytes := stored(t, db); bytes > limit*22/10 {
		t.Errorf("guests stored %d bytes under a limit of %d", bytes, limit)
	}
}

func guestCarts(t *testing.T) (*cart.Service, record.DB) {
	store := testutil.Must(memory.New(backendtest.Data()))(t)
	db := quota.Meter(store.Records, store.Shop.ID, limit)
	return &cart.Service{Products: store.Products, Carts: cart.NewBackend(db, &store.Shop, store.Products)}, db
}

// fill adds carts until guests can start no more, and returns their ids.
func fill(t *testing.T, carts *cart.Service, note string) (ids []string) {
	for {
		c, err := carts.Edit(guest(len(ids)), "", hat.WithNote(note))
		if err != nil {
			testutil.Equal(t, "the refusal", catalog.CodeFull, catalog.CodeOf(err))
			return ids
		}
		ids = append(ids, c.ID)
	}
}

func TestCartsThatAreKeptAliveStillCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		carts, db := guestCarts(t)
		var ids []string
		for range 6 {
			for _, id := range ids {
				testutil.Must(carts.Cart(guest(0), id))(t)
			}
			ids = append(ids, fill(t, carts, strings.Repeat("x", 3000))...)
			if bytes := stored(t, db); bytes < limit*8/10 || bytes > limit*11/10 {
				t.Fatalf("guests stored %d bytes under a limit of %d", bytes, limit)
			}
			time.Sleep(cart.IdleLimit * 2 / 3)
		}
	})
}

func TestCartsCannotSwellPastTheLimit(t *testing.T) {
	carts, db := guestCarts(t)
	for n, id := range fill(t, carts, "") {
		if _, err := carts.Edit(guest(n), id, hat.WithNote(strings.Repeat("語", 5000))); err != nil {
			testutil.Equal(t, "the refusal", catalog.CodeFull, catalog.CodeOf(err))
		}
	}
	if bytes := stored(t, db); bytes > limit*22/10 {
		t.Errorf("guests stored %d bytes under a limit of %d", bytes, limit)
	}
}
