package search

import (
	"encoding/binary"
	"iter"
	"slices"
)

// Doc is the searchable text of one product.
type Doc struct {
	Title    string
	Type     string   // what the product is, such as "Road Bicycles", which its title may not say
	Keywords string   // vendor, tags, option values and SKUs, one to a line
	Codes    []string // SKUs and barcodes, which are also found without their punctuation or in part
	Body     string
}

// parsedDoc is a Doc as tokens. Making one needs no lock.
type parsedDoc struct {
	tokens                        []token
	titleEnd, typeEnd, keywordEnd int
	head, aside, typeHead         int // positions in tokens; a head that is missing is -1
	codes                         string
	language                      language
}

// parse fills p from d, reusing its memory.
func (p *parsedDoc) parse(d Doc) {
	p.tokens = tokenize(p.tokens[:0], d.Title)
	p.titleEnd = len(p.tokens)
	p.head, p.aside = findHead(p.tokens)

	p.tokens = tokenize(p.tokens, d.Type)
	p.typeEnd = len(p.tokens)
	if p.typeHead, _ = findHead(p.tokens[p.titleEnd:]); p.typeHead >= 0 {
		p.typeHead += p.titleEnd
	}

	p.tokens = tokenize(p.tokens, d.Keywords)
	p.keywordEnd = len(p.tokens)
	p.tokens = tokenize(p.tokens, d.Body)

	p.codes, p.language = joinCodes(d), languageOf(d.Title, p.tokens)
}

// isName reports whether token i, a stop word, stands where grammar would not put it: as a vendor or tag of its own,
// at either end of the title, or as the letter in "Vitamin A".
func (p *parsedDoc) isName(i int) bool {
	t := p.tokens[i]
	closes := i+1 == len(p.tokens) || p.tokens[i+1].opens
	if i >= p.titleEnd {
		return t.opens && closes
	}
	return closes || i == 0 && !isArticle(t.text) || i > 0 && t.text == "a" && p.tokens[i-1].kind == word
}

// namesType reports whether token i ends one of the names in a type such as "Belts & Straps".
func (p *parsedDoc) namesType(i int) bool {
	return p.titleEnd <= i && i < p.typeEnd-1 && p.tokens[i].mayBeHead() && (p.tokens[i+1].opens || p.tokens[i+1].text == "and")
}

// place returns where token i stands.
func (p *parsedDoc) place(i int) place {
	switch {
	case i >= p.keywordEnd:
		return inBody
	case i == p.head:
		return inHead
	case i == p.typeHead || p.namesType(i):
		return asType
	case i < p.aside:
		return inTitle
	case i < p.titleEnd:
		return inAside
	}
	return inKeywords
}

// findHead returns the position of the noun that a title or type names, or -1, and of the aside that follows it.
// In English that noun is the last word before any qualifier.
func findHead(tokens []token) (head, aside int) {
	head = -1
	for i, t := range tokens {
		if t.aside && head >= 0 {
			return head, i
		}
		if t.mayBeHead() {
			head = i
		}
	}
	return head, len(tokens)
}

// mayBeHead leaves out the letters of sizes and model numbers.
func (t token) mayBeHead() bool { return t.kind == word && (len(t.text) > 2 || t.text == "tv") }

// A document is what the index keeps of a Doc.
type document struct {
	// names holds the terms of the title, type and keywords, in order, without stop words and measures.
	names             []termID
	titleEnd, typeEnd int32 // in names
	terms             termSet
	language          language
}

// findPair returns the position in names of the first last that follows a first, or -1.
func (d *document) findPair(first, last termID) int32 {
	for i := 1; i < len(d.names); i++ {
		if d.names[i] == last && d.names[i-1] == first {
			return int32(i)
		}
	}
	return -1
}

// A termSet holds the terms of a document, so that it can be removed: the gaps between their ids, as varints.
type termSet string

// newTermSet sorts ids.
func newTermSet(ids []termID) termSet {
	slices.Sort(ids)
	b, prev := make([]byte, 0, 1024), termID(0)
	for _, id := range ids {
		b, prev = binary.AppendUvarint(b, uint64(id-prev)), id
	}
	return termSet(b)
}

func (s termSet) all() iter.Seq[termID] {
	return func(yield func(termID) bool) {
		for b, id := []byte(s), termID(0); len(b) > 0; {
			gap, size := binary.Uvarint(b)
			if b, id = b[size:], id+termID(gap); !yield(id) {
				return
			}
		}
	}
}
