package toolset_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/storetools/storetools/tool/internal/toolset"
)

func TestFitKeepsAsMuchAsItCan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		// Lengths are cubed, so that some lists are far from even.
		items, scale := make([]string, random.IntN(60)), 1+random.IntN(35)
		want, size := 0, len(`""`)
		for i := range items {
			n := random.IntN(scale)
			items[i] = strings.Repeat([]string{"a", "я"}[i%2], n*n*n)
			if size += n * n * n; size <= toolset.MaxResult {
				want = i + 1
			}
		}
		var last int
		got, err := toolset.Fit(len(items), func(k int) any {
			last = k
			return strings.Join(items[:k], "")
		})
		if err != nil || last != want || string(got) != `"`+strings.Join(items[:want], "")+`"` {
			t.Fatalf("kept %d of %d items in %d characters (error %v), want %d", last, len(items), utf8.RuneCount(got), err, want)
		}
	}
}
