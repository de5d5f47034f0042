package search

import (
	"maps"
	"slices"
	"strings"
)

// everydaySynonyms holds names for the same goods in any shop, mostly British against American.
const everydaySynonyms = `tee tshirt t-shirt, pant trouser, sweater jumper pullover, sneaker trainer, purse handbag,
	coat jacket, hoodie sweatshirt, flashlight torch, backpack rucksack, swimsuit swimwear, diaper nappy,
	stroller pushchair, bike bicycle, sofa couch, fridge refrigerator, tv television, phone cellphone smartphone,
	woman lady, kid child, wood wooden, wool woolen, barbecue bbq, perfume fragrance, christmas xmas`

// A thesaurus holds each name under its first term.
type thesaurus map[string][]synonym

// A synonym is the terms of a name, with those of the other names for the same thing.
type synonym struct {
	terms  []string
	others [][]string
}

var everyday = func() thesaurus {
	t := thesaurus{}
	for group := range strings.SplitSeq(everydaySynonyms, ",") {
		t.add(strings.Fields(group))
	}
	return t
}()

// newThesaurus returns the everyday synonyms and the given groups.
func newThesaurus(groups [][]string) thesaurus {
	if len(groups) == 0 {
		return everyday
	}
	t := maps.Clone(everyday)
	for _, group := range groups {
		t.add(group)
	}
	return t
}

func (t thesaurus) add(group []string) {
	var names [][]string
	for _, name := range group {
		var terms []string
		for _, tok := range tokenize(nil, name) {
			if tok.kind != stop {
				terms = append(terms, tok.text)
			}
		}
		if len(terms) > 0 {
			names = append(names, terms)
		}
	}
	for i, terms := range names {
		// Clipping keeps append off the lists that all indexes share.
		t[terms[0]] = append(slices.Clip(t[terms[0]]), synonym{terms, slices.Concat(names[:i], names[i+1:])})
	}
}

// readSynonyms lets the other names of a thing satisfy every word of the name that the query uses.
func (x *Index) readSynonyms(wants []want) {
	for i := range wants {
		for _, s := range x.synonyms[wants[i].text] {
			name := wants[i:min(len(wants), i+len(s.terms))]
			if !slices.EqualFunc(name, s.terms, func(w want, term string) bool { return w.text == term }) {
				continue
			}
			for j := range name {
				for _, other := range s.others {
					x.readName(&name[j], other, synonymTrust)
				}
			}
		}
	}
}

// readWithSynonyms reads a term and its other names.
func (x *Index) readWithSynonyms(w *want, term string, trust float32) {
	x.read(w, term, trust)
	for _, s := range x.synonyms[term] {
		if len(s.terms) == 1 {
			for _, other := range s.others {
				x.readName(w, other, trust*synonymTrust)
			}
		}
	}
}

// readName lets the documents with all the terms of a name satisfy w. The last two must be neighbors.
func (x *Index) readName(w *want, terms []string, trust float32) {
	n, had := len(terms), len(w.readings)
	if n == 1 {
		x.read(w, terms[0], trust)
		return
	}
	last, known := x.ids[terms[n-1]]
	if x.readPair(w, terms[n-2], terms[n-1], trust, known && x.terms[last].kind != measure); len(w.readings) == had {
		return
	}
	r := &w.readings[had]
	for _, term := range terms[:n-2] {
		id, known := x.ids[term]
		r.postings = slices.DeleteFunc(r.postings, func(p posting) bool {
			if !known {
				return true
			}
			_, found := find(x.terms[id].postings, p.doc())
			return !found
		})
	}
	if len(r.postings) == 0 {
		w.readings = w.readings[:had]
	}
}
