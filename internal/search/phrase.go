package search

import "math/bits"

// shortlist is how many of the best hits have their phrasing looked at.
const shortlist = 32

// addPhrasing raises the hits whose words stand together as they do in the query, and whose titles say little else.
// It never lowers a score, so the hits stay ahead of those that it was not given.
func (x *Index) addPhrasing(hits []rank, wants []want) {
	const (
		pairBonus    = 0.15 // of the weight of two words that are neighbors
		coverBonus   = 0.06 // of the query's weight, if the query has every word of the title
		openingBonus = 0.02 // of the query's weight, if it has the title's first word, which is often the brand
	)
	type entry struct {
		term termID
		want uint32 // a bit for the position in the query
	}
	var (
		entries = make([]entry, 0, 32)
		filter  [256]bool // spares most terms the search through entries
		weights = make([]float32, 0, maxWants)
		total   float32
	)
	for _, w := range wants {
		if total += w.weight; w.kind == measure || w.kind == stop {
			continue // as in document.names
		}
		for _, r := range w.readings {
			entries = append(entries, entry{r.first, 1 << len(weights)}, entry{r.last, 1 << len(weights)})
			filter[uint8(r.first)], filter[uint8(r.last)] = true, true
		}
		weights = append(weights, w.weight)
	}
	// Fetching the documents in a loop of their own lets the processor wait for all of that memory at once.
	var opening [shortlist]bool // the first word may be wanted
	for i, hit := range hits {
		names := x.docs[hit.doc()].names
		opening[i] = len(names) > 0 && filter[uint8(names[0])]
	}
	for i, hit := range hits {
		doc, score := &x.docs[hit.doc()], hit.score()
		var prev, seen, paired uint32 // sets of wants; paired has the second of each pair
		for j, t := range doc.names {
			if !filter[uint8(t)] {
				prev = 0
				continue
			}
			var here uint32
			for _, e := range entries {
				if e.term == t {
					here |= e.want
				}
			}
			paired |= here & (prev << 1)
			if here&^seen != 0 && j < int(doc.titleEnd) {
				score += total * coverBonus / float32(doc.titleEnd)
				if j == 0 && opening[i] {
					score += total * openingBonus
				}
			}
			prev, seen = here, seen|here
		}
		for ; paired != 0; paired &= paired - 1 {
			j := bits.TrailingZeros32(paired)
			score += pairBonus * (weights[j-1] + weights[j])
		}
		hits[i] = newRank(score, hit.doc()) & (hit | ^tier)
	}
}
