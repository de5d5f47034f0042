package search

import (
	"slices"
	"strings"
)

const (
	minPart      = 3   // letters in a part of a compound
	maxCompounds = 256 // that one word is read as
)

// endings files words by their last letters, to find the compounds that end in a given word.
type endings map[[2]byte][]string

func endingOf(w string) [2]byte { return [2]byte{w[len(w)-2], w[len(w)-1]} }

func (e endings) add(w string) {
	if len(w) >= 2*minPart {
		e[endingOf(w)] = append(e[endingOf(w)], w)
	}
}

func (e endings) remove(w string) {
	if len(w) < 2*minPart {
		return
	}
	key := endingOf(w)
	if e[key] = without(e[key], slices.Index(e[key], w)); len(e[key]) == 0 {
		delete(e, key)
	}
}

// readCompounds reads the words that end in w or in one of its forms, since a Regenjacke is a Jacke. In a Germanic
// catalog it also reads those that start with w, which only describes them.
func (x *Index) readCompounds(w *want, forms []string, lang language) {
	known := len(w.readings) > 0
	if len(w.text) < minPart || lang == romance || lang == english && known {
		return
	}
	// Without signs of a Germanic language, longer parts keep chance endings out.
	minWord, minRest := minPart, minPart
	if lang != germanic {
		if minRest++; known || lang == english {
			minWord++
		}
	}
	var found []string
	for _, form := range append(forms, w.text) {
		if len(form) < minWord || isSuffix(form) {
			continue
		}
		if len(form) == minPart {
			form = strings.TrimSuffix(form, "s") // "jas" is too short to lose its s, as "regenjas" has
		}
		for _, c := range x.endings[endingOf(form)] {
			if len(c) >= len(form)+minRest && strings.HasSuffix(c, form) && (lang == germanic || !hasSuffix(c, "able", "ing")) {
				found = append(found, c)
			}
		}
	}
	for _, c := range x.commonest(found) {
		x.read(w, c, compoundTrust)
	}
	if lang != germanic || len(w.text) <= minPart {
		return
	}
	found = found[:0]
	first, _ := spell(w.text)
	for _, s := range x.speller[first] {
		if len(s.text) >= len(w.text)+minPart && strings.HasPrefix(s.text, w.text) {
			found = append(found, s.text)
		}
	}
	var described []posting
	for _, c := range x.commonest(found) {
		for _, p := range x.terms[x.ids[c]].postings {
			described = append(described, newPosting(p.doc(), min(p.place(), inAside), p.length()))
		}
	}
	w.readPostings(described, compoundTrust)
}

// isSuffix reports whether w, at the end of another word, is seldom the word itself.
func isSuffix(w string) bool {
	switch w {
	case "less", "ness", "ment", "ship", "ion", "ant", "age", "ten", "den", "gen", "ter":
		return true
	}
	return false
}

// commonest returns at most maxCompounds of the known words, in an order that does not depend on the index's history.
func (x *Index) commonest(words []string) []string {
	slices.Sort(words)
	if words = slices.Compact(words); len(words) <= maxCompounds {
		return words
	}
	slices.SortStableFunc(words, func(a, b string) int {
		return len(x.terms[x.ids[b]].postings) - len(x.terms[x.ids[a]].postings)
	})
	return words[:maxCompounds]
}

// readPostings lets the documents in list satisfy w.
func (w *want) readPostings(list []posting, trust float32) {
	if len(list) > 0 {
		w.readings = append(w.readings, reading{first: noTerm, last: noTerm, postings: list, trust: trust})
	}
}
