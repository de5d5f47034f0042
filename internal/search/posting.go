package search

import "slices"

// A posting says that a document has a term: 24 bits of document id, 3 of place and 5 of the title's length.
type posting uint32

const (
	maxDocs   = 1 << 24
	maxLength = 1<<5 - 1
)

// A place is where in a document a term stands. Later ones say more about what the product is.
type place uint8

const (
	inBody place = iota
	inKeywords
	inAside // in the title, after "with", "for" or the like
	inTitle
	asType // the noun of the product's type: "bicycle" in "Road Bicycles"
	inHead // the noun that the title names: "case" in "Leather Case for Phones"
	inHeadAndType
)

func newPosting(doc int, at place, length int) posting {
	return posting(doc)<<8 | posting(at)<<5 | posting(min(length, maxLength))
}

func (p posting) doc() int     { return int(p >> 8) }
func (p posting) place() place { return place(p >> 5 & 7) }
func (p posting) length() int  { return int(p & maxLength) }

// heads is 1 if p is the head of a title or type, and else 0.
func (p posting) heads() int32 {
	if p.place() >= asType {
		return 1
	}
	return 0
}

// types is 1 if p is the head of a type, and else 0.
func (p posting) types() int32 {
	if at := p.place(); at == asType || at == inHeadAndType {
		return 1
	}
	return 0
}

// merge returns the one posting of a term that a document has twice.
func (p posting) merge(q posting) posting {
	if min(p, q).place() == asType && max(p, q).place() == inHead {
		return newPosting(p.doc(), inHeadAndType, p.length())
	}
	return max(p, q)
}

// find returns where the posting of doc is in list, or would be. It is quickest at the end, where NewIndex works.
func find(list []posting, doc int) (int, bool) {
	n := len(list)
	switch {
	case n == 0 || list[n-1].doc() < doc:
		return n, false
	case list[n-1].doc() == doc:
		return n - 1, true
	}
	i, _ := slices.BinarySearch(list, posting(doc)<<8)
	return i, list[i].doc() == doc
}
