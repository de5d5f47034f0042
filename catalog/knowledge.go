package catalog

import (
	"context"

	"github.com/storetools/storetools/internal/search"
)

// Knowledge is the part of a backend that holds what the store has written.
type Knowledge interface {
	// Library returns the store's documents. Building one indexes them, so a
	// backend keeps it between calls.
	Library(ctx context.Context) (*Library, error)
}

// A Document is a policy, an FAQ, a page or another text of the store's.
type Document struct {
	Kind       DocumentKind
	Handle     string
	Title      string   // of an FAQ, its question
	Text       string   // plain; a paragraph is a line, and a heading starts with "# "
	URL        string   // empty for the shop's usual path; see [Shop.DocumentURL]
	ProductIDs []string // the products that it is about, if any
}

// DocumentKind is the role of a [Document].
type DocumentKind string

// The kinds of document.
const (
	KindPage     DocumentKind = "page"
	KindPolicy   DocumentKind = "policy"
	KindFAQ      DocumentKind = "faq"
	KindArticle  DocumentKind = "article"
	KindScenario DocumentKind = "scenario" // guidance for a support bot; never shown on the storefront
	KindFile     DocumentKind = "file"     // text uploaded for a support bot; likewise
)

// Published reports whether shoppers may read documents of this kind.
func (k DocumentKind) Published() bool { return k != KindScenario && k != KindFile }

// A Library is a fixed set of documents that answers questions. It is its own
// [Knowledge].
type Library struct {
	documents []Document
	answers   *search.Answers
}

// A Passage is the part of a document that answers a question.
type Passage struct {
	Document *Document
	Text     string
	Best     bool // it is the best answer to the question, or to one of its parts
}

// NewLibrary indexes documents.
func NewLibrary(documents []Document) *Library {
	sources := make([]search.Source, len(documents))
	for i, d := range documents {
		sources[i] = search.Source{Title: d.Title, Text: d.Text}
	}
	return &Library{documents, search.NewAnswers(sources)}
}

// Library returns l.
func (l *Library) Library(context.Context) (*Library, error) { return l, nil }

// Documents returns all the documents.
func (l *Library) Documents() []Document { return l.documents }

// Find returns up to limit passages that answer the question, the best first
// and each from another document, or none if nothing does. If keep is not nil,
// only the documents that it accepts are used.
//
// A general question, such as "Can I return something?", gets the opening rule
// of the document whose title names its subject. Any other gets the section that
// has most of its words. A document that shares only one passing word with a
// question about something else does not answer it.
//
// A question in several parts gets the best passage for each part before any
// other. Two of those from one document are joined by a blank line.
func (l *Library) Find(question string, limit int, keep func(*Document) bool) []Passage {
	if limit <= 0 {
		return nil
	}
	var passages []Passage
	for _, a := range l.answers.Ask(question, limit, func(i int) bool { return keep == nil || keep(&l.documents[i]) }) {
		passages = append(passages, Passage{&l.documents[a.Source], a.Passage, a.Best})
	}
	return passages
}

// An Answerer is the part of a backend that answers questions in its own way,
// such as with a language model. It takes the place of searching the [Library].
type Answerer interface {
	// Answer returns the zero Answer, and no error, when it has none.
	Answer(ctx context.Context, q Question) (Answer, error)
}

// A Question is what a shopper asked. Their country and language are in the
// context's [Buyer].
type Question struct {
	Text   string
	Intent string // what the shopper is trying to do, if known
}

// An Answer is a store's reply, with its sources, the best first.
type Answer struct {
	Text  string
	Links []Link
}

// A Link is a titled address.
type Link struct {
	Title string `json:"title"`
	URL   string `json:"url"`
}
