package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// readMistyped reads the likeliest corrections of a word that the index does not know, or that is so rare in a large
// catalog that it is probably a mistake there too.
func (x *Index) readMistyped(w *want) {
	const (
		rare     = 5000 // one document in this many
		commoner = 10   // how many times commoner than a rare word its correction must be
	)
	have := w.docs()
	if have > x.count/rare {
		return
	}
	type guess struct {
		text string
		odds float64 // as a logarithm
	}
	guesses := make([]guess, 0, 8)
	x.speller.near(w.text, func(known string, cost int) {
		if n := len(x.terms[x.ids[known]].postings); n > have*commoner {
			guesses = append(guesses, guess{known, math.Log(float64(n)) - 2*float64(cost)})
		}
	})
	slices.SortFunc(guesses, func(a, b guess) int {
		return cmp.Or(cmp.Compare(b.odds, a.odds), strings.Compare(a.text, b.text))
	})
	trust := mistypedTrust
	if have > 0 {
		trust = relatedTrust
	}
	for _, g := range guesses[:min(len(guesses), maxGuesses)] {
		if r := x.read(w, g.text, float32(trust/(1+(guesses[0].odds-g.odds)/6))); r != nil {
			r.loose = have > 0 && g != guesses[0]
		}
	}
}

// readInContext makes a bolder guess at wants[i], which has no reading: a word that titles put beside its neighbor in
// the query. "tun" means nothing, but "tun faucet" is a "tub faucet".
func (x *Index) readInContext(wants []want, i int) {
	w := &wants[i]
	isKnown := func(j int) bool {
		return 0 <= j && j < len(wants) && wants[j].kind == word && len(wants[j].readings) > 0 && wants[j].readings[0].first != noTerm
	}
	if len(w.text) < 3 || !isKnown(i-1) && !isKnown(i+1) {
		return
	}
	var guess string
	most := 0
	x.speller.anyNear(w.text, func(known string, _ int) {
		var pairs want
		if isKnown(i - 1) {
			x.readPair(&pairs, x.terms[wants[i-1].readings[0].last].text, known, 1, true)
		}
		if isKnown(i + 1) {
			x.readPair(&pairs, known, x.terms[wants[i+1].readings[0].first].text, 1, true)
		}
		if n := pairs.docs(); n > most || n == most && known < guess {
			guess, most = known, n
		}
	})
	x.read(w, guess, mistypedTrust)
}
