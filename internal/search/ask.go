package search

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
)

// Ask returns the answers to question, best first and one for each source: at most limit of them, or all if limit is
// not positive. It returns none when nothing answers. If keep is not nil, only the sources that it accepts are used.
//
// The best answer to each part of a question in several parts comes before the rest. A source that is best for two
// parts gives both passages.
func (a *Answers) Ask(question string, limit int, keep func(source int) bool) []Answer {
	question = cut(question, maxQueryBytes)
	found := a.ranked(question, keep)
	best := a.bestOfParts(question, keep)
	if len(best) < 2 {
		best = found[:min(1, len(found))]
	}
	var answers []Answer
	at := map[int32]int{} // by source
	for i, c := range slices.Concat(best, found) {
		j, answered := at[c.source]
		switch {
		case !answered && (limit <= 0 || len(answers) < limit):
			at[c.source] = len(answers)
			answers = append(answers, Answer{int(c.source), a.quote(c).String(), float64(c.score), i < len(best)})
		case answered && i < len(best):
			if more := a.quote(c).String(); !strings.Contains(answers[j].Passage, more) {
				answers[j].Passage += "\n\n" + more
			}
		}
	}
	return answers
}

// ranked returns the candidates for a question, best first. A source may be there more than once.
func (a *Answers) ranked(question string, keep func(source int) bool) []candidate {
	found := a.candidates(question, keep)
	// People wrap what they ask in a story, so each clause is also tried alone.
	if clauses := strings.FieldsFunc(question, func(r rune) bool { return strings.ContainsRune(".,;?!\n", r) }); len(clauses) > 1 {
		for _, clause := range clauses[max(0, len(clauses)-maxClauses):] {
			found = append(found, a.candidates(clause, keep)...)
		}
	}
	slices.SortStableFunc(found, betterFirst)
	return found
}

func betterFirst(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.source, b.source))
}

const (
	// minScore is the line between an answer and silence. It lies above what an unrelated question gets by sharing one
	// passing word with a page, and below what a question gets when a page mentions its whole subject once.
	minScore = 0.27

	// A source on that line answers only if it is clearLead ahead of the next, since a weak match that several sources
	// share comes from words that any question has. The lead that it needs falls to nothing at clearScore.
	clearLead  = minScore / 2
	clearScore = 1.15 * minScore

	maxClauses = 6
)

// A candidate is a source that answers the clues well enough.
type candidate struct {
	source   int32
	score    float32
	clues    []clue
	hits     []sentenceHit
	specific bool // the question asks how, when or where, and not only what the rule is
}

// A sentenceHit says that a sentence has one of the clues, in the best sense that it does.
type sentenceHit struct {
	sentence, clue int32
	trust          float32
}

// candidates returns the sources that answer question, among those that keep accepts.
func (a *Answers) candidates(question string, keep func(source int) bool) []candidate {
	clues := a.parse(question)
	specific := asksForDetail(question)
	var hits []sentenceHit
	for i, c := range clues {
		for _, s := range c.senses {
			for _, id := range s.sentences {
				hits = append(hits, sentenceHit{id, int32(i), s.trust})
			}
		}
	}
	slices.SortFunc(hits, func(a, b sentenceHit) int {
		if a.sentence != b.sentence {
			return int(a.sentence - b.sentence)
		}
		return cmp.Or(int(a.clue-b.clue), cmp.Compare(b.trust, a.trust))
	})
	hits = slices.CompactFunc(hits, func(a, b sentenceHit) bool { return a.sentence == b.sentence && a.clue == b.clue })

	var found []candidate
	var best, next float32
	var stated bool
	for source, hits := range runs(hits, func(h sentenceHit) int32 { return a.sentences[h.sentence].source }) {
		if keep != nil && !keep(int(source)) {
			continue
		}
		c := candidate{source: source, clues: clues, hits: hits, specific: specific}
		score, states := a.score(c)
		if c.score = score; score >= minScore {
			found = append(found, c)
		}
		best, next, stated = max(best, score), max(next, min(best, score)), stated || states
	}
	if !stated && best-next < clearLead*(clearScore-best)/(clearScore-minScore) {
		return nil
	}
	return found
}

