package shopper

import (
	"cmp"
	"slices"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/search"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
)

// fewMatches is the number of full matches from which near ones are not worth showing.
const fewMatches = 3

// dropNearMatches ends each run at its first near match, unless all the runs together
// have few full ones. A lone store in this process has decided that itself.
func dropNearMatches(runs []*run) {
	near := func(p ucp.Product) bool { return len(p.Lacks) > 0 }
	full := 0
	for _, run := range runs {
		if run != nil {
			full += len(slices.DeleteFunc(slices.Clone(run.products), near))
		}
	}
	if len(runs) == 1 && runs[0] != nil && runs[0].local || full < fewMatches {
		return
	}
	for _, run := range runs {
		if run != nil {
			if i := slices.IndexFunc(run.products, near); i >= 0 {
				run.products = run.products[:i]
			}
		}
	}
}

// messagesOf returns the runs' messages. Each merchant reads a query by its own
// products, so what it says of that is marked with its domain unless all agree.
func messagesOf(merchants []merchant, runs []*run) (all []ucp.Message) {
	lists := func(r *run) bool { return r != nil && len(r.products) > 0 }
	for i, from := range runs {
		if from == nil {
			continue
		}
		for _, m := range from.messages {
			differs := m.Code == business.CodeApplied && slices.ContainsFunc(runs, func(r *run) bool { return lists(r) && !slices.Contains(r.messages, m) })
			if differs && !lists(from) {
				continue // it is about no product of the result
			}
			if differs || m.Code == business.CodeAvailable && len(runs) > 1 {
				m.Content = merchants[i].seller().Domain + ": " + m.Content
			}
			all = append(all, m)
		}
	}
	return all
}

// mergeRuns makes one page of the merchants' runs, and keeps each one's order.
// Their scores cannot be compared, so the next product is the one that lacks least,
// then is first by price if the search asks for that, and then has the most words of
// the query in its title. On a tie the merchants take turns.
// taken[n] is where the search stands after n products.
func mergeRuns(merchants []merchant, runs []*run, r ucp.SearchRequest) (page []ucp.Product, taken []map[string]position) {
	words, used := search.Words(r.Query), make([]int, len(runs))
	before := func(i, j int) bool {
		a, b := &runs[i].products[used[i]], &runs[j].products[used[j]]
		return cmp.Or(len(a.Lacks)-len(b.Lacks), byPrice(a, b, cmp.Or(runs[i].sort, runs[j].sort)), overlap(words, b.Title)-overlap(words, a.Title), used[i]-used[j]) < 0
	}
	for {
		stand, best := map[string]position{}, -1
		for i, run := range runs {
			if run == nil {
				continue
			}
			left := run.products[used[i]:]
			if domain := merchants[i].seller().Domain; len(left) > 0 && len(left[0].Lacks) == 0 {
				stand[domain] = position{run.from.Page, run.from.Skip + used[i]}
			} else if run.next != nil { // near matches are no reason for another page
				stand[domain] = *run.next
			}
			if len(left) > 0 && (best < 0 || before(i, best)) {
				best = i
			}
		}
		if taken = append(taken, stand); best < 0 || len(page) == r.Pagination.Limit {
			return page, taken
		}
		page = append(page, runs[best].products[used[best]])
		used[best]++
	}
}

// byPrice compares the featured variants of two products, if the order is by price
// and their currency is the same.
func byPrice(a, b *ucp.Product, sort catalog.Sort) int {
	switch x, y := a.Variants[0].Price, b.Variants[0].Price; {
	case x.Currency == y.Currency && sort == catalog.PriceAscending:
		return cmp.Compare(x.Amount, y.Amount)
	case x.Currency == y.Currency && sort == catalog.PriceDescending:
		return cmp.Compare(y.Amount, x.Amount)
	}
	return 0
}

func overlap(words []string, title string) (n int) {
	has := search.Words(title)
	for _, w := range words {
		if slices.Contains(has, w) {
			n++
		}
	}
	return n
}
