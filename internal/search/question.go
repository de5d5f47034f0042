package search

import (
	"math"
	"slices"
)

// A clue is one word of a question, with the roots in the sources that it may stand for.
type clue struct {
	token
	senses     []sense
	importance float32 // in any question
	weight     float32 // in a question to these sources
	inPhrase   bool    // it is one of the words of a paraphrase
}

// isVague reports whether c could be in a question on any subject.
func (c *clue) isVague() bool { return c.importance < 1 && !c.inPhrase }

// subject is the part of c in what the question is about, where vague words and those of every source hardly count.
func (c *clue) subject() float32 { return c.importance * c.importance * c.weight }

type sense struct {
	*usage
	trust float32 // 1 for the word itself
}

// How far each way of reading a clue is trusted.
const (
	phraseTrust     = 0.8
	misspelledTrust = 0.8
	familyTrust     = 0.7
	topicTrust      = 0.6
	runOnTrust      = 0.6
)

// vagueImportance is the importance of a word that questions on any subject use.
const vagueImportance = 0.45

// importance says how much a word tells of a sentence's subject, from 0 to 1.
func importance(t token) float32 {
	switch {
	case t.kind == stop || grammar[t.text]:
		return 0
	case t.kind == number && len(t.text) > 5: // an order or phone number
		return 0
	case t.kind == number || t.kind == measure || len(t.text) == 1:
		return 0.35
	case vague[t.text] || vague[stem(t.text)]:
		return vagueImportance
	}
	return 1
}

// parse returns the distinct clues of a question.
func (a *Answers) parse(question string) []clue {
	tokens := a.respace(a.correct(tokenize(nil, question)))
	clues, roots := make([]clue, len(tokens)), make([]string, len(tokens))
	for i, t := range tokens {
		clues[i], roots[i] = clue{token: t, importance: importance(t)}, root(t.text)
		if clues[i].importance > 0 {
			clues[i].read(a.roots[roots[i]], 1)
		}
	}
	for i := range clues {
		for _, p := range paraphrases[roots[i]] {
			a.readParaphrase(clues[i:], roots[i:], p)
		}
		if i > 0 && clues[i].kind == word && clues[i-1].kind == word {
			joined := a.roots[root(clues[i-1].text+clues[i].text)] // "show room"
			clues[i-1].read(joined, 1)
			clues[i].read(joined, 1)
		}
	}
	var kept []clue
	for i, c := range clues {
		if c.importance == 0 || len(kept) == maxWants || slices.ContainsFunc(kept, func(k clue) bool { return k.text == c.text }) {
			continue
		}
		if len(c.senses) == 0 && c.kind == word && c.importance == 1 && paraphrases[roots[i]] == nil {
			a.readMisspelled(&c)
		}
		if c.importance == vagueImportance && len(c.senses) > 0 {
			// "Offer" is vague in most stores, but is a subject in one that has a page of offers.
			c.importance = min(1, c.importance+2*a.focus(c.senses[0].usage))
		}
		c.weight = c.importance * a.rarity(c)
		kept = append(kept, c)
	}
	return kept
}

// correct mends slips in the words that any question may use, which no source need have: "knw", "recieved".
func (a *Answers) correct(tokens []token) []token {
	for i := range tokens {
		t := &tokens[i]
		if !a.isUnknown(*t) {
			continue
		}
		best, least := t.text, slipCost+1
		first, typed := spell(t.text)
		typed.compare(commonWords[first], slipCost, func(known string, cost int) {
			// A short word is a letter away from many real ones, so it may only have lost a letter or swapped two.
			_, k := spell(known)
			swapped := k.length > 3 && k.length == typed.length && k.letters == typed.letters
			if cost < least && (len(known) > 5 || len(known) > len(t.text) || swapped) {
				best, least = known, cost
			}
		})
		a.speller.near(t.text, func(_ string, cost int) {
			if cost <= least {
				best = t.text // a word of the sources is as close
			}
		})
		t.text = best
	}
	return tokens
}

// isUnknown reports whether t is a word that neither the sources nor the built-in vocabulary have.
func (a *Answers) isUnknown(t token) bool {
	return t.kind == word && importance(t) == 1 && a.roots[root(t.text)] == nil && paraphrases[root(t.text)] == nil
}

