package shopper

import (
	"maps"
	"slices"

	"github.com/storetools/storetools/internal/search"
	"github.com/storetools/storetools/internal/ucp"
)

// mergeRuns makes one page of the merchants' runs, and keeps each one's order.
// Their scores cannot be compared, so it takes the next product whose title has
// the most words of the query, and on a tie lets the merchants take turns.
// taken[n] is where the search stands after n products.
func mergeRuns(merchants []merchant, runs []*run, r ucp.SearchRequest) (page []ucp.Product, taken []map[string]position) {
	words := search.Words(r.Query)
	used, scores := make([]int, len(runs)), make([]int, len(runs))
	stand := map[string]position{}
	advance := func(i int) {
		run, domain := runs[i], merchants[i].seller().Domain
		for used[i] < len(run.products) && !inStockIfAsked(&run.products[used[i]], r.Filters) {
			used[i]++
		}
		switch {
		case used[i] < len(run.products):
			stand[domain] = position{run.from.Page, run.from.Skip + used[i]}
			if len(runs) > 1 {
				scores[i] = overlap(words, run.products[used[i]].Title)
			}
		case run.next != nil:
			stand[domain] = *run.next
		default:
			delete(stand, domain)
		}
	}
	for i, run := range runs {
		if run != nil {
			advance(i)
		}
	}
	for {
		taken = append(taken, maps.Clone(stand))
		best := -1
		for i, run := range runs {
			if run != nil && used[i] < len(run.products) && (best < 0 || scores[i] > scores[best] || scores[i] == scores[best] && used[i] < used[best]) {
				best = i
			}
		}
		if best < 0 || len(page) == r.Pagination.Limit {
			return page, taken
		}
		page = append(page, runs[best].products[used[best]])
		used[best]++
		advance(best)
	}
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
