package toolset

import "github.com/storetools/storetools/catalog"

// A Guide is a product's own size chart and FAQs, as a result shows them.
type Guide struct {
	SizeChart [][]string `json:"size_chart,omitempty"` // the first row names the columns
	FAQs      []FAQ      `json:"faqs,omitempty"`
}

// A FAQ is a question about a product, with its answer.
type FAQ struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// GuideOf returns as much of a product's guide as a result has room for, and
// reports whether any row or question was left out.
func GuideOf(p *catalog.Product) (g Guide, cut bool) {
	const mostRows, mostFAQs = 40, 8
	if chart := p.SizeChart; chart != nil {
		g.SizeChart, cut = append([][]string{chart.Columns}, First(chart.Rows, mostRows)...), len(chart.Rows) > mostRows
	}
	for _, d := range First(p.FAQs, mostFAQs) {
		g.FAQs = append(g.FAQs, FAQ{Clip(d.Title, 255), Clip(d.Text, 600)})
	}
	return g, cut || len(p.FAQs) > mostFAQs
}
