package search

import "slices"

// A docSet holds document ids in two bytes each: block i has, in order, the low halves of the ids whose high half is i.
// The words of descriptions are most of an index, and need nothing more.
type docSet [][]uint16

// add adds doc, and reports whether it is new.
func (s *docSet) add(doc int) bool {
	for len(*s) <= doc>>16 {
		*s = append(*s, nil)
	}
	block, low := &(*s)[doc>>16], uint16(doc)
	if n := len(*block); n == 0 || (*block)[n-1] < low {
		*block = append(*block, low)
		return true
	}
	if (*block)[len(*block)-1] == low {
		return false
	}
	i, found := slices.BinarySearch(*block, low)
	if !found {
		*block = slices.Insert(*block, i, low)
	}
	return !found
}

// remove removes doc, which must be there.
func (s docSet) remove(doc int) {
	i, _ := slices.BinarySearch(s[doc>>16], uint16(doc))
	s[doc>>16] = without(s[doc>>16], i)
}

func (s docSet) has(doc int) bool {
	if doc>>16 >= len(s) {
		return false
	}
	_, found := slices.BinarySearch(s[doc>>16], uint16(doc))
	return found
}

func (s docSet) len() (n int) {
	for _, block := range s {
		n += len(block)
	}
	return n
}

// appendPostings appends a posting in the body for each document.
func (s docSet) appendPostings(list []posting) []posting {
	for high, block := range s {
		for _, low := range block {
			list = append(list, newPosting(high<<16|int(low), inBody, 0))
		}
	}
	return list
}

// without deletes list[i], and gives memory back once most of it is unused.
func without[T any](list []T, i int) []T {
	if list = slices.Delete(list, i, i+1); len(list) < cap(list)/4 {
		return slices.Clone(list)
	}
	return list
}
