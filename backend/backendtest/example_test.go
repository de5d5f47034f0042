package backendtest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
)

// The sample store also serves an app's own tests.
func ExampleData() {
	ctx := context.Background()
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	p, err := store.Catalog().Product(ctx, "wool-hat")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Title, p.Variants[0].Price)
	// Output: Wool Hat $24.00
}
