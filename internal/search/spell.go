package search

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// A speller finds the known words that a mistyped one may stand for. Words are filed by first letter, which people
// rarely get wrong, and which tells apart many real words: a store with no "table" should not offer a "cable".
type speller map[rune][]spelling

type spelling struct {
	text    string
	letters uint32 // the set of its letters, hashed: a cheap bound on the distance
	length  int16
	start   [2]byte // its second and third bytes, which rule out most completions
}

func spell(w string) (first rune, s spelling) {
	first, _ = utf8.DecodeRuneInString(w)
	s.text = w
	copy(s.start[:], w[min(1, len(w)):])
	for _, r := range w {
		s.letters |= 1 << (r % 32)
		s.length++
	}
	return first, s
}

func (sp speller) add(w string) {
	first, s := spell(w)
	sp[first] = append(sp[first], s)
}

func (sp speller) remove(w string) {
	first, s := spell(w)
	if i := slices.Index(sp[first], s); i >= 0 {
		sp[first] = slices.Delete(sp[first], i, i+1)
	}
}

// The costs of edits. A slip is one that typists and poor spellers often make.
const (
	slipCost = 2
	editCost = 3
)

// tolerance is the greatest cost of edits that leaves a word of n letters recognizable.
func tolerance(n int16) int {
	switch {
	case n < 4:
		return 0
	case n < 5:
		return slipCost
	case n < 7:
		return editCost
	case n < 8:
		return 2 * slipCost
	case n < 10:
		return editCost + slipCost
	}
	return 2 * editCost
}

// near calls found with each known word that w may be a misspelling or the beginning of, and the cost of that guess.
func (sp speller) near(w string, found func(known string, cost int)) {
	first, typed := spell(w)
	if limit := tolerance(typed.length); limit > 0 {
		typed.compare(sp[first], limit, found)
	}
}

// anyNear is like near, but allows one edit of any letter, however short the word. Its guesses need other evidence.
func (sp speller) anyNear(w string, found func(known string, cost int)) {
	_, typed := spell(w)
	for _, words := range sp {
		typed.compare(words, editCost, found)
	}
}

func (typed spelling) compare(words []spelling, limit int, found func(known string, cost int)) {
	w := typed.text
	edits, runes := limit/slipCost, []rune(w)
	for _, s := range words {
		lacks := bits.OnesCount32(typed.letters &^ s.letters)
		if lacks > edits || s.letters == typed.letters && s.text == w {
			continue
		}
		cost := limit + 1
		if longer := int(s.length - typed.length); max(longer, -longer, bits.OnesCount32(s.letters&^typed.letters)) <= edits {
			cost = distance(runes, []rune(s.text), limit)
		}
		if cost <= limit {
			found(s.text, cost)
		} else if lacks == 0 && (s.start == typed.start || len(w) < 3) && strings.HasPrefix(s.text, w) {
			found(s.text, editCost)
		}
	}
}

// distance returns the cost of the edits that turn typed into known, or some number above limit.
func distance(typed, known []rune, limit int) int {
	var rows [3][maxTermBytes + 1]int
	older, old, row := &rows[0], &rows[1], &rows[2]
	for j := range known {
		old[j+1] = old[j] + gapCost(known, j, true)
	}
	for i, a := range typed {
		extra := gapCost(typed, i, false)
		row[0] = old[0] + extra
		least := row[0]
		for j, b := range known {
			cost := min(old[j]+swapCost(a, b), old[j+1]+extra, row[j]+gapCost(known, j, true))
			if i > 0 && j > 0 && a == known[j-1] && b == typed[i-1] {
				cost = min(cost, older[j-1]+slipCost)
			}
			row[j+1], least = cost, min(least, cost)
		}
		if least > limit+editCost-slipCost {
			return least
		}
		older, old, row = old, row, older
	}
	return old[len(known)]
}

// gapCost is the cost of leaving out, or else of adding, the letter w[i].
func gapCost(w []rune, i int, leftOut bool) int {
	if i > 0 && w[i] == w[i-1] || leftOut && len(w) > 4 {
		return slipCost
	}
	return editCost
}

func swapCost(a, b rune) int {
	switch {
	case a == b:
		return 0
	case a < utf8.RuneSelf && b < utf8.RuneSelf && confusable[a]&(1<<(b%32)) != 0:
		return slipCost
	}
	return editCost
}

// confusable holds, for each letter, the set of those that sound like it or are beside it on a keyboard.
var confusable = func() (sets [utf8.RuneSelf]uint32) {
	pair := func(a, b byte) {
		sets[a] |= 1 << (b % 32)
		sets[b] |= 1 << (a % 32)
	}
	for _, chain := range strings.Fields("qwertyuiop asdfghjkl zxcvbnm aeiaoeuayi ou kcsz") {
		for i := range len(chain) - 1 {
			pair(chain[i], chain[i+1])
		}
	}
	return sets
}()
