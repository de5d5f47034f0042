package storetools

import (
	"context"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// Ask answers a shopper's question: with the store's Answerer if it has one,
// and otherwise with the passage of its published documents that applies, as
// [catalog.Library.Find] picks it. A question in several parts gets a passage for
// each, with blank lines between them. The Answer is zero when nothing applies.
func (s *Store) Ask(ctx context.Context, q catalog.Question) (catalog.Answer, error) {
	if s.Answerer != nil {
		return s.Answerer.Answer(ctx, q)
	}
	if s.Knowledge == nil {
		return catalog.Answer{}, nil
	}
	library, err := s.Knowledge.Library(ctx)
	if err != nil {
		return catalog.Answer{}, err
	}
	const sources = 3
	published := func(d *catalog.Document) bool { return d.Kind.Published() }
	passages := library.Find(q.Text, sources, published)
	if len(passages) == 0 && q.Intent != "" {
		passages = library.Find(q.Text+" "+q.Intent, sources, published)
	}
	var answer catalog.Answer
	var texts []string
	for _, p := range passages {
		if p.Best {
			texts = append(texts, p.Text)
		}
		answer.Links = append(answer.Links, catalog.Link{Title: p.Document.Title, URL: s.Shop.DocumentURL(p.Document)})
	}
	answer.Text = strings.Join(texts, "\n\n")
	return answer, nil
}
