package search

import (
	"slices"
	"strings"
)

const (
	minCode       = 4 // letters and digits
	maxCode       = 48
	maxQueryCodes = 4
)

// A codeTable holds the codes of each document. Codes are nearly all distinct, so an index of their parts would be
// larger than the rest of the index. They are scanned instead, past a filter that rules out most documents.
type codeTable struct {
	codes   []string // as joinCodes gives them
	filters []uint64 // a bit for each three characters in a row
}

func (t *codeTable) set(id int, codes string) {
	if more := id + 1 - len(t.codes); more > 0 {
		if codes == "" {
			return
		}
		t.codes, t.filters = append(t.codes, make([]string, more)...), append(t.filters, make([]uint64, more)...)
	}
	t.codes[id], t.filters[id] = codes, codeFilter(codes)
}

func codeFilter(s string) (filter uint64) {
	for i := 2; i < len(s); i++ {
		filter |= 1 << ((uint32(s[i-2])<<16 | uint32(s[i-1])<<8 | uint32(s[i])) * 2654435761 >> 26)
	}
	return filter
}

// find returns the documents that have code whole, or else, if inPart is set, within one of their own.
func (t *codeTable) find(code string, inPart bool) []posting {
	var whole, part []posting
	spaced, filter := " "+trimZeros(code)+" ", codeFilter(trimZeros(code))
	for id, f := range t.filters {
		switch {
		case f&filter != filter:
		case strings.Contains(t.codes[id], spaced):
			whole = append(whole, newPosting(id, inHead, 0))
		case inPart && whole == nil && strings.Contains(t.codes[id], code):
			part = append(part, newPosting(id, asType, maxLength))
		}
	}
	if whole != nil {
		return whole
	}
	return part
}

// joinCodes returns the bare codes of d, and the model numbers in its title, with a space on each side of each.
func joinCodes(d Doc) string {
	var all []byte
	add := func(code string) {
		if len(code) >= minCode {
			all = append(append(all, ' '), trimZeros(code)...)
		}
	}
	for _, code := range d.Codes {
		add(bareCode(Fold(code)))
	}
	for field := range strings.FieldsSeq(d.Title) {
		if len(field) > minCode+1 && countDigits(field) >= minPart {
			add(bareCode(Fold(field)))
		}
	}
	if all == nil {
		return ""
	}
	return string(append(all, ' '))
}

// bareCode returns the letters and digits of a folded code.
func bareCode(s string) string {
	return strings.Map(func(r rune) rune {
		if isDigit(r) || isLetter(r) {
			return r
		}
		return -1
	}, s)
}

// trimZeros gives one form to a barcode, which is the same with 12, 13 or 14 digits.
func trimZeros(code string) string {
	if short := strings.TrimLeft(code, "0"); len(code) >= 12 && len(short) >= minCode && countDigits(code) == len(code) {
		return short
	}
	return code
}

func countDigits(s string) (n int) {
	for i := range len(s) {
		if isDigit(rune(s[i])) {
			n++
		}
	}
	return n
}

func isAlphanumeric(c byte) bool { return isDigit(rune(c)) || 'a' <= c && c <= 'z' }

// readCodes lets a code satisfy all the wants that it is typed as: those between two spaces, or the whole of a query
// that is mostly digits.
func (x *Index) readCodes(q query) {
	if len(x.codes.codes) == 0 {
		return
	}
	tried := 0
	for rest := q.wants; len(rest) > 0 && tried < maxQueryCodes; {
		start := strings.LastIndexByte(q.text[:rest[0].start], ' ') + 1
		field, _, _ := strings.Cut(q.text[start:], " ")
		n := 1
		for n < len(rest) && int(rest[n].start) < start+len(field) {
			n++
		}
		if n == len(q.wants) {
			field = q.text
		}
		if x.readCode(rest[:n], field, n == len(q.wants)) {
			tried++
		}
		rest = rest[n:]
	}
	if strings.Contains(q.text, " ") && 2*countDigits(q.text) > len(q.text) {
		x.readCode(q.wants, q.text, false)
	}
}

// readCode reports whether text looked enough like a code to be searched for. Part of a code counts only if it is
// the whole query or means nothing else, or every size and year would find some barcode.
func (x *Index) readCode(wants []want, text string, alone bool) bool {
	digits := countDigits(text)
	isNew := slices.ContainsFunc(wants, func(w want) bool { return len(w.readings) == 0 })
	if len(text) < minCode || digits == 0 && (!alone || !isNew) || digits < minPart && !alone && !isNew {
		return false
	}
	code := bareCode(text)
	if len(code) < minCode || len(code) > maxCode {
		return false
	}
	inPart := digits > 0 && (alone || isNew) && !slices.ContainsFunc(wants, func(w want) bool { return w.kind == measure })
	if digits == len(code) && len(code) < 6 {
		if !alone {
			return false
		}
		inPart = inPart && isNew
	}
	found := x.codes.find(code, inPart)
	for i := range wants {
		wants[i].readPostings(found, 1)
	}
	return true
}
