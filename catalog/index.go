package catalog

import (
	"slices"
	"sync"

	"github.com/storetools/storetools/internal/search"
)

// An Index answers queries over products that are in memory. It is for those who
// write a backend; backend/memory has one. It is safe for concurrent use.
//
// It keeps the products that it is given, which must not be modified afterwards. Each
// needs an id of its own and at least one variant.
type Index struct {
	mu      sync.RWMutex
	version int // counts changes
	slots   []slot
	ranges  []extent // by slot, and apart from it so that a scan reads little memory
	free    []int
	byID    map[string]int
	text    *search.Index
	listed  lists
	orders  sync.Map // listing → *order; see ordered
	shared
	partial bool // it has only some of a store's products

	// How often one term follows another in titles and vendors, and comes before the
	// noun of a type. The first also counts whole titles.
	pairs, typePairs map[uint64]int32
}

type slot struct {
	product *Product // nil once deleted
	title   string   // folded
	facts   *facts
}

// An extent sums up the variants of a product.
type extent struct {
	low, high                         int64 // prices
	inStock, soldOut, reduced, normal bool  // some variant is
}

// lists holds the slots under each key, in order. Each field has a map of its own, since
// those that every word is looked up in, such as brands, are small.
type lists map[string]map[string][]int32

func (l lists) add(k key, slot int32) {
	texts := l[k.field]
	if texts == nil {
		texts = map[string][]int32{}
		l[k.field] = texts
	}
	list := texts[k.text]
	if n := len(list); n == 0 || list[n-1] < slot {
		texts[k.text] = append(list, slot)
	} else if at, found := slices.BinarySearch(list, slot); !found {
		texts[k.text] = slices.Insert(list, at, slot)
	}
}

func (l lists) remove(k key, slot int32) {
	texts := l[k.field]
	list := texts[k.text]
	if at, found := slices.BinarySearch(list, slot); found && len(list) == 1 {
		delete(texts, k.text)
	} else if found {
		texts[k.text] = slices.Delete(list, at, at+1)
	}
}

// noIndex is for judging a product that is in none.
var noIndex = NewIndex(nil)

// NewIndex indexes products. Each group of synonyms holds names for one thing.
func NewIndex(products []*Product, synonyms ...[]string) *Index {
	x := &Index{
		slots: make([]slot, len(products)), ranges: make([]extent, len(products)),
		byID: make(map[string]int, len(products)), listed: lists{},
		shared: shared{map[[2]string]*shelf{}, map[Choice]*value{}, map[string]*titleTerm{}},
		pairs:  map[uint64]int32{}, typePairs: map[uint64]int32{},
	}
	var indexing sync.WaitGroup
	indexing.Go(func() {
		for i, p := range products {
			x.link(i, p)
		}
	})
	x.text = search.NewIndex(len(products), func(i int) search.Doc { return document(products[i]) }, synonyms...)
	indexing.Wait()
	return x
}

// Put adds a product, or replaces the one with its id.
func (x *Index) Put(p *Product) {
	x.mu.Lock()
	defer x.mu.Unlock()
	i, replaces := x.byID[p.ID]
	switch {
	case replaces:
		x.unlink(i)
	case len(x.free) > 0:
		i, x.free = x.free[len(x.free)-1], x.free[:len(x.free)-1]
	default:
		i, x.slots, x.ranges = len(x.slots), append(x.slots, slot{}), append(x.ranges, extent{})
	}
	x.version++
	x.link(i, p)
	x.text.Put(i, document(p))
}

// Delete removes the product with this id, if it is there.
func (x *Index) Delete(id string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if i, ok := x.byID[id]; ok {
		x.unlink(i)
		x.text.Delete(i)
		x.free = append(x.free, i)
	}
}

func (x *Index) link(i int, p *Product) {
	f := x.facts(p)
	f.index, f.slot, f.version = x, i, x.version
	x.slots[i], x.byID[p.ID] = slot{p, search.Fold(p.Title), f}, i

	low, high := p.PriceRange()
	e := extent{low: low.Amount, high: high.Amount}
	for j := range p.Variants {
		v := &p.Variants[j]
		available, reduced := v.Available(), v.ListPrice.Amount > v.Price.Amount
		e.inStock, e.soldOut, e.reduced, e.normal = e.inStock || available, e.soldOut || !available, e.reduced || reduced, e.normal || !reduced
	}
	x.ranges[i] = e

	f.keys(p, func(k key) { x.listed.add(k, int32(i)) })
	x.countPairs(f, 1)
	x.reorder(i, func(order []int32, at int) []int32 { return slices.Insert(order, at, int32(i)) })
}

func (x *Index) unlink(i int) {
	x.reorder(i, func(order []int32, at int) []int32 { return slices.Delete(order, at, at+1) })
	p, f := x.slots[i].product, x.slots[i].facts
	f.keys(p, func(k key) { x.listed.remove(k, int32(i)) })
	x.countPairs(f, -1)
	x.release(p, f)
	delete(x.byID, p.ID)
	x.slots[i], x.ranges[i] = slot{}, extent{}
}

func (x *Index) countPairs(f *facts, change int32) {
	count := func(pairs map[uint64]int32, k uint64) {
		if pairs[k] += change; pairs[k] == 0 {
			delete(pairs, k)
		}
	}
	count(x.pairs, titleKey(f.title.Terms))
	for _, terms := range [][]string{f.title.Terms, f.vendor} {
		for i := 1; i < len(terms); i++ {
			count(x.pairs, pairKey(terms[i-1], terms[i]))
		}
	}
	if typ := &f.shelf.typ; len(typ.Heads) > 0 && !typ.Several {
		for _, term := range typ.Terms {
			count(x.typePairs, pairKey(term, typ.Heads[0]))
		}
	}
}

func (x *Index) count(field, text string) int { return len(x.listed[field][text]) }

// factsOf returns the facts of a product, which may be a copy of one in the index with
// other prices and stock, or not in it at all.
func (x *Index) factsOf(p *Product) *facts {
	if i, ok := x.byID[p.ID]; ok {
		if have := x.slots[i].product; have == p || have.Title == p.Title && len(have.Variants) == len(p.Variants) {
			return x.slots[i].facts
		}
	}
	return shared{}.facts(p)
}
