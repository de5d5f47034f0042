package bench

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/search/query"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/search"
)

// A ranker returns the positions of the ten best titles for a query.
type ranker func(query string) []int

// storetoolsRanker searches as a tool does: it reads the query for conditions, and says what each product lacks.
func storetoolsRanker(t testing.TB, titles []string) ranker {
	t.Helper()
	products := make([]*catalog.Product, len(titles))
	for i, title := range titles {
		id := strconv.Itoa(i)
		products[i] = &catalog.Product{ID: id, Handle: id, Title: title, Variants: []catalog.Variant{{ID: id}}}
	}
	store, err := memory.New(memory.Data{Products: products})
	if err != nil {
		t.Fatal(err)
	}
	return func(query string) []int {
		found, err := catalog.Search(t.Context(), store.Products, catalog.Request{Query: catalog.Query{Text: query, Limit: 10}})
		if err != nil {
			t.Error(err)
			return nil
		}
		ids := make([]int, len(found.Matches))
		for i, m := range found.Matches {
			ids[i], _ = strconv.Atoi(m.Product.ID)
		}
		return ids
	}
}

// bleveRankers sets bleve up for speed: one segment in memory, BM25, and nothing kept that ranking does not need.
func bleveRankers(t testing.TB, titles []string) (exact, fuzzy ranker) {
	t.Helper()
	field := bleve.NewTextFieldMapping()
	field.Analyzer = en.AnalyzerName
	field.Store, field.IncludeTermVectors, field.IncludeInAll, field.DocValues = false, false, false, false
	mapping := bleve.NewIndexMapping()
	mapping.ScoringModel = "bm25"
	mapping.DefaultMapping = bleve.NewDocumentStaticMapping()
	mapping.DefaultMapping.AddFieldMappingsAt("title", field)
	index, err := bleve.NewUsing("", mapping, scorch.Name, scorch.Name, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { index.Close() })
	batch := index.NewBatch()
	for i, title := range titles {
		if err := batch.Index(strconv.Itoa(i), map[string]any{"title": title}); err != nil {
			t.Fatal(err)
		}
	}
	if err := index.Batch(batch); err != nil {
		t.Fatal(err)
	}
	match := func(text string, fuzziness int) query.Query {
		q := bleve.NewMatchQuery(text)
		q.SetField("title")
		q.SetFuzziness(fuzziness)
		if fuzziness == 0 {
			q.SetBoost(3)
		}
		return q
	}
	with := func(fuzzy bool) ranker {
		return func(text string) []int {
			request := bleve.NewSearchRequest(match(text, 0))
			if fuzzy { // fuzzy terms alone would rank a near miss with the word itself
				request.Query = bleve.NewDisjunctionQuery(request.Query, match(text, 1))
			}
			result, err := index.Search(request)
			if err != nil {
				t.Error(err)
				return nil
			}
			ids := make([]int, len(result.Hits))
			for i, hit := range result.Hits {
				ids[i], _ = strconv.Atoi(hit.ID)
			}
			return ids
		}
	}
	return with(false), with(true)
}

// BenchmarkSearch runs real queries against real titles. ns/op is the mean for one query.
func BenchmarkSearch(b *testing.B) {
	titles, queries := ratedQueries(b)
	exact, fuzzy := bleveRankers(b, titles)
	for _, peer := range []struct {
		name string
		rank ranker
	}{{"storetools", storetoolsRanker(b, titles)}, {"bleve", exact}, {"bleve_fuzzy", fuzzy}} {
		b.Run(peer.name, func(b *testing.B) {
			quality := meanNDCG(peer.rank, queries)
			if quality < 0.3 {
				b.Fatalf("nDCG@10 is %.3f: the ranker is not set up right", quality)
			}
			timeQueries(b, peer.rank, queries)
			b.ReportMetric(quality, "nDCG@10")
		})
	}
}

// timeQueries runs the queries in turn, and reports the median and 99th percentile.
func timeQueries(b *testing.B, rank ranker, queries []ratedQuery) {
	b.ReportAllocs()
	var times []time.Duration
	for i := 0; b.Loop(); i++ {
		start := time.Now()
		rank(queries[i*389%len(queries)].text) // the list is sorted, so a short run must not take only its start
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "p50-ns")
	b.ReportMetric(float64(times[len(times)*99/100]), "p99-ns")
}

