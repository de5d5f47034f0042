package search_test

import (
	"os"
	"strings"
	"testing"

	"github.com/storetools/storetools/internal/search"
	"github.com/storetools/storetools/internal/testutil"
)

// TestAskQuality uses two model-written, model-labelled shops. A line of their questions has the question and, if there
// is an answer, the page and some words of the right passage.
func TestAskQuality(t *testing.T) {
	for _, store := range []string{"teashop", "store"} {
		t.Run(store, func(t *testing.T) { checkAnswers(t, store) })
	}
}

func checkAnswers(t *testing.T, store string) {
	names, pages := storePages(t, store)
	answers := search.NewAnswers(pages)
	var answerable, rightPage, rightPassage, unanswerable, silent int
	for line := range strings.Lines(string(testutil.Must(os.ReadFile("testdata/" + store + "/questions.tsv"))(t))) {
		row := strings.Split(strings.TrimSpace(line), "\t")
		got := answers.Ask(row[0], 1, nil)
		if len(row) == 1 {
			if unanswerable++; len(got) == 0 {
				silent++
				continue
			}
		} else if answerable++; len(got) > 0 && names[got[0].Source] == row[1] {
			if rightPage++; strings.Contains(got[0].Passage, row[2]) {
				rightPassage++
				continue
			}
		}
		t.Logf("missed %q: %v", row[0], got)
	}
	t.Logf("of %d, right page %d and right passage %d; of %d, silent %d", answerable, rightPage, rightPassage, unanswerable, silent)
	if 100*rightPassage < 78*answerable || 100*silent < 78*unanswerable {
		t.Error("want 78% right and 78% silent")
	}
}
