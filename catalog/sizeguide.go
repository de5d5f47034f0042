package catalog

import (
	"context"
	"slices"
)

// SizeGuides is the part of a backend that holds size charts.
type SizeGuides interface {
	// SizeGuides returns every guide.
	SizeGuides(ctx context.Context) ([]SizeGuide, error)
}

// A SizeGuide is a table of sizes for some products.
type SizeGuide struct {
	Title        string
	Columns      []string
	Rows         [][]string
	Measurements []Measurement // what to ask a shopper in order to pick a size

	ProductIDs  []string
	Collections []string // handles
}

// A Measurement is a length that a shopper can take.
type Measurement struct{ Key, Label, Unit string }

// SizeGuide returns the product's own chart, or else the guide that names it, or
// else the first for one of its collections, or nil.
func (p *Product) SizeGuide(guides []SizeGuide) *SizeGuide {
	if p.SizeChart != nil {
		return p.SizeChart
	}
	i := slices.IndexFunc(guides, func(g SizeGuide) bool { return p.in(g.ProductIDs, nil) })
	if i < 0 {
		i = slices.IndexFunc(guides, func(g SizeGuide) bool { return p.in(nil, g.Collections) })
	}
	if i < 0 {
		return nil
	}
	return &guides[i]
}
