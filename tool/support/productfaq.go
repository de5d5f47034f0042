package support

import (
	"context"
	"slices"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/search"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const productFAQDescription = "Get the store's questions and answers about one product, with its full description. Find the product with product_lookup first."

type productFAQArgs struct {
	ProductID    string `json:"productId" jsonschema_description:"A productId from product_lookup, unchanged."`
	ProductTitle string `json:"productTitle,omitempty" jsonschema_description:"The product's title, to also get the FAQs that mention it."`
	ProductURL   string `json:"productUrl,omitempty" jsonschema_description:"Has no effect."`
}

type productFAQResult struct {
	ProductFAQs []faq    `json:"productFaqs"`
	Product     *summary `json:"product,omitempty"`
	Note        string   `json:"note,omitempty"`
}

func lookUpProductFAQs(ctx context.Context, s *storetools.Store, a productFAQArgs) (any, error) {
	lib, err := toolset.Library(ctx, s)
	if err != nil {
		return nil, err
	}
	products, _, err := findProducts(ctx, s, []string{a.ProductID})
	if err != nil {
		return nil, err
	}
	var r productFAQResult
	isAbout := func(d *catalog.Document) bool {
		return r.Product != nil && slices.Contains(d.ProductIDs, r.Product.ProductID)
	}
	faqs := []faq{}
	if len(products) > 0 {
		p := products[0]
		r.Product = new(summarize(&s.Shop, p))
		r.Product.Description, r.Product.Fields = toolset.Clip(p.Description, 6000), p.Fields
		for _, d := range p.FAQs {
			faqs = append(faqs, newFAQ(d.Title, d.Text))
		}
	}
	for _, d := range lib.Documents() {
		if d.Kind != catalog.KindScenario && isAbout(&d) {
			faqs = append(faqs, newFAQ(d.Title, d.Text))
		}
	}
	title := search.Words(a.ProductTitle)
	for _, p := range lib.Find(a.ProductTitle, 20, func(d *catalog.Document) bool { return d.Kind == catalog.KindFAQ && !isAbout(d) }) {
		if hasAll(search.Words(p.Document.Title+"\n"+p.Document.Text), title) {
			faqs = append(faqs, newFAQ(p.Document.Title, excerpt(p)))
		}
	}
	const none = "No product FAQs found."
	switch {
	case len(faqs) == 0 && r.Product == nil:
		return tool.Text(none), nil
	case len(faqs) == 0:
		r.ProductFAQs, r.Note = faqs, none+" Answer from the product's detail."
		return r, nil
	}
	return toolset.Fit(len(faqs), func(k int) any {
		r.ProductFAQs, r.Note = faqs[:k], leftOut(ctx, len(faqs)-k, "Ask faq_retrieval the customer's question to search them all.")
		return r
	})
}
