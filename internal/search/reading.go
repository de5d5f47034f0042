package search

import (
	"slices"
	"strings"
)

// A reading is a term, or two terms together, that a word of the query may stand for.
type reading struct {
	first, last termID
	postings    []posting
	mentions    docSet
	trust       float32 // 1 for the word itself
	loose       bool    // it helps a document's rank, but the document still lacks the word
}

// noTerm stands for the terms of a reading that has none, such as a code.
const noTerm = ^termID(0)

// How far each way of reading a word is trusted.
const (
	synonymTrust  = 0.9
	respacedTrust = 0.85
	pluralTrust   = 0.85
	compoundTrust = 0.75
	mistypedTrust = 0.6
	relatedTrust  = 0.45
)

// isGuess reports whether r is too doubtful to be looked for in descriptions, or to be as good as the word itself.
func (r *reading) isGuess() bool { return r.trust <= mistypedTrust }

// read lets the term text, if there is one, satisfy w. It returns the reading if it is new, and else nil.
func (x *Index) read(w *want, text string, trust float32) *reading {
	id, ok := x.ids[text]
	if ok && !slices.ContainsFunc(w.readings, func(r reading) bool { return r.first == id && r.last == id }) {
		w.readings = append(w.readings, reading{first: id, last: id, postings: x.terms[id].postings, mentions: x.terms[id].mentions, trust: trust})
		return &w.readings[len(w.readings)-1]
	}
	return nil
}

// readRelated reads the words that differ from w only by their ending.
func (x *Index) readRelated(w *want) {
	root := stem(w.text)
	if len(root) < 3 {
		return
	}
	for _, ending := range []string{"", "e", "ing", "ed", "er"} {
		from := len(w.readings)
		if len(root) > 3 || len(ending)+len(w.text) > 4 { // "car" is not "care"
			x.read(w, root+ending, relatedTrust)
		}
		if len(ending) > 1 {
			x.read(w, root+root[len(root)-1:]+ending, relatedTrust)
		}
		for i := from; i < len(w.readings); i++ {
			w.readings[i].loose = ending == "er" || strings.HasSuffix(w.text, "er") // a sander is not sand
		}
	}
}

// readSplit reads the pairs of words that make w when written as one: "book case" for "bookcase".
func (x *Index) readSplit(w *want) {
	isNew := len(w.readings) == 0
	for i := 1; i < len(w.text)-1; i++ {
		a, b := w.text[:i], w.text[i:]
		if isElided(a, b) {
			x.readPair(w, a+"'", b, respacedTrust, false) // "loreal"
		}
		if !isNew && min(len(a), len(b)) < 3 {
			continue
		}
		// Two long words run together by a missed space need not be neighbors in the title.
		adjacent := !isNew || min(len(a), len(b)) < 4 && !isStopWord(a)
		if x.language() == germanic && min(len(a), len(b)) >= 3 {
			adjacent = false
			for _, link := range []string{"s", "n", "en", "e"} { // as in "Sonnenhut"
				if bare, ok := strings.CutSuffix(a, link); ok {
					x.readPair(w, bare, b, compoundTrust, false)
				}
			}
		}
		x.readPair(w, a, b, respacedTrust, adjacent)
	}
}

// readPair lets the documents that have both a and b in their title or keywords satisfy w.
func (x *Index) readPair(w *want, a, b string, trust float32, adjacent bool) {
	first, ok := x.ids[a]
	if !ok {
		return
	}
	last, ok := x.ids[b]
	if !ok || first == last {
		return
	}
	few, many := x.terms[first].postings, x.terms[last].postings
	if len(few) > len(many) {
		few, many = many, few
	}
	var both []posting
	for _, p := range few {
		i, found := find(many, p.doc())
		if many = many[i:]; !found {
			continue
		}
		doc := &x.docs[p.doc()]
		switch end := doc.findPair(first, last); {
		case end < 0 && !adjacent:
			both = append(both, min(p, many[0]))
		case end < 0:
		case end < doc.titleEnd:
			both = append(both, max(p, many[0]))
		case end == doc.typeEnd-1:
			both = append(both, newPosting(p.doc(), asType, p.length()))
		default:
			both = append(both, newPosting(p.doc(), inKeywords, p.length()))
		}
	}
	if len(both) > 0 {
		w.readings = append(w.readings, reading{first: first, last: last, postings: both, trust: trust})
	}
}

func (r *reading) docs() int { return len(r.postings) + r.mentions.len() }

// docs returns how many documents have each reading of w, added up.
func (w *want) docs() (n int) {
	for _, r := range w.readings {
		n += r.docs()
	}
	return n
}
