package search

import "hash/maphash"

// A termFilter is a Bloom filter of the terms of an index. Most forms that a query tries are no words, and the filter
// says so from the processor's cache, where the map of terms is too large to stay.
type termFilter struct {
	blocks []uint64 // a power of two of them
	added  int      // including terms that have since been removed
}

const termsPerBlock = 8

var filterSeed = maphash.MakeSeed()

func (f *termFilter) place(term string) (block *uint64, bits uint64) {
	h := maphash.String(filterSeed, term)
	return &f.blocks[h>>18&uint64(len(f.blocks)-1)], 1<<(h%64) | 1<<(h>>6%64) | 1<<(h>>12%64)
}

func (f *termFilter) mayHave(term string) bool {
	if f.blocks == nil {
		return false
	}
	block, bits := f.place(term)
	return *block&bits == bits
}

// add adds a term, which is among all. A filter that is full is made again from all, with room for half as many more.
func (f *termFilter) add(term string, all map[string]termID) {
	set := func(term string) {
		block, bits := f.place(term)
		*block |= bits
	}
	if f.added++; f.added <= termsPerBlock*len(f.blocks) {
		set(term)
		return
	}
	size := 1
	for size*termsPerBlock < len(all)*3/2 {
		size *= 2
	}
	f.blocks, f.added = make([]uint64, size), len(all)
	for term := range all {
		set(term)
	}
}
