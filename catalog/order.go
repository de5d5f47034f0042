package catalog

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// highestDescending orders products by their highest price.
const highestDescending Sort = -1

// A listing is a collection, or the whole catalog, in one order.
type listing struct {
	collection string
	sort       Sort
}

func (l listing) holds(p *Product) bool {
	return l.collection == "" || slices.Contains(p.Collections, l.collection)
}

// compare orders slots. Ties keep the catalog's order, so pages never overlap.
func (x *Index) compare(sort Sort) func(a, b int32) int {
	return func(a, b int32) (order int) {
		switch sort {
		case TitleAscending:
			order = strings.Compare(x.slots[a].title, x.slots[b].title)
		case TitleDescending:
			order = strings.Compare(x.slots[b].title, x.slots[a].title)
		case PriceAscending:
			order = cmp.Compare(x.ranges[a].low, x.ranges[b].low)
		case PriceDescending:
			order = cmp.Compare(x.ranges[b].low, x.ranges[a].low)
		case highestDescending:
			order = cmp.Compare(x.ranges[b].high, x.ranges[a].high)
		default:
			order = sort.Compare(x.slots[a].product, x.slots[b].product)
		}
		return cmp.Or(order, int(a-b))
	}
}

// An order is a listing's slots.
type order struct {
	sorted sync.Once // or every call that came during the first sort would sort too
	slots  []int32
}

// ordered returns a listing's slots, which are sorted on first use and from
// then on kept in order by reorder. The caller holds x.mu.
func (x *Index) ordered(l listing) []int32 {
	value, ok := x.orders.Load(l)
	if !ok {
		value, _ = x.orders.LoadOrStore(l, new(order))
	}
	o := value.(*order)
	o.sorted.Do(func() {
		for i, s := range x.slots {
			if s.product != nil && l.holds(s.product) {
				o.slots = append(o.slots, int32(i))
			}
		}
		slices.SortFunc(o.slots, x.compare(l.sort))
	})
	return o.slots
}

// reorder runs edit on each sorted listing that holds slot i, at its place.
func (x *Index) reorder(i int, edit func(order []int32, at int) []int32) {
	for key, value := range x.orders.Range {
		if l, o := key.(listing), value.(*order); l.holds(x.slots[i].product) {
			at, _ := slices.BinarySearchFunc(o.slots, int32(i), x.compare(l.sort))
			o.slots = edit(o.slots, at)
		}
	}
}
