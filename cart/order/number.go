package order

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// maxAlike is how many orders with the same digits a lookup considers.
const maxAlike = 50

// NumberKey returns the form of an order number that a [Book] keeps unique:
// "#ab12" is "AB12".
func NumberKey(number string) string {
	return strings.ToUpper(strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(number), "#")))
}

// TrackingKey returns what all spellings of a tracking number share. It drops
// the spaces and hyphens that labels print for legibility.
func TrackingKey(number string) string {
	return strings.ToUpper(strings.ReplaceAll(strings.Join(strings.Fields(number), ""), "-", ""))
}

// SameNumber reports whether what someone typed can mean an order's number. Case,
// punctuation and leading zeros do not matter, and the letters may be left out
// altogether. So "en1042" and "1042" both mean "EN-1042", and "42" means "000042".
func SameNumber(typed, number string) bool { return spell(typed).means(spell(number)) }

// A spelling is the letters and the digits of a number.
type spelling struct{ letters, digits string }

var (
	notLetters = regexp.MustCompile(`\PL+`)
	notDigits  = regexp.MustCompile(`\D+`)
)

func spell(number string) spelling {
	number = strings.ToUpper(norm.NFKC.String(number))
	return spelling{notLetters.ReplaceAllString(number, ""), strings.TrimLeft(notDigits.ReplaceAllString(number, ""), "0")}
}

func (typed spelling) means(number spelling) bool {
	return typed != spelling{} && typed.digits == number.digits && (typed.letters == "" || typed.letters == number.letters)
}

// indexPart is what a number shares with every spelling that means it.
func (typed spelling) indexPart() string { return cmp.Or(typed.digits, typed.letters) }

// OrderByNumber implements [Finder]. If no order has exactly this number, it
// returns the one order that the number can mean; see [SameNumber].
func (b *Book) OrderByNumber(ctx context.Context, number string) (*Order, error) {
	o, err := b.exactly(ctx, b.db, number)
	if !errors.Is(err, catalog.ErrNotFound) {
		return o, err
	}
	alike, err := b.alike(ctx, number)
	if len(alike) != 1 {
		return nil, cmp.Or(err, errNoOrder)
	}
	return alike[0], nil
}

func (b *Book) exactly(ctx context.Context, g record.Getter, number string) (*Order, error) {
	return b.follow(ctx, g, b.key("order-number", NumberKey(number)))
}

// alike returns the orders that a typed number can mean, the exact one first.
func (b *Book) alike(ctx context.Context, number string) ([]*Order, error) {
	if err := b.Reindex(ctx); err != nil {
		return nil, err
	}
	typed := spell(number)
	index, err := b.db.List(ctx, record.Range{Prefix: record.Prefix("order-digits", b.shop.ID, typed.indexPart()), Limit: maxAlike})
	if err != nil {
		return nil, err
	}
	others, err := b.loadIndexed(ctx, index)
	if err != nil {
		return nil, err
	}
	var orders []*Order
	for _, key := range slices.Compact([]string{NumberKey(number), typed.digits}) { // plain numbers are not in that index
		if o, err := b.exactly(ctx, b.db, key); err == nil {
			orders = append(orders, o)
		} else if !errors.Is(err, catalog.ErrNotFound) {
			return nil, err
		}
	}
	for _, o := range others {
		if !slices.ContainsFunc(orders, func(have *Order) bool { return have.ID == o.ID }) {
			orders = append(orders, o)
		}
	}
	return slices.DeleteFunc(orders, func(o *Order) bool {
		return NumberKey(o.Number) != NumberKey(number) && !typed.means(spell(o.Number))
	}), nil
}
