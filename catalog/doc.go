// Package catalog describes what a store sells and knows: money, products,
// collections, discounts, size guides and documents.
//
//	p, err := store.Catalog().Product(ctx, "trail-jacket")
//	if err != nil {
//		return err
//	}
//	variants, err := p.Select([]catalog.Choice{{Name: "color", Value: "purple"}})
//	if err != nil {
//		return err // names the options that the product does have
//	}
//	fmt.Println(variants[0].Title, variants[0].Price)
//
// [Search] answers a shopper's sentence from any backend, [Find] takes any name or link
// of a product, and [Related] finds others like it.
//
// Its interfaces are what a backend implements. What they return is shared
// between callers, and must not be modified.
package catalog
