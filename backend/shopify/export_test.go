package shopify

import (
	"github.com/storetools/storetools"
	"github.com/storetools/storetools/internal/keylock"
)

// AsReplica makes a store share no lock with the others, as if it were in another process.
func AsReplica(store *storetools.Store) { store.Carts.(*shop).changing = new(keylock.Locks) }
