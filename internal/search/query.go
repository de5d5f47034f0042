package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A query is read up to these limits, which bound the work of one search.
const (
	maxQueryBytes  = 1024
	maxWants       = 32
	maxGuesses     = 4 // corrections of one word
	maxBoldGuesses = 3 // words that are guessed from their neighbors
)

// A want is one word of a query, with the terms of the index that satisfy it.
type want struct {
	token
	written  string // folded, and otherwise as it was typed
	bit      uint32 // in a set of wants
	readings []reading
	named    int     // documents with a reading in their title or keywords
	nounness float32 // the part of those that have it as their head

	isType bool // some document has it as the head of its type

	weight   float32 // its part in the score
	share    float32 // its part in how fully a document matches; the shares of a query add up to 1
	head     bool    // it names the thing that is wanted
	optional bool    // it helps a document that has it, but is not missed in one that lacks it
}

// A query is a text with what it wants, in order.
type query struct {
	text  string // folded
	wants []want
}

func (x *Index) parse(text string, hints ...string) query {
	text = text[:min(len(text), maxQueryBytes)]
	q := query{text: Fold(text)}
	q.wants = x.wantsOf(q.text)
	x.readCodes(q)
	for _, hint := range hints {
		for _, t := range tokenize(nil, hint) {
			if w := (want{token: t, optional: true}); t.kind == word && len(q.wants) < maxWants && x.read(&w, t.text, 1) != nil {
				q.wants = append(q.wants, w)
			}
		}
	}
	wants := q.wants
	x.readSynonyms(wants)
	usual, typed := x.language(), accents(text)
	for i := range wants {
		if w := &wants[i]; w.kind == word && !w.optional {
			lang := usual
			if typed != unknown && (usual == unknown || len(w.readings) == 0) {
				lang = typed
			}
			forms := x.readPlurals(w, lang)
			x.readCompounds(w, forms, lang)
			x.readRelated(w)
			x.readSplit(w)
		}
	}
	for i := range wants {
		if w := &wants[i]; w.kind == word && !w.optional {
			x.readMistyped(w)
		}
		// A document gets its share from the first reading that it has.
		slices.SortStableFunc(wants[i].readings, func(a, b reading) int { return cmp.Compare(b.trust, a.trust) })
	}
	for i, guessed := 0, 0; i < len(wants) && guessed < maxBoldGuesses; i++ {
		if w := &wants[i]; w.kind == word && !w.optional && len(w.readings) == 0 {
			x.readInContext(wants, i)
			guessed++
		}
	}
	x.weigh(wants)
	markHead(wants)
	for i := range wants {
		if w := &wants[i]; w.kind == word && !w.optional && !w.head {
			x.readFirstPart(w)
		}
	}
	return q
}

// wantsOf returns the words of a folded query, each read as itself and as joined to its neighbor.
func (x *Index) wantsOf(text string) []want {
	tokens := tokenizeFolded(make([]token, 0, 8), text)
	isChatter := func(t token) bool { return t.kind == stop || chatter[t.text] }
	allStop := !slices.ContainsFunc(tokens, func(t token) bool { return t.kind != stop })
	allChatter := !slices.ContainsFunc(tokens, func(t token) bool { return !isChatter(t) })

	wants := make([]want, 0, min(len(tokens), maxWants))
	aside := false
	for i, t := range tokens {
		if len(wants) == maxWants {
			break
		}
		w := want{token: t, written: text[t.start:t.end], optional: isChatter(t) && !allChatter}
		if aside = aside || t.aside; t.kind == stop && !allStop {
			if !allChatter && x.readStopWord(&w, mayBeName(tokens, i)) {
				wants = append(wants, w)
			}
			continue
		}
		w.aside, aside = aside, false
		x.read(&w, t.text, 1)
		if i > 0 && t.kind == word && tokens[i-1].kind != gram {
			x.readJoined(wants, &w, tokens[i-1], text)
		}
		if bare, ok := strings.CutSuffix(t.text, "+"); ok {
			x.readPair(&w, bare, "plus", synonymTrust, true)
		}
		wants = append(wants, w)
	}
	return wants
}

