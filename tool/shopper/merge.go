package shopper

import (
	"maps"
	"slices"

	"github.com/storetools/storetools/internal/search"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
)

// fewMatches is the number of full matches from which near ones are not worth showing.
const fewMatches = 3

// dropNearMatches ends each run at its first near match, unless the first page of
// all the merchants together has few full ones. A lone store in this process has decided that itself.
func dropNearMatches(runs []*run, firstPage bool) {
	near := func(p ucp.Product) bool { return len(p.Lacks) > 0 }
	full := 0
	for _, run := range runs {
		if run != nil {
			full += len(slices.DeleteFunc(slices.Clone(run.products), near))
		}
	}
	if len(runs) == 1 && runs[0] != nil && runs[0].final || firstPage && full < fewMatches {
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
// products, so what it says of that has its name unless all say the same.
func messagesOf(merchants []merchant, runs []*run) (all []ucp.Message) {
	for i, from := range runs {
		if from == nil {
			continue
		}
		for _, m := range from.messages {
			differs := func(other *run) bool {
				return other != nil && len(other.products) > 0 && !slices.Contains(other.messages, m)
			}
			if m.Code == business.CodeApplied && slices.ContainsFunc(runs, differs) || m.Code == business.CodeAvailable && len(runs) > 1 {
				m.Content = merchants[i].seller().Domain + ": " + m.Content
			}
			all = append(all, m)
		}
	}
	return all
}

// mergeRuns makes one page of the merchants' runs, and keeps each one's order.
// Their scores cannot be compared, so it takes the next product that lacks least
// and whose title has the most words of the query, and on a tie lets the merchants take turns.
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
		var head *ucp.Product
		if used[i] < len(run.products) {
			if head = &run.products[used[i]]; len(runs) > 1 {
				scores[i] = overlap(words, head.Title) - len(head.Lacks)*(len(words)+1)
			}
		}
		switch {
		case head != nil && len(head.Lacks) == 0: // near matches are no reason for another page
			stand[domain] = position{run.from.Page, run.from.Skip + used[i]}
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
