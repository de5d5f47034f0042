package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/catalog"
)

type checker struct {
	opts                shopify.Options
	handle, order, cart string

	store   *storetools.Store
	product *catalog.Product // found by the first check, for the others
}

var checks = []struct {
	name string
	run  func(*checker, context.Context) (found string, err error)
}{
	{"product", (*checker).findProduct},
	{"token", (*checker).token},
	{"prices", (*checker).prices},
	{"paging", (*checker).paging},
	{"search", (*checker).search},
	{"filters", (*checker).filters},
	{"collections", (*checker).collections},
	{"recommendations", (*checker).recommendations},
	{"documents", (*checker).documents},
	{"stock", (*checker).stock},
	{"plans", (*checker).plans},
	{"metafields", (*checker).metafields},
	{"carts", (*checker).carts},
	{"profile", (*checker).profile},
	{"discounts", (*checker).discounts},
	{"orders", (*checker).orders},
}

const needsAdmin advice = "Not tried. Set SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET to use the Admin API."

func (c *checker) findProduct(ctx context.Context) (_ string, err error) {
	if c.handle == "" {
		page, err := c.store.Products.ListProducts(ctx, catalog.Query{Limit: 1, Brief: true})
		if err != nil {
			return "", err
		}
		if len(page.Products) == 0 {
			return "", errors.New("no product is on sale: publish some to the Online Store or, with a token, to that token's storefront")
		}
		c.handle = page.Products[0].Handle
	}
	if c.product, err = c.store.Products.Product(ctx, c.handle); err != nil {
		return "", err
	}
	return fmt.Sprintf("%q, variants: %d, at %s", c.product.Title, len(c.product.Variants), c.store.Shop.ProductURL(c.product)), nil
}

func (c *checker) token(context.Context) (string, error) {
	switch {
	case c.opts.PrivateToken != "":
		return "Private. It sees only the products that are published to its storefront.", nil
	case c.opts.PublicToken != "":
		return "", advice("Public. A server should set SHOPIFY_PRIVATE_TOKEN, so that its shoppers are not taken for one bot.")
	}
	return "", advice("None, which has the strictest rate limit, and no stock counts or metafields. Set SHOPIFY_PRIVATE_TOKEN.")
}

func (c *checker) prices(ctx context.Context) (string, error) {
	v := c.product.DefaultVariant()
	currency, err := c.store.Products.Currency(ctx)
	if err != nil {
		return "", err
	}
	items, err := c.store.Products.Items(ctx, []string{v.ID})
	if got := items[v.ID].Variant.Price; err == nil && (got != v.Price || got.Currency != currency) {
		err = fmt.Errorf("the product says %s, its variant %s, and the shop's currency is %s", v.Price, got, currency)
	}
	return "In " + currency + ".", err
}

func (c *checker) paging(ctx context.Context) (string, error) {
	cards, err := c.store.Products.ListProducts(ctx, catalog.Query{Sort: catalog.Oldest, Limit: 250, Brief: true})
	if err != nil {
		return "", err
	}
	last := max(0, len(cards.Products)-1)
	whole, err := c.store.Products.ListProducts(ctx, catalog.Query{Sort: catalog.Oldest, Offset: last, Limit: 90})
	if err == nil && (len(cards.Products) == 0 || len(whole.Products) == 0 || whole.Products[0].ID != cards.Products[last].ID) {
		err = errors.New("a page that starts at an offset does not agree with the list")
	}
	return "The largest pages are within Shopify's cost limit.", err
}

func (c *checker) search(ctx context.Context) (string, error) {
	found, err := c.store.Search.Search(ctx, c.product.Title, 10)
	if err != nil {
		return "", err
	}
	if len(found.Products) == 0 {
		return "", errors.New("the product is not found by its title: see whether it is hidden from search")
	}
	return fmt.Sprintf("Products found by the title: %d.", len(found.Products)), nil
}

func (c *checker) filters(ctx context.Context) (string, error) {
	v := c.product.DefaultVariant()
	queries := map[string]catalog.Query{
		"title": {Text: c.product.Title, Sort: catalog.Newest},
		"price": {Filter: catalog.Filter{MinPrice: &v.Price.Amount, MaxPrice: &v.Price.Amount}},
	}
	if v.SKU != "" {
		queries["SKU"] = catalog.Query{Filter: catalog.Filter{SKU: v.SKU}}
	}
	if len(c.product.Collections) > 0 {
		queries["collection"] = catalog.Query{Collection: c.product.Collections[0], Sort: catalog.Newest}
	}
	names := slices.Sorted(maps.Keys(queries))
	for _, name := range names {
		q := queries[name]
		q.Limit = 1
		if page, err := c.store.Products.ListProducts(ctx, q); err != nil {
			return "", err
		} else if len(page.Products) == 0 {
			return "", fmt.Errorf("nothing is listed by the product's %s", name)
		}
	}
	return "By " + strings.Join(names, ", ") + ".", nil
}

