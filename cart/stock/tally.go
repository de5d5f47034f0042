package stock

import (
	"slices"
	"time"

	"github.com/storetools/storetools/catalog"
)

// recentSales is how many sales a tally remembers the time of.
const recentSales = 16

// A shelf is the record of one product: its tallies, by [tallyKey].
type shelf map[string]tally

// tallyKey is a variant's id, or empty for the count that variants share.
func tallyKey(variantID string, shared bool) string {
	if shared {
		return ""
	}
	return variantID
}

// A tally is the stock of one variant. The units on hand are Listed − Sold, and
// include the held ones.
type tally struct {
	Listed int `json:"counted"` // the catalog's last undated quantity
	Sold   int `json:"sold"`    // what sales and later counts have taken off Listed
	Held   int `json:"held,omitempty"`

	ListedAt time.Time `json:"listedAt,omitzero"`  // when the catalog gave Listed
	Former   int       `json:"former,omitempty"`   // the quantity that would mean a rollback
	Unlisted bool      `json:"unlisted,omitempty"` // the catalog has given no undated quantity yet
	Dated    count     `json:"dated,omitzero"`     // its last quantity with a Counted time
	At       time.Time `json:"at,omitzero"`        // when the count in force was made
	Sales    []count   `json:"sales,omitempty"`    // the latest sales since then
}

// A count is a number of units at a time.
type count struct {
	N  int       `json:"n"`
	At time.Time `json:"at"`
}

// A reading is what the catalog says of a variant's stock.
type reading struct {
	count             // At is when the catalog's source said so
	counted time.Time // see [catalog.Variant.Counted]
	copied  bool      // the catalog is a copy, which may be an old one
	recount *catalog.Recount
}

// asLoaded returns what a copy said before the variant was counted again, if it was.
func (r reading) asLoaded() (_ reading, ok bool) {
	if r.recount == nil || r.recount.Loaded == nil {
		return reading{}, false
	}
	return reading{count: count{*r.recount.Loaded, r.At}, copied: true}, true
}

// read returns the reading of a tracked variant, for a call to the catalog that
// started at the given time.
func read(p *catalog.Product, v *catalog.Variant, started time.Time) reading {
	if !p.Loaded.IsZero() {
		started = p.Loaded
	}
	return reading{count{*v.Stock, started.UTC()}, v.Counted.UTC(), !p.Loaded.IsZero(), v.Recount}
}

func (t tally) onHand() int { return t.Listed - t.Sold }
func (t tally) left() int   { return t.onHand() - t.Held }

// newTally starts the tally of a variant that has had none.
func newTally(r reading) tally {
	if loaded, ok := r.asLoaded(); ok {
		t, _ := newTally(loaded).after(r)
		return t
	}
	if r.counted.IsZero() {
		return tally{Listed: r.N, ListedAt: r.At, At: r.At}
	}
	return tally{Listed: r.N, Unlisted: true, Dated: count{r.N, r.counted}, At: r.counted}
}

// after returns the tally once a reading is taken into account, and whether the
// reading changed it. It follows the rules in the package comment.
func (t tally) after(r reading) (_ tally, changed bool) {
	if loaded, ok := r.asLoaded(); ok { // the book may never have seen the file's own quantity
		t, changed = t.after(loaded)
	}
	onHand, mayBeRollback := t.onHand(), false
	switch {
	case r.counted.IsZero():
		if r.At.Before(t.ListedAt) || r.N == t.Listed && !t.Unlisted {
			return t, changed
		}
		mayBeRollback = t.Unlisted || r.copied && r.N == t.Former
		t.Listed, t.ListedAt, t.Former, t.Unlisted = r.N, r.At, t.Listed, false
	case t.heardElsewhere(r):
		return t, changed
	case r.counted.After(t.Dated.At):
		r.At = r.counted
		t.Dated, t.Former = r.count, r.N // a file may be written with it later
	case r.counted.Equal(t.Dated.At) && r.N != t.Dated.N && !r.At.Before(t.At): // changed, and not dated anew
		t.Dated.N = r.N
	default:
		return t, changed
	}
	n := r.N - t.soldSince(r.At)
	if r.At.Before(t.At) || mayBeRollback && n > onHand {
		return t.counting(onHand, t.At), true
	}
	return t.counting(n, r.At), true
}

// heardElsewhere reports whether another replica's catalog was first with r's count.
func (t tally) heardElsewhere(r reading) bool {
	last := t.Dated
	if t.ListedAt.After(last.At) {
		last = count{t.Listed, t.ListedAt}
	}
	return r.recount != nil && r.N == last.N && last.At.After(r.recount.After)
}

// counting returns the tally with n units on hand, by a count at the given time.
func (t tally) counting(n int, at time.Time) tally {
	t.Sold, t.At = t.Listed-n, at
	t.Sales = slices.DeleteFunc(slices.Clone(t.Sales), func(s count) bool { return !s.At.After(at) })
	return t
}

// selling returns the tally after a sale of n units.
func (t tally) selling(n int) tally {
	t.Sold += n
	t.Sales = append(slices.Clone(t.Sales[max(0, len(t.Sales)+1-recentSales):]), count{n, time.Now().UTC()})
	return t
}

// soldSince returns the sales that a count at the given time cannot have known of.
func (t tally) soldSince(at time.Time) (n int) {
	for _, s := range t.Sales {
		if s.At.After(at) {
			n += s.N
		}
	}
	return n
}