// respace splits each unknown word that is two known ones run together.
func (a *Answers) respace(tokens []token) []token {
	var all []token
	for _, t := range tokens {
		if i := a.missedSpace(t); i > 0 {
			all = tokenize(all, t.text[:i]+" "+t.text[i:])
		} else {
			all = append(all, t)
		}
	}
	return all
}

// missedSpace returns where t lacks a space, or 0. Small words turn up inside many others, so a word that may be a
// misspelling is split only into two words of the sources.
func (a *Answers) missedSpace(t token) int {
	if !a.isUnknown(t) {
		return 0
	}
	misspelled := false
	a.speller.near(t.text, func(string, int) { misspelled = true })
	isKnown := func(w string) bool {
		return grammar[w] || vague[w] || isStopWord(w) || len(w) >= minPart && (a.roots[root(w)] != nil || paraphrases[root(w)] != nil)
	}
	for i := len(t.text) - 2; i >= 2; i-- {
		first, second := t.text[:i], t.text[i:]
		if min(i, len(second)) >= minPart && a.spellings[first] != nil && a.spellings[second] != nil ||
			!misspelled && max(i, len(second)) > minPart && isKnown(first) && isKnown(second) {
			return i
		}
	}
	return 0
}

// focus is near 1 for a root that one source repeats in every sentence and no other has, and 0 for one that none repeats.
func (a *Answers) focus(u *usage) float32 {
	const smoothing = 3 // sentences, so that a very short source proves little
	var peak, sum, squares float32
	for source, ids := range runs(u.sentences, func(id int32) int32 { return a.sentences[id].source }) {
		each := 1 / (a.sources[source].sentences + smoothing)
		share := float32(len(ids)) * each
		peak, sum, squares = max(peak, share-each), sum+share, squares+share*share
	}
	return peak * squares / (sum * sum) // sum²/squares is the effective number of sources
}

// rarity is 1 for a word of one source, and falls to 0.2 for a word of them all. A word of none counts against every
// source, which is what keeps an unrelated question unanswered.
func (a *Answers) rarity(c clue) float32 {
	if len(c.senses) == 0 {
		return 0.8
	}
	others := float64(c.senses[0].sources-1) / float64(len(a.sources))
	return float32(1 - 0.8*math.Pow(others, 0.35))
}

func (c *clue) read(u *usage, trust float32) {
	if u != nil && !slices.ContainsFunc(c.senses, func(s sense) bool { return s.usage == u }) {
		c.senses = append(c.senses, sense{u, trust})
	}
}

// readParaphrase gives the meaning of p to its words, if the question goes on with them from its first clue.
func (a *Answers) readParaphrase(clues []clue, roots []string, p paraphrase) {
	const maxGap = 3
	at := []int{0}
	for _, w := range p.words[1:] {
		from := at[len(at)-1] + 1
		i := slices.Index(roots[from:min(len(roots), from+maxGap+1)], w)
		if i < 0 {
			return
		}
		at = append(at, from+i)
	}
	for _, i := range at {
		c, trust := &clues[i], float32(topicTrust)
		if len(at) > 1 {
			// A phrase is as telling as a word, even when it is made of small ones, and as likely as its literal sense.
			c.importance, trust = max(c.importance, 1/float32(len(at))), phraseTrust
			c.inPhrase = true
			for j := range c.senses {
				c.senses[j].trust = min(c.senses[j].trust, trust)
			}
		}
		for _, r := range p.means {
			c.read(a.roots[r], trust)
		}
	}
}

// readMisspelled reads a word that no source has as a misspelling, or else as a word of the same family: one that
// differs only in its last letters, as "allergy" and "allergen" do, or that has another run into it.
func (a *Answers) readMisspelled(c *clue) {
	a.speller.near(c.text, func(known string, _ int) {
		if len(c.senses) < maxGuesses {
			c.read(a.spellings[known], misspelledTrust)
		}
	})
	const minShared, maxEnding = 5, 3
	if len(c.senses) > 0 || len(c.text) <= minShared {
		return
	}
	first, _ := spell(c.text)
	for _, s := range a.speller[first] {
		n := 0
		for n < min(len(s.text), len(c.text)) && s.text[n] == c.text[n] {
			n++
		}
		switch {
		case len(c.senses) == maxGuesses || n < minShared:
		case max(len(s.text), len(c.text)) <= n+maxEnding && (n > minShared || n == len(s.text)):
			c.read(a.spellings[s.text], familyTrust)
		case n == len(s.text):
			c.read(a.spellings[s.text], runOnTrust)
		}
	}
}
