package toolset

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/storetools/storetools/internal/jsonenc"
)

// MaxResult is the most characters that a list result has. Some clients refuse
// a result of 25,000 tokens, and a character is at most about one.
const MaxResult = 24_000

// Fit returns document(k), encoded, for the greatest k from 0 to n that keeps
// it within [MaxResult]. The document must grow with k, and say what it leaves
// out when k < n. The last call of document is for the k that is returned.
func Fit(n int, document func(k int) any) (json.RawMessage, error) {
	var (
		encoded []byte
		last    int
		err     error
	)
	size := func(k int) int {
		encoded, err = jsonenc.Append(encoded[:0], document(k))
		if last = k; k == n && len(encoded) <= MaxResult {
			return len(encoded) // most results, which need no counting
		}
		return utf8.RuneCount(encoded)
	}
	high, highSize := n, size(n)
	if highSize <= MaxResult || err != nil {
		return encoded, err
	}
	// Items are mostly of a size, so a few guesses by proportion tend to settle it.
	const guesses = 4
	low, lowSize := 0, 0
	for try := 0; high-low > 1; try++ {
		k := (low + high) / 2
		if try < guesses {
			k = low + max(1, (high-low)*(MaxResult-lowSize)/(highSize-lowSize))
		}
		if s := size(k); s <= MaxResult {
			low, lowSize = k, s
		} else {
			high, highSize = k, s
		}
	}
	if last != low {
		size(low)
	}
	return encoded, err
}

// Clip cuts text to at most n characters, the last of which is then an ellipsis.
func Clip(text string, n int) string {
	if len(text) <= n {
		return text
	}
	count, cut := 0, 0
	for i := range text {
		if count++; count == n {
			cut = i
		} else if count > n {
			return strings.TrimSpace(text[:cut]) + "…"
		}
	}
	return text
}

// First returns at most n items. It never returns nil, which JSON spells null.
func First[T any](items []T, n int) []T {
	if items == nil {
		return []T{}
	}
	return items[:min(n, len(items))]
}
