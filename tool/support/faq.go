package support

import (
	"context"
	"regexp"
	"slices"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// These keep a result of faq_retrieval well within the limit of a list.
const (
	maxEntries   = 6
	maxEntryText = 2500
	maxLinked    = 6
)

type faq struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

func newFAQ(question, answer string) faq {
	return faq{toolset.Clip(question, 300), toolset.Clip(answer, maxEntryText)}
}

// excerpt returns the whole of a short FAQ or scenario, since its parts belong
// together, and otherwise the passage.
func excerpt(p catalog.Passage) string {
	if d := p.Document; (d.Kind == catalog.KindFAQ || d.Kind == catalog.KindScenario) && len(d.Text) <= maxEntryText {
		return d.Text
	}
	return p.Text
}

const faqDescription = "Search what the store has written: FAQs, policies and other pages, uploaded files, " +
	"and scenarios, which tell you how to handle a situation and are not for quoting. Answer from what it returns."

type faqArgs struct {
	Query string `json:"query" jsonschema:"minLength=1" jsonschema_description:"The customer's question, or its key words."`
}

type entry struct {
	Title   string `json:"title"`
	Content string `json:"content"`
	URL     string `json:"url,omitempty"`
}

type faqResult struct {
	Scenarios []entry   `json:"scenarios"`
	FAQs      []faq     `json:"faqs"`
	Pages     []entry   `json:"pages"`
	Files     []entry   `json:"files"`
	Products  []summary `json:"products"`
}

func retrieveFAQs(ctx context.Context, s *storetools.Store, a faqArgs) (any, error) {
	lib, err := toolset.Library(ctx, s)
	if err != nil {
		return nil, err
	}
	r := faqResult{[]entry{}, []faq{}, []entry{}, []entry{}, []summary{}}
	if s.Answerer != nil {
		answer, err := s.Answerer.Answer(ctx, catalog.Question{Text: a.Query})
		if err != nil {
			return nil, err
		}
		if answer.Text != "" {
			r.FAQs = append(r.FAQs, newFAQ(a.Query, answer.Text))
		}
	}
	passages := lib.Find(a.Query, maxEntries-len(r.FAQs), nil)
	if len(passages)+len(r.FAQs) == 0 {
		return tool.Text("No results found."), nil
	}
	for _, p := range passages {
		e := entry{Title: toolset.Clip(p.Document.Title, 300), Content: toolset.Clip(excerpt(p), maxEntryText)}
		switch p.Document.Kind {
		case catalog.KindFAQ:
			r.FAQs = append(r.FAQs, faq{e.Title, e.Content})
		case catalog.KindScenario:
			r.Scenarios = append(r.Scenarios, e)
		case catalog.KindFile:
			r.Files = append(r.Files, e)
		default:
			e.URL = s.Shop.DocumentURL(p.Document)
			r.Pages = append(r.Pages, e)
		}
	}
	linked, _, err := findProducts(ctx, s, links(passages))
	for _, p := range linked {
		r.Products = append(r.Products, summarize(&s.Shop, p))
	}
	return r, err
}

var productPath = regexp.MustCompile(`/products/[\pL\pN_%-]+`)

// links returns the first products that passages are about, or give the page of.
func links(passages []catalog.Passage) []string {
	var refs []string
	for _, p := range passages {
		refs = slices.Concat(refs, toolset.First(p.Document.ProductIDs, maxLinked), productPath.FindAllString(excerpt(p), maxLinked))
	}
	return toolset.First(refs, maxLinked)
}