// readJoined reads w and the token before it as one word, which then satisfies both: "bookcase" for "book case".
func (x *Index) readJoined(earlier []want, w *want, before token, text string) {
	if w.text == "plus" {
		x.read(w, before.text+"+", synonymTrust)
	}
	if before.kind != word && before.kind != stop {
		return
	}
	read := func(joined string) {
		x.readWithSynonyms(w, joined, respacedTrust)
		if before.kind == word {
			x.readWithSynonyms(&earlier[len(earlier)-1], joined, respacedTrust)
		}
	}
	read(before.text + w.text)
	if written := strings.TrimSuffix(text[before.start:before.end], "'"); written != before.text {
		read(written + w.text)
	}
}

// readStopWord reports whether w, a stop word, is worth looking for.
func (x *Index) readStopWord(w *want, mayBeName bool) bool {
	if lang := x.language(); lang <= english && functionWord(w.text) != unknown {
		w.optional = lang == unknown // in English, "OG" and "LA" are words like any other
		return x.read(w, w.text, 1) != nil
	}
	return mayBeName && x.read(w, asName(w.text), 1) != nil
}

// asName returns the term of a stop word that is used as a name, such as the brand On.
func asName(stopWord string) string { return stopWord + "^" }

// mayBeName reports whether tokens[i], a stop word of a query, could be a name.
func mayBeName(tokens []token, i int) bool {
	switch t := tokens[i]; {
	case isArticle(t.text):
		return i > 0 && tokens[i-1].kind == word && !chatter[tokens[i-1].text]
	case startsAside(t.text) || t.text == "and" || t.text == "of":
		return i == 0 || i == len(tokens)-1
	}
	return true
}

// lacks returns the words of the query, as they were typed, that have a want in the set missing.
func (q *query) lacks(missing uint32) []string {
	var words []string
	start, end := 0, -1
	for _, w := range q.wants {
		if missing&w.bit == 0 {
			continue
		}
		from, to := int(w.start), int(w.end)
		for w.kind != gram && from > 0 && isAlphanumeric(q.text[from-1]) {
			from--
		}
		for w.kind != gram && to < len(q.text) && isAlphanumeric(q.text[to]) {
			to++
		}
		if from > end {
			start, words = from, append(words, "")
		}
		end = max(end, to)
		words[len(words)-1] = q.text[start:end]
	}
	return words
}

// weigh sets the weight and share of each want. Rare words count for more, and so do those that name a kind of product.
func (x *Index) weigh(wants []want) {
	const (
		// Every word of so short a text matters: having more of them nearly always beats having rarer ones.
		baseWeight = 5
		// A word rarer than this is no more telling, and is often a mistake.
		rarest = 0.001

		nounBoost      = 0.3
		measureWeight  = 0.6 // for each of its two tokens
		optionalWeight = 0.5
	)
	var total float32
	for i := range wants {
		w := &wants[i]
		w.bit = 1 << i
		var docs, heads float32
		for _, r := range w.readings {
			docs = max(docs, r.trust*r.trust*float32(r.docs()))
			if r.last == noTerm {
				w.named += len(r.postings)
				continue
			}
			t := &x.terms[r.last]
			w.named += len(t.postings)
			w.isType = w.isType || t.types > 0 && !r.isGuess()
			heads += float32(t.heads)
		}
		w.nounness = heads / float32(w.named+1)
		n := float64(x.count + 1)
		w.weight = (baseWeight + float32(math.Log(n/(float64(docs)+0.5+rarest*n)))) * (1 + nounBoost*w.nounness)
		if w.kind == measure || i+1 < len(wants) && wants[i+1].kind == measure {
			w.weight *= measureWeight
		}
		if w.optional {
			w.weight *= optionalWeight
			continue
		}
		w.share = w.weight
		total += w.share
	}
	for i := range wants {
		wants[i].share /= total
	}
}

// markHead marks the word that names what is wanted. As in a title, that is the last before any qualifier, unless
// the catalog shows it to describe an earlier one, as in "dress black".
func markHead(wants []want) {
	var head *want
	for i := range wants {
		w := &wants[i]
		if w.aside && head != nil {
			break
		}
		if !w.mayBeHead() || w.optional {
			continue
		}
		if describes := head != nil && w.named > 0 && w.nounness < head.nounness/10; !describes {
			head = w
		}
	}
	if head != nil {
		head.head = true
	}
}