// score says how well a source answers, by how much it is about the question's words, and by how close its
// closest sentence comes to the question. It also reports whether one sentence states the question's subject.
//
// Both are measured against the source's own style, so that one threshold serves for a list of short questions,
// which repeats itself, and for legal prose, which has long sentences and may name a thing once.
func (a *Answers) score(c candidate) (score float32, states bool) {
	const (
		shortSentence = 4   // roots
		halfAbout     = 1.5 // times a source's usual count makes it half about a word
		aboutPart     = 0.55
		leastSubject  = 0.6 // vague words alone are less than a subject
		shortSource   = 60  // roots; one mention says more of a source shorter than this
	)
	src := a.sources[c.source]
	wordiness := max(1, src.roots/src.sentences/shortSentence)
	repeats := src.roots / src.distinctRoots // the more a source repeats itself, the less one mention says
	usualCount := repeats * sqrt(repeats) * min(1, sqrt(src.roots/shortSource))

	var total, subject float32
	for _, clue := range c.clues {
		total += clue.weight
		subject += clue.subject()
	}
	var count, trust [maxWants]float32 // by clue
	var closest, fullest, about float32
	var mentions [maxWants]float32 // how many sentences have each clue; a title stands for them all
	var together float32           // the most subject words that one sentence has
	for id, hits := range runs(c.hits, func(h sentenceHit) int32 { return h.sentence }) {
		s := a.sentences[id]
		var ofQuestion, ofSentence float32 // the parts of each that the other has
		var ofSubject, shared float32
		for _, h := range hits {
			if mentions[h.clue] += h.trust * h.trust; s.role == asTitle {
				mentions[h.clue] += src.sentences
			}
			if cl := &c.clues[h.clue]; !cl.inPhrase || h.trust == 1 {
				shared += cl.importance * cl.importance * sqrt(h.trust)
			}
			ofSubject += sqrt(h.trust) * c.clues[h.clue].subject() / max(leastSubject, subject)
			ofQuestion += h.trust * c.clues[h.clue].weight / total
			ofSentence += h.trust * c.clues[h.clue].importance / s.importance
			trust[h.clue] = max(trust[h.clue], h.trust)
			count[h.clue] += h.trust * float32(s.role)
		}
		fullest, together = max(fullest, ofSubject), max(together, shared)
		ofSentence = min(1, ofSentence*wordiness)
		closest = max(closest, ofQuestion*(0.1+0.9*ofSentence*sqrt(ofSentence)))
	}
	for i, clue := range c.clues {
		about += clue.weight / total * sqrt(trust[i]) * count[i] / (count[i] + halfAbout*usualCount)
	}
	// Half of a long question is more evidence than half of a short one.
	score = (aboutPart*about + (1-aboutPart)*closest) * float32(math.Pow(float64(total), 0.3))
	// A sentence with the whole subject of the question answers it, however long it and its source are.
	// So does one with two of its subject words, when they are half of it.
	if fullest > 0.8 || together > 1.7 && fullest > 0.45 {
		return max(score, minScore+score/10), true
	}

	var shared, missed int // subject words
	var isTopic bool       // the source as a whole is about one that it shares
	for i, clue := range c.clues {
		switch {
		case trust[i] > 0 && (clue.importance == 1 || clue.inPhrase):
			shared++
			isTopic = isTopic || mentions[i] >= max(3, src.sentences/8) || mentions[i] > src.sentences/2
		case clue.importance == 1 && len(clue.senses) == 0:
			missed++
		}
	}
	// One shared word is no answer to a question about something that the store never mentions, and vague words
	// are none to any. They count only as far as the source is narrow, saying the same few things in many ways.
	if shared == 0 || shared == 1 && missed > 0 && !isTopic {
		score *= min(1, src.sentences/src.distinctRoots)
	}
	return score, false
}

// isGeneral reports whether the question asks about nothing but what the title of c names.
func (a *Answers) isGeneral(c candidate) bool {
	var inTitle, inMain, elsewhere [maxWants]float32
	for _, h := range c.hits {
		switch s := a.sentences[h.sentence]; {
		case s.role == asTitle:
			inTitle[h.clue] = h.trust
		case s.passage == a.sources[c.source].mainPassage:
			inMain[h.clue] = max(inMain[h.clue], h.trust)
		default:
			elsewhere[h.clue] = max(elsewhere[h.clue], h.trust)
		}
	}
	var titled [maxWants]bool
	for i := range c.clues {
		// "Cookies" brings up a privacy policy, but is not its subject if only a later section says the word.
		titled[i] = inTitle[i] > 0 && max(inTitle[i], inMain[i]) >= elsewhere[i]
	}
	for i, clue := range c.clues {
		if !titled[i] && !clue.isVague() && !isPurchase(clue.text) {
			return false
		}
	}
	return slices.Contains(titled[:], true)
}

// isPurchase reports whether w only says that there was a sale, as in "can I return what I ordered?".
func isPurchase(w string) bool { r := root(w); return r == "order" || r == "buy" || r == "purchas" }

// quote picks the main rule for a general question, and else the passage of c that has the most of the question.
// Between equals, it prefers one whose heading is in the question, and then the first, which usually states the main rule.
func (a *Answers) quote(c candidate) passage {
	const (
		headingBonus = 0.4
		openingBonus = 0.12
		titleTrust   = 0.7
	)
	first := a.sources[c.source].mainPassage
	if !c.specific && a.isGeneral(c) {
		return a.passages[first]
	}
	var inTitle [maxWants]float32
	best, bestScore := first, float32(0)
	for id, hits := range runs(c.hits, func(h sentenceHit) int32 { return a.sentences[h.sentence].passage }) {
		has := inTitle
		var score float32
		for _, h := range hits {
			s := a.sentences[h.sentence]
			if s.role == asTitle {
				// The title holds for every passage, but one that says the word itself is closer.
				inTitle[h.clue] = h.trust * titleTrust
				has[h.clue] = inTitle[h.clue]
				continue
			}
			if !c.specific && c.clues[h.clue].isVague() {
				continue
			}
			has[h.clue] = max(has[h.clue], h.trust)
			if s.role != asText && h.trust == 1 {
				score += headingBonus * c.clues[h.clue].weight / float32(s.tokens)
			}
		}
		for i, clue := range c.clues {
			score += has[i] * clue.weight * clue.importance
		}
		if id == first {
			score += openingBonus
		}
		if score > bestScore {
			best, bestScore = id, score
		}
	}
	return a.passages[best]
}

// runs yields each run of hits that have the same key.
func runs[T any](hits []T, key func(T) int32) iter.Seq2[int32, []T] {
	return func(yield func(int32, []T) bool) {
		for rest := hits; len(rest) > 0; {
			k, n := key(rest[0]), 1
			for n < len(rest) && key(rest[n]) == k {
				n++
			}
			if !yield(k, rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
