package catalog

import (
	"maps"
	"slices"
	"strings"
)

var sortNames = map[string]Sort{
	"best-selling":       BestSelling,
	"price-ascending":    PriceAscending,
	"price-descending":   PriceDescending,
	"title-ascending":    TitleAscending,
	"title-descending":   TitleDescending,
	"created-descending": Newest,
	"created-ascending":  Oldest,
}

// ParseSort reads the sort_by parameter of a collection page's URL: best-selling,
// or price, title or created followed by -ascending or -descending. For any other
// text it returns BestSelling and an [*Error] that lists these.
func ParseSort(name string) (Sort, error) {
	sort, ok := sortNames[name]
	if !ok {
		return BestSelling, Errorf(CodeInvalid, "sort_by must be one of %s.", strings.Join(slices.Sorted(maps.Keys(sortNames)), ", "))
	}
	return sort, nil
}
