package shopify

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

// maxRecent is how many orders are looked through for a tracking number.
const maxRecent = 1000

var (
	errNoOrder = catalog.NotFoundf("There is no such order.")

	errNotRecent = catalog.Errorf(catalog.CodeTooBroad,
		"None of the store's 1,000 most recently updated orders has that tracking number, and Shopify cannot look further. Look the order up by its number.")
)

var errNoContact = catalog.Errorf(codeDenied,
	"Shopify withholds the buyer's e-mail address and phone number, so nobody can prove that an order is theirs. The app needs %s. A tracking number still finds an order.", customerData)

// OrderByNumber takes an order's name, its number without the shop's prefix and
// suffix, or the confirmation number of the thank-you page.
func (a *admin) OrderByNumber(ctx context.Context, number string) (*order.Order, error) {
	o, err := a.find(ctx, number)
	if err == nil && o.Buyer.Email+o.Buyer.Phone+o.Address.Phone == "" && a.api.denies("email") {
		return nil, errNoContact // or the buyer would be told that their details are wrong
	}
	return o, err
}

// A nameFormat is what a shop puts around an order's number.
type nameFormat struct {
	Prefix string `json:"orderNumberFormatPrefix"`
	Suffix string `json:"orderNumberFormatSuffix"`
}

// query returns the search for the names and the confirmation number that key may be.
func (f *nameFormat) query(key string) string {
	names := []string{"#" + key, key}
	if f != nil {
		number := strings.TrimSuffix(strings.TrimPrefix(bare(key), bare(f.Prefix)), bare(f.Suffix))
		if name := f.Prefix + number + f.Suffix; number != "" && order.NumberKey(name) != key {
			names = append(names, name)
		}
	}
	query := "confirmation_number:" + quote(key)
	for _, name := range names {
		query += " OR name:" + quote(name)
	}
	return query
}

// bare leaves out the punctuation that people drop from an order's name.
func bare(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, name)
}

func (a *admin) find(ctx context.Context, number string) (*order.Order, error) {
	key := order.NumberKey(number)
	if bare(key) == "" || len(key) > 100 || strings.ContainsAny(key, `"\*`) {
		return nil, errNoOrder
	}
	// Each answer gives the shop's format, so only the first search can need a second.
	query := a.format.Load().query(key)
	for range 2 {
		var data struct {
			Orders connection[wireOrder]
			Shop   struct {
				nameFormat
				IANATimezone string
			}
		}
		if err := a.api.do(ctx, "Orders", vars{"query": query}, &data); err != nil {
			return nil, err
		}
		a.format.Store(&data.Shop.nameFormat)
		if w := bestMatch(data.Orders.Nodes, key); w != nil {
			o := w.order()
			if zone, err := time.LoadLocation(data.Shop.IANATimezone); err == nil {
				o.Placed = o.Placed.In(zone)
			}
			return o, nil
		}
		if query == data.Shop.query(key) {
			break
		}
		query = data.Shop.query(key)
	}
	return nil, errNoOrder
}

// bestMatch picks from what Shopify found, which includes names that are only alike.
func bestMatch(found []wireOrder, key string) *wireOrder {
	for _, is := range []func(wireOrder) bool{
		func(w wireOrder) bool { return order.NumberKey(w.Name) == key },
		func(w wireOrder) bool { return strings.EqualFold(w.ConfirmationNumber, key) },
		func(w wireOrder) bool { return strconv.Itoa(w.Number) == key },
		func(w wireOrder) bool { return order.SameNumber(key, w.Name) },
	} {
		if i := slices.IndexFunc(found, is); i >= 0 {
			return &found[i]
		}
	}
	return nil
}

// OrderByTracking looks through recent orders, as the API has no filter for it.
func (a *admin) OrderByTracking(ctx context.Context, trackingNumber string) (*order.Order, error) {
	key := order.TrackingKey(trackingNumber)
	if key == "" {
		return nil, errNoOrder
	}
	for after, seen := "", 0; seen < maxRecent; seen += maxPage {
		// Only the numbers are kept, so that guesses do not use up the rate limit.
		recent, err := cached(ctx, a.cache, "parcels "+after, briefly, func(ctx context.Context) (parcels, error) {
			return a.recentParcels(ctx, after)
		})
		if err != nil {
			return nil, err
		}
		if name, ok := recent.orders[key]; ok {
			return a.find(ctx, name)
		}
		if after = recent.next; after == "" {
			return nil, errNoOrder
		}
	}
	return nil, errNotRecent
}

type parcels struct {
	orders map[string]string // order names by tracking key
	next   string
}

func (a *admin) recentParcels(ctx context.Context, after string) (parcels, error) {
	var data struct{ Orders connection[wireOrder] }
	if err := a.api.do(ctx, "RecentParcels", vars{"after": optional(after)}, &data); err != nil {
		return parcels{}, err
	}
	p := parcels{map[string]string{}, data.Orders.next()}
	for _, w := range slices.Backward(data.Orders.Nodes) { // carriers reuse numbers, so the latest wins
		for _, s := range w.shipments() {
			p.orders[order.TrackingKey(s.TrackingNumber)] = w.Name
		}
	}
	return p, nil
}
