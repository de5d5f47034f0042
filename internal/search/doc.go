// Package search ranks products for a query, and finds the passage that answers a question.
//
//	index := search.NewIndex(len(products), func(i int) search.Doc {
//		return search.Doc{Title: products[i].Title, Body: products[i].Description}
//	})
//	ids := index.Search("waterproof jakets", 10, nil)
//
//	answers := search.NewAnswers([]search.Source{{Title: "Refund policy", Text: policy}})
//	found := answers.Ask("can I send this back?", 3, nil)
//
// Both read text through one tokenizer (fold.go, token.go).
//
// A product search parses the query into wants (query.go), finds the terms that each may stand for (reading.go,
// synonym.go, plural.go, compound.go, code.go, guess.go), scores documents by the words that they have (match.go), and
// reorders the best few by how those words stand together (phrase.go).
//
// A question is cut into its parts (part.go) and parsed into clues (question.go, topics.go), and each source is
// scored by the sentences that have them (ask.go).
package search