func (c *checker) collections(ctx context.Context) (string, error) {
	all, err := c.store.Collections.Collections(ctx)
	return fmt.Sprintf("Found: %d.", len(all)), err
}

func (c *checker) recommendations(ctx context.Context) (string, error) {
	similar, err := c.store.Recommender.Recommend(ctx, c.product.ID, catalog.Similar)
	return fmt.Sprintf("Similar products: %d.", len(similar)), err
}

func (c *checker) documents(ctx context.Context) (string, error) {
	library, err := c.store.Knowledge.Library(ctx)
	if err != nil {
		return "", err
	}
	if len(library.Documents()) == 0 {
		return "", advice("None, so no question can be answered. Write the shop's policies in its settings.")
	}
	return fmt.Sprintf("Policies, pages and articles: %d.", len(library.Documents())), nil
}

func (c *checker) stock(context.Context) (string, error) {
	if v := c.product.DefaultVariant(); v.Stock != nil {
		return fmt.Sprintf("Units of the default variant: %d.", *v.Stock), nil
	}
	return "", advice("No count. That needs a token with unauthenticated_read_product_inventory, and a variant that is tracked.")
}

func (c *checker) plans(context.Context) (string, error) {
	n := len(c.product.DefaultVariant().Plans)
	if n == 0 && c.product.PlanRequired {
		return "", errors.New("the product needs a plan, and none can be read: add the scope unauthenticated_read_selling_plans")
	}
	return fmt.Sprintf("Selling plans of the default variant: %d.", n), nil
}

func (c *checker) metafields(context.Context) (string, error) {
	has := map[string]bool{c.opts.SizeGuideMetafield: c.product.SizeChart != nil, c.opts.FAQMetafield: len(c.product.FAQs) > 0}
	delete(has, "")
	for name := range c.opts.Fields {
		has[name] = c.product.Fields[name] != nil
	}
	if len(has) == 0 {
		return "", advice("Not tried. Name some with -field, -size-guide or -faq.")
	}
	names := slices.Sorted(maps.Keys(has))
	if missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return has[name] }); len(missing) > 0 {
		return "", advice("Nothing usable in " + strings.Join(missing, ", ") + ". Turn on storefront access in the definition, or pick another product with -product.")
	}
	return "Read " + strings.Join(names, ", ") + ".", nil
}

func (c *checker) carts(ctx context.Context) (string, error) {
	if c.cart == "" {
		if _, err := c.store.Carts.Cart(ctx, "missing?key=missing"); !errors.Is(err, catalog.ErrNotFound) {
			return "", errors.Join(errors.New("an unknown cart is not reported as such"), err)
		}
		return "They can be read. Writing is not tried; with a token it needs unauthenticated_write_checkouts.", nil
	}
	found, err := c.store.Carts.Cart(ctx, c.cart)
	if err != nil {
		return "", err
	}
	if !strings.Contains(found.ID, "?key=") {
		return "", advice("The cart can be read but not changed, as it was given without its key. Copy the whole cookie.")
	}
	return fmt.Sprintf("Units: %d, for %s.", found.Count(), found.Total), nil
}

func (c *checker) profile(ctx context.Context) (string, error) {
	_, err := c.store.Profile.Profile(ctx)
	if errors.Is(err, catalog.ErrNotFound) {
		err = advice("The shop publishes no UCP profile, or is behind a password.")
	}
	return "The shop publishes a UCP profile.", err
}

func (c *checker) discounts(ctx context.Context) (string, error) {
	if c.store.Discounts == nil {
		return "", needsAdmin
	}
	offers, err := c.store.Discounts.Discounts(ctx, []string{"shopifycheck"})
	return fmt.Sprintf("Offered to everyone: %d. Tag a discount \"public\" to add it.", len(offers)), err
}

func (c *checker) orders(ctx context.Context) (string, error) {
	if c.store.Orders == nil {
		return "", needsAdmin
	}
	number := c.order
	if number == "" {
		number = "1001"
	}
	o, err := c.store.Orders.OrderByNumber(ctx, number)
	switch {
	case errors.Is(err, catalog.ErrNotFound) && c.order == "":
		return "", advice("They can be searched. Name a recent one with -order, to see whether its customer's details are denied.")
	case errors.Is(err, catalog.ErrNotFound):
		return "", errors.New("no such order: one that is older than 60 days needs the scope read_all_orders")
	case err != nil:
		return "", err
	}
	return fmt.Sprintf("Order %s is %s.", o.Number, o.Status), nil
}
