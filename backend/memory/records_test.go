package memory

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/cart/record"
)

func TestExpiredRecordsAreFreed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := NewRecords().(*records)
		for i := range 5000 {
			if err := db.Update(t.Context(), func(tx record.Tx) error { return record.Save(tx, fmt.Sprint(i), i, 100*time.Second) }); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Second)
		}
		held := func() int {
			db.mu.RLock()
			defer db.mu.RUnlock()
			return max(len(db.byKey), db.keys.Len(), db.byExpiry.Len())
		}
		if n := held(); n < 99 || n > 101 {
			t.Errorf("%d records are held, want about 100", n)
		}
		time.Sleep(2 * time.Minute)
		if n := held(); n != 0 {
			t.Errorf("%d records are held by an idle database, want none", n)
		}
	})
}
