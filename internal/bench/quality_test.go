package bench

import (
	"bytes"
	"encoding/csv"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/search"
)

// Weights are chosen on the even rows of each data set, so the odd rows show what to expect of other data.
var halves = []string{"tuning half", "held-out half"}

// TestSearchQuality uses the Home Depot Product Search Relevance data, rated by Home Depot's raters.
func TestSearchQuality(t *testing.T) {
	titles, queries := ratedQueries(t)
	rank := storetoolsRanker(t, titles)
	peer, _ := bleveRankers(t, titles)
	var split [2][]ratedQuery
	for i, q := range queries {
		split[i%2] = append(split[i%2], q)
	}
	for i, half := range split {
		got := meanNDCG(rank, half)
		t.Logf("%s: nDCG@10 %.4f, bleve %.4f", halves[i], got, meanNDCG(peer, half))
		if got < 0.405 {
			t.Errorf("%s: want nDCG@10 of at least 0.405", halves[i])
		}
	}
	got := meanNDCG(rank, queries)
	t.Logf("all: nDCG@10 %.4f", got)
	if got < 0.41 {
		t.Error("want nDCG@10 of at least 0.41")
	}
}

type ratedQuery struct {
	text  string
	gains map[int]float64 // by position among the titles; an unrated product has none
}

func ratedQueries(t testing.TB) (titles []string, queries []ratedQuery) {
	t.Helper()
	rows := func(name string) (rows [][]string) {
		for line := range strings.Lines(string(refdata.Read(t, "data/search/"+name))) {
			rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
		}
		return rows[1:]
	}
	position := map[string]int{}
	for i, row := range rows("products.tsv") {
		position[row[0]] = i
		titles = append(titles, row[1])
	}
	gains := map[string]map[int]float64{}
	for _, row := range rows("queries.tsv") {
		gains[row[0]] = map[int]float64{}
		queries = append(queries, ratedQuery{row[1], gains[row[0]]})
	}
	for _, row := range rows("qrels.tsv") {
		relevance, err := strconv.ParseFloat(row[2], 64)
		if err != nil {
			t.Fatal(err)
		}
		gains[row[0]][position[row[1]]] = relevance - 1
	}
	return titles, queries
}

func meanNDCG(rank ranker, queries []ratedQuery) float64 {
	dcg := func(gains []float64) (sum float64) {
		for i, gain := range gains[:min(10, len(gains))] {
			sum += gain / math.Log2(float64(i+2))
		}
		return sum
	}
	var sum float64
	for _, q := range queries {
		var got []float64
		for _, id := range rank(q.text) {
			got = append(got, q.gains[id])
		}
		ideal := slices.Sorted(maps.Values(q.gains))
		slices.Reverse(ideal)
		if dcg(ideal) > 0 {
			sum += dcg(got) / dcg(ideal)
		}
	}
	return sum / float64(len(queries))
}

// TestAnswerQuality uses HINT3's real questions to a mattress store, labelled by its authors. Each topic is an untitled
// page made of its training sentences.
func TestAnswerQuality(t *testing.T) {
	rows := func(name string) [][]string {
		rows, err := csv.NewReader(bytes.NewReader(refdata.Read(t, "data/questions/"+name))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		return rows[1:]
	}
	var topics []string
	var pages []search.Source
	for _, row := range rows("sofmattress_train.csv") {
		if !slices.Contains(topics, row[1]) {
			topics, pages = append(topics, row[1]), append(pages, search.Source{})
		}
		pages[slices.Index(topics, row[1])].Text += row[0] + "\n"
	}
	answers := search.NewAnswers(pages)

	var tallies [2]struct{ answerable, right, unanswerable, silent float64 }
	for i, row := range rows("sofmattress_test.csv") {
		n, got := &tallies[i%2], answers.Ask(row[0], 1, nil)
		if row[1] == "NO_NODES_DETECTED" {
			if n.unanswerable++; len(got) == 0 {
				n.silent++
			}
		} else if n.answerable++; len(got) > 0 && topics[got[0].Source] == row[1] {
			n.right++
		}
	}
	for i, n := range tallies {
		t.Logf("%s: right page first %.0f of %.0f (%.1f%%), silent %.0f of %.0f (%.1f%%)", halves[i],
			n.right, n.answerable, 100*n.right/n.answerable, n.silent, n.unanswerable, 100*n.silent/n.unanswerable)
		if n.right < 0.75*n.answerable || n.silent < 0.7*n.unanswerable {
			t.Errorf("%s: want 75%% right and 70%% silent", halves[i])
		}
	}
}
