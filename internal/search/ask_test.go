package search_test

import (
	"bytes"
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/search"
	"github.com/storetools/storetools/internal/testutil"
)

// TestAskQualityCrossValidated uses only HINT3's training sentences, so designs can be compared on it without spending
// the test questions. Each sentence is asked of pages that lack it, and then of pages that lack its whole topic, where
// the right reply is silence. That is harsh, since a neighbouring topic often remains.
func TestAskQualityCrossValidated(t *testing.T) {
	data := refdata.Read(t, "data/questions/sofmattress_train.csv")
	rows := testutil.Must(csv.NewReader(bytes.NewReader(data)).ReadAll())(t)[1:]
	var topics, prose []string
	for _, row := range rows {
		if !slices.Contains(topics, row[1]) {
			topics = append(topics, row[1])
		}
	}
	without := func(leftOut func(row []string) bool) *search.Answers {
		pages := make([]search.Source, len(topics))
		for _, row := range rows {
			if !leftOut(row) {
				pages[slices.Index(topics, row[1])].Text += row[0] + "\n"
			}
		}
		return search.NewAnswers(pages)
	}
	_, pages := storePages(t, "store")
	for _, page := range pages {
		prose = append(prose, search.Words(page.Text)...)
	}

	random := rand.New(rand.NewPCG(1, 1))
	var right, silent [3]int
	for _, row := range rows {
		words := search.Words(row[0])
		rest := without(func(r []string) bool { return slices.Equal(search.Words(r[0]), words) })
		others := without(func(r []string) bool { return r[1] == row[1] })
		typo, stray := random.IntN(len(row[0])), random.IntN(len(prose)-3)
		for i, question := range []string{
			row[0],
			row[0][:typo] + row[0][typo+1:],
			strings.Join(slices.Concat(words, prose[stray:stray+3]), " "),
		} {
			if got := rest.Ask(question, 1, nil); len(got) > 0 && topics[got[0].Source] == row[1] {
				right[i]++
			}
			if len(others.Ask(question, 1, nil)) == 0 {
				silent[i]++
			}
		}
	}
	for i, form := range []string{"as written", "with a character dropped", "with three stray words"} {
		t.Logf("%s: of %d, right page %d and silent %d", form, len(rows), right[i], silent[i])
		if 100*right[i] < 65*len(rows) || 100*silent[i] < 55*len(rows) {
			t.Errorf("%s: want 65%% right and 55%% silent", form)
		}
	}
}
