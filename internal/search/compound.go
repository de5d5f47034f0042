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
type endings map[string][]string

func endingOf(w string) string { return w[len(w)-minPart:] }

// of returns the words that end in w and have at least rest letters before it.
func (e endings) of(w string, rest int) (words []string) {
	for _, c := range e[endingOf(w)] {
		if len(c) >= len(w)+rest && strings.HasSuffix(c, w) {
			words = append(words, c)
		}
	}
	if len(w) == minPart && w[minPart-1] == 's' { // "jas" is too short to lose its s, as "regenjas" has
		for letter := 'a'; letter <= 'z'; letter++ {
			words = append(words, e[string(letter)+w[:minPart-1]]...)
		}
	}
	return words
}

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
		for _, c := range x.endings.of(form, minRest) {
			if lang == germanic || !hasSuffix(c, "able", "ing") {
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
	slices.Sort(described)
	w.readPostings(described, compoundTrust)
}

// readFirstPart reads the first half of a compound that describes what is wanted, since titles often shorten one:
// a "nighttime cream" is sold as a "night cream". It only helps a document's rank.
func (x *Index) readFirstPart(w *want) {
	const minHalf = 4
	for i := minHalf; i <= len(w.text)-minHalf; i++ {
		if _, known := x.ids[w.text[i:]]; !known {
			continue
		}
		if r := x.read(w, w.text[:i], relatedTrust); r != nil {
			r.loose = true
		}
	}
}

// isSuffix reports whether w, at the end of another word, is seldom the word itself.
func isSuffix(w string) bool {
	switch w {
	case "able", "ing", "less", "ness", "ment", "ship", "ion", "ant", "age", "ten", "den", "gen", "ter":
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
