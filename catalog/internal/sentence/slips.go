package sentence

import "strings"

// slips holds the words that state conditions, under their likely misspellings: with a letter
// left out or doubled, two letters swapped, or, in a long word, another vowel.
var slips = func() map[string]string {
	m := map[string]string{}
	for w := range strings.FieldsSeq(`under below between cheapest cheaper expensive available discount discounted without except dollars
		womens medium small large black white green yellow purple orange brown silver blue`) {
		for i := 1; i < len(w); i++ {
			m[w[:i]+w[i+1:]], m[w[:i+1]+w[i:]] = w, w
			if i > 1 {
				m[w[:i-1]+w[i:i+1]+w[i-1:i]+w[i+1:]] = w
			}
			for _, vowel := range "aeiou" {
				if len(w) > 6 && strings.ContainsAny(w[i:i+1], "aeiou") {
					m[w[:i]+string(vowel)+w[i+1:]] = w
				}
			}
		}
	}
	words := set("back blow brow whit women expansive")
	for slip, w := range m {
		if len(slip) < 4 || slip == w || usages[slip] != nil || words[slip] {
			delete(m, slip)
		}
	}
	return m
}()

// corrected returns s with the slips mended that are no words of the store's.
func (s Sentence) corrected(store Store) Sentence {
	text := s.text
	for i := len(s.tokens) - 1; i >= 0; i-- {
		if t := &s.tokens[i]; slips[t.text] != "" && !store.KindSays(nil, t.term, true) {
			text = text[:t.start] + slips[t.text] + text[t.end:]
		}
	}
	if text == s.text {
		return s
	}
	return Parse(text)
}