// largeCatalog returns 100,000 products. Each has a real title, a SKU and a barcode of its own, and a description of about 1,000 bytes
// that is made of real descriptions and titles.
func largeCatalog(t testing.TB) []search.Doc {
	t.Helper()
	titles, _ := ratedQueries(t)
	var samples []search.Doc
	for _, file := range []string{"old-fashion.csv", "old-bicycles.csv"} {
		products, err := catalogfile.Load(refdata.Path(t, "data/catalogs/"+file), "USD")
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range products {
			samples = append(samples, search.Doc{Type: p.Type, Keywords: p.Vendor + " " + strings.Join(p.Tags, " "), Body: p.Description})
		}
	}
	r := rand.New(rand.NewPCG(1, 1))
	docs := make([]search.Doc, 100_000)
	for i := range docs {
		d := samples[r.IntN(len(samples))]
		d.Title = titles[i%len(titles)]
		d.Keywords += fmt.Sprintf(" SKU-%06d", i)
		d.Codes = []string{fmt.Sprintf("SKU-%06d", i), fmt.Sprint(2e12 + r.Int64N(1e12))}
		for len(d.Body) < 1000 {
			d.Body += "\n" + titles[r.IntN(len(titles))] + "\n" + samples[r.IntN(len(samples))].Body
		}
		d.Body = d.Body[:1000]
		docs[i] = d
	}
	return docs
}

func BenchmarkLargeIndex(b *testing.B) {
	_, queries := ratedQueries(b)
	docs := largeCatalog(b)
	build := func() *search.Index { return search.NewIndex(len(docs), func(i int) search.Doc { return docs[i] }) }
	heap := func() float64 {
		runtime.GC()
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc)
	}
	before := heap()
	x := build()
	size := heap() - before

	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			build()
		}
		b.ReportMetric(size/1e6, "index-MB")
	})
	b.Run("search", func(b *testing.B) {
		timeQueries(b, func(query string) []int { return x.Search(query, 10, nil) }, queries)
	})
	b.Run("search_all", func(b *testing.B) {
		timeQueries(b, func(query string) []int { return x.Search(query, 0, nil) }, queries)
	})
	b.Run("huge_query", func(b *testing.B) {
		query := strings.Repeat(docs[0].Body, 1000)
		for b.Loop() {
			x.Search(query, 10, nil)
		}
	})
	for name, query := range map[string]string{
		"barcode":       docs[500].Codes[1],
		"part_of_codes": "00012a 1000x 0001b 000999 200000 2000000",
		"common_words":  "in x ft white light black steel with wall door made size color cotton fit model wearing italy 1 2 3 4 5 6 8 12 pack kit s m l",
		"unknown_words": strings.Repeat("white lih steel dor light wal black tol ", 4),
		"joined_words":  strings.Repeat("whitelight lightwhite steeldoor inwhite lightin walllight blacksteel ftwhite ", 4),
		"german":        strings.Repeat("türen ers ing ers lights ion ter ess ", 4),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				x.Search(query, 0, nil)
			}
		})
	}
	b.Run("put", func(b *testing.B) {
		r := rand.New(rand.NewPCG(2, 2))
		for b.Loop() {
			x.Put(r.IntN(len(docs)), docs[r.IntN(len(docs))])
		}
	})
}

// BenchmarkAnswers uses 500 pages of 5,000 bytes each.
func BenchmarkAnswers(b *testing.B) {
	docs := largeCatalog(b)
	pages := make([]search.Source, 500)
	for i := range pages {
		pages[i].Title = docs[i].Title
		for _, d := range docs[5*i : 5*i+5] {
			pages[i].Text += "# " + d.Title + "\n" + d.Body + "\n"
		}
	}
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			search.NewAnswers(pages)
		}
	})
	b.Run("long_question", func(b *testing.B) {
		answers := search.NewAnswers(pages)
		question := strings.Repeat("is it white, light, black steel, wall door, made size, cotton fit, model wearing italy 1 2 3 4 6 8 x ft? ", 10)
		for b.Loop() {
			answers.Ask(question, 3, nil)
		}
	})
	b.Run("ask", func(b *testing.B) {
		answers := search.NewAnswers(pages)
		for b.Loop() {
			if len(answers.Ask("how do I wash a cashmere sweater?", 3, nil)) == 0 {
				b.Fatal("no answer")
			}
		}
	})
}
