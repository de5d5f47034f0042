package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog/internal/sentence"
)

// Related returns up to limit other products that stand in a relation to p and meet a
// filter, the best first. The product may be another store's, if recommender is nil.
//
// Those of the recommender, if there is one, come first. Similar products are then filled
// up with those of p's type that share words of its title or its tags. Without a
// recommender, complementary ones are of another type with the same tags or vendor.
func Related(ctx context.Context, products Products, recommender Recommender, p *Product, relation Relation, filter Filter, limit int) ([]*Product, error) {
	var found []*Product
	add := func(list []*Product, fits func(*Product) bool) {
		for _, other := range list {
			same := func(have *Product) bool { return have.ID == other.ID }
			if len(found) < limit && (!same(p) || other.Title != p.Title) && !slices.ContainsFunc(found, same) && fits(other) {
				found = append(found, other)
			}
		}
	}
	similar := relation == Similar
	if recommender != nil {
		list, err := recommender.Recommend(ctx, p.ID, relation)
		if err != nil {
			return nil, err
		}
		if add(list, filter.Match); !similar || len(found) == len(list) && len(found) > 0 && limit <= 10 {
			return found, nil
		}
	}

	// Phrase by phrase, since a search for all at once would want all to match.
	const mostTags = 4
	tags := p.Tags[:min(len(p.Tags), mostTags)]
	phrases := slices.Concat(tags, []string{p.Vendor})
	if similar {
		phrases = slices.Concat([]string{p.Title, p.Type}, tags)
	}
	fits := func(other *Product) bool {
		if similar {
			return p.Type == "" || slices.Equal(sentence.ParseType(other.Type).Terms, sentence.ParseType(p.Type).Terms)
		}
		return other.Type != p.Type
	}
	var alike []*Product // in words only
	for i, phrase := range phrases {
		if len(found) >= limit || strings.TrimSpace(phrase) == "" || similar && i > 1 && len(found) > 0 {
			continue
		}
		page, err := products.ListProducts(ctx, Query{Text: phrase, Filter: filter, Limit: max(firstRun, limit+1)})
		if err != nil {
			return nil, err
		}
		if add(page.Products, fits); similar && i <= 1 {
			alike = append(alike, page.Products...)
		}
	}
	if len(found) == 0 {
		add(alike, func(*Product) bool { return true })
	}
	return found, nil
}
