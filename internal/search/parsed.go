package search

import "slices"

// A Query is a text as one index reads it, for a caller that asks several things about it. It is not safe for
// concurrent use, and must not be used once the index has changed.
type Query struct {
	// LackingLast makes Search list every document that has all the words before any that lacks one.
	// Otherwise that holds only for those of the kind that the query names.
	LackingLast bool

	x *Index
	query
}

// Parse reads a query. Hints are words that raise a document which has them, and are not missed in any other.
func (x *Index) Parse(text string, hints ...string) *Query {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return &Query{x: x, query: x.parse(text, hints...)}
}

// Search is [Index.Search] for q.
func (q *Query) Search(limit int, keep func(id int) bool) []int {
	q.x.mu.RLock()
	defer q.x.mu.RUnlock()
	return q.x.search(q.wants, limit, keep, q.LackingLast)
}

// Lacks returns the words of the query that a document does not have, folded and otherwise as they were typed.
// Stop words and filler are never among them. It may be called from the keep function of a search.
func (q *Query) Lacks(id int) []string { return q.lacks(q.missing(id)) }

// Has reports whether a document lacks no word of the query.
func (q *Query) Has(id int) bool { return q.missing(id) == 0 }

func (q *Query) missing(id int) (missing uint32) {
	for i := range q.wants {
		if w := &q.wants[i]; !w.optional && !slices.ContainsFunc(w.readings, func(r reading) bool { return r.satisfies(id) }) {
			missing |= w.bit
		}
	}
	return missing
}

func (r *reading) satisfies(id int) bool {
	if r.loose {
		return false
	}
	_, named := find(r.postings, id)
	return named || !r.isGuess() && r.mentions.has(id)
}

// Full returns the documents that lack no word of the query.
func (q *Query) Full() Set {
	q.x.mu.RLock()
	defer q.x.mu.RUnlock()
	m := q.x.match(q.wants, 0, nil)
	defer m.release()
	full := make(Set, (len(q.x.docs)+63)/64)
	for i := range m.hits {
		if h := &m.hits[i]; m.required&^h.has == 0 {
			full.Add(int(h.doc))
		}
	}
	return full
}

// Meanings returns the other terms of the index that name the same thing as a term does: its synonyms, its plural
// or singular, the compounds that end in it and, if the index has none of these nor the term, its best correction.
// A synonym of several words is given as one, as "tshirt" is.
func (x *Index) Meanings(term string) []string {
	if term == "" {
		return nil
	}
	x.mu.RLock()
	defer x.mu.RUnlock()
	w := want{token: token{text: term[:min(len(term), maxTermBytes)]}}
	w.written = w.text
	x.readWithSynonyms(&w, w.text, 1)
	lang := x.language()
	x.readCompounds(&w, x.readPlurals(&w, lang), lang)
	if len(w.readings) == 0 {
		x.readMistyped(&w)
		w.readings = w.readings[:min(1, len(w.readings))]
	}
	var terms []string
	for _, r := range w.readings {
		if r.loose || r.last == noTerm {
			continue
		}
		text := x.terms[r.last].text
		if r.first != r.last {
			text = x.terms[r.first].text + text
		}
		if text != term && !slices.Contains(terms, text) {
			terms = append(terms, text)
		}
	}
	return terms
}
