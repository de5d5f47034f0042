package search_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/storetools/storetools/internal/search"
)

var shelf = []search.Doc{
	{Title: "Hat Box"},
	{Title: "Wool Hat", Keywords: "Red, Navy, HAT-204-XL"},
	{Title: "Straw Hat", Keywords: "HAT-402-XL"},
	{Title: "Silk Scarf", Body: "Goes with any hat. Soft as a leather sofa."},
	{Title: "Leather Belt", Keywords: "Red"},
	{Title: "Frying Pan, 10 in."},
	{Title: "Frying Pan, 12 in."},
	{Title: "Café Bookcase"},
	{Title: "Rain Coat"},
	{Title: "Strap for Watches"},
	{Title: "Field Watch with Strap"},
	{Title: "Bike Light", Type: "Lights"},
	{Title: "Juliet", Type: "City Bicycles"},
	{Title: "Striped T-Shirt"},
	{Title: "Brake Cable"},
	{Title: "The The"},
	{Title: "Кожаная сумка"},
	{Title: "عطر الورد"},
	{Title: "有机红茶"},
	{Title: "茶杯"},
	{Title: "レザーバッグ"},
	{Title: "가죽가방"},
}

func newIndex(docs []search.Doc) *search.Index {
	return search.NewIndex(len(docs), func(i int) search.Doc { return docs[i] })
}

func titles(docs []search.Doc, ids []int) []string {
	var titles []string
	for _, id := range ids {
		titles = append(titles, docs[id].Title)
	}
	return titles
}

func TestSearch(t *testing.T) {
	x := newIndex(shelf)
	for _, c := range []struct {
		why, query string
		want       []string
	}{
		{"hats, then what is named after them, then mentions", "HATS", []string{"Wool Hat", "Straw Hat", "Hat Box", "Silk Scarf"}},
		{"the same kind of thing, not the same color", "red hat", []string{"Wool Hat", "Straw Hat", "Hat Box"}},
		{"the noun need not come last", "hat red", []string{"Wool Hat", "Straw Hat", "Hat Box"}},
		{"operators are words", "hat OR status:draft", []string{"Wool Hat", "Straw Hat", "Hat Box"}},
		{"a SKU", "hat-402-xl", []string{"Straw Hat", "Wool Hat", "Hat Box"}},
		{"a quote is inches", `12" pan`, []string{"Frying Pan, 12 in.", "Frying Pan, 10 in."}},
		{"ties go by id", "pans", []string{"Frying Pan, 10 in.", "Frying Pan, 12 in."}},
		{"accents", "cafe", []string{"Café Bookcase"}},
		{"split", "book cases", []string{"Café Bookcase"}},
		{"joined", "raincoat", []string{"Rain Coat"}},
		{"another name for the thing", "rain jacket", []string{"Rain Coat"}},
		{"mistyped", "lether blet", []string{"Leather Belt"}},
		{"a slip in the first letter, shown by the next word", "eilk scarf", []string{"Silk Scarf"}},
		{"a short word, shown by the one before", "rain cot", []string{"Rain Coat"}},
		{"unfinished", "bookc", []string{"Café Bookcase"}},
		{"a synonym and another ending", "stripe tee", []string{"Striped T-Shirt"}},
		{"what follows 'for' is not the thing", "watch", []string{"Field Watch with Strap", "Strap for Watches"}},
		{"nor is what follows 'with'", "strap", []string{"Strap for Watches", "Field Watch with Strap"}},
		{"the type says what a thing is", "bike", []string{"Juliet", "Bike Light"}},
		{"chatter", "I'm looking for a cheap belt under 50 dollars", []string{"Leather Belt"}},
		{"only stop words", "the", []string{"The The"}},
		{"Russian", "СУМКИ", []string{"Кожаная сумка"}},
		{"Arabic", "ورد", []string{"عطر الورد"}},
		{"Chinese", "红茶", []string{"有机红茶"}},
		{"one Chinese character", "杯", []string{"茶杯"}},
		{"Japanese, half width", "ﾊﾞｯｸﾞ", []string{"レザーバッグ"}},
		{"Korean", "가방", []string{"가죽가방"}},
		{"not sold", "red lawn mower", nil},
		{"not sold, though a belt is red leather", "red leather armchair", nil},
		{"a real word is not a typo of another", "table", nil},
		{"nonsense", "xqzv 991", nil},
		{"no words", `"*" --`, nil},
	} {
		if diff := cmp.Diff(c.want, titles(shelf, x.Search(c.query, 0, nil))); diff != "" {
			t.Errorf("%s: Search(%q) (-want +got):\n%s", c.why, c.query, diff)
		}
	}
}

func TestEmptyIndex(t *testing.T) {
	x := newIndex(nil)
	if found := append(x.Search("hat", 0, nil), x.Matches("hat", nil)...); len(found) > 0 {
		t.Errorf("got %v, want nothing", found)
	}
}

func TestMatches(t *testing.T) {
	x := newIndex(shelf)
	for _, c := range []struct {
		why, query string
		keep       func(int) bool
		want       []string
	}{
		{"a mention is weaker than a name", "hat", nil, []string{"Hat Box", "Wool Hat", "Straw Hat"}},
		{"every word", "red hat", nil, []string{"Wool Hat"}},
		{"the best of those kept", "red hat", func(id int) bool { return id == 2 }, []string{"Straw Hat"}},
		{"a mention, when there is nothing better", "soft", nil, []string{"Silk Scarf"}},
		{"not an accessory of another type", "bike", nil, []string{"Juliet"}},
		{"nothing", "piano", nil, nil},
	} {
		got := x.Matches(c.query, c.keep)
		slices.Sort(got)
		if diff := cmp.Diff(c.want, titles(shelf, got)); diff != "" {
			t.Errorf("%s: Matches(%q) (-want +got):\n%s", c.why, c.query, diff)
		}
	}
}

var vocabulary = strings.Fields(`red blue wool leather lether hat hats coat rain raincoat light lighting bike bicycle
	t-shirt tee for with the 12 12in 4x6 红茶 сумка cheap hüte hut regenjacke jacke mit d'olive de on c++ ab-1234 ab1234`)

func randomText(r *rand.Rand, most int) string {
	words := make([]string, r.IntN(most+1))
	for i := range words {
		words[i] = vocabulary[r.IntN(1+r.IntN(len(vocabulary)))]
	}
	return strings.Join(words, " ")
}

func randomDoc(r *rand.Rand) search.Doc {
	return search.Doc{Title: randomText(r, 4), Type: randomText(r, 1), Keywords: randomText(r, 2), Body: randomText(r, 8), Codes: []string{randomText(r, 1)}}
}

func randomIndex(r *rand.Rand, n int) *search.Index {
	docs := make([]search.Doc, n)
	for i := range docs {
		docs[i] = randomDoc(r)
	}
	return newIndex(docs)
}

func TestUpdatesGiveWhatANewIndexWould(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{3, 200} { // few, so that terms come and go
		docs, x := make([]search.Doc, size), newIndex(nil)
		for range 50 {
			for range size {
				if id := r.IntN(size); r.IntN(4) == 0 {
					docs[id] = search.Doc{}
					x.Delete(id)
				} else {
					docs[id] = randomDoc(r)
					x.Put(id, docs[id])
				}
			}
			fresh := newIndex(docs)
			for range 20 {
				q := randomText(r, 3)
				if want, got := fresh.Search(q, 0, nil), x.Search(q, 0, nil); !slices.Equal(want, got) {
					t.Fatalf("Search(%q) = %v, want %v", q, got, want)
				}
			}
		}
	}
}

// A limit lets Search skip work, which must never change what comes first.
func TestLimitGivesAPrefix(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	x := randomIndex(r, 2000)
	for range 300 {
		q, limit, every := randomText(r, 4), 1+r.IntN(60), 1+r.IntN(3)
		keep := func(id int) bool { return id%every == 0 }
		all := x.Search(q, 0, keep)
		if diff := cmp.Diff(all[:min(limit, len(all))], x.Search(q, limit, keep), cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("Search(%q, %d) (-want +got):\n%s", q, limit, diff)
		}
		if slices.ContainsFunc(all, func(id int) bool { return !keep(id) }) {
			t.Fatalf("Search(%q) returned a document that keep refused", q)
		}
	}
}

func TestSearchWhileUpdating(t *testing.T) {
	x := newIndex(shelf)
	var wg sync.WaitGroup
	wg.Go(func() {
		for i := range 2000 {
			x.Put(4, search.Doc{Title: fmt.Sprint("Belt ", i)})
			x.Put(len(shelf)+i, search.Doc{Title: "Spare Part"})
		}
	})
	for range 3 {
		wg.Go(func() {
			for range 2000 {
				if got := x.Search("belt", 5, nil); !slices.Equal(got, []int{4}) {
					t.Errorf("Search(belt) = %v during an update, want [4]", got)
					return
				}
			}
		})
	}
	wg.Wait()
}

func TestUpdatesDoNotGrowTheIndex(t *testing.T) {
	heap := func() int64 {
		runtime.GC()
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	x, before := newIndex(shelf), heap()
	for i := range 50_000 {
		newWord := strings.Map(func(r rune) rune { return r - '0' + 'a' }, fmt.Sprint(i))
		x.Put(i%len(shelf), search.Doc{Title: "Hat " + newWord, Keywords: fmt.Sprint(i)})
	}
	if grown := heap() - before; grown > 100<<10 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	runtime.KeepAlive(x)
}

func TestOnlyTheStartOfAHugeQueryIsRead(t *testing.T) {
	query := "belt" + strings.Repeat(" ", 1<<20) + "hat"
	if diff := cmp.Diff([]string{"Leather Belt"}, titles(shelf, newIndex(shelf).Search(query, 0, nil))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// FuzzSearch checks that any text can be indexed, found by its own title, removed again, and asked about.
func FuzzSearch(f *testing.F) {
	for _, d := range shelf {
		f.Add(d.Title, d.Keywords+"\n# "+d.Body)
	}
	f.Add("1 1/", "1,2,.5x 3' \xff'"+strings.Repeat("é。", 500))
	f.Fuzz(func(t *testing.T, title, text string) {
		x, id := newIndex(shelf), len(shelf)
		before := x.Search(text, 0, nil)
		x.Put(id, search.Doc{Title: title, Keywords: text, Body: text})
		if n := len(search.Words(title)); n > 0 && len(title) < 30 && !slices.Contains(x.Search(title, 0, nil), id) {
			t.Errorf("%q is not found by its own title", title)
		}
		x.Delete(id)
		if after := x.Search(text, 0, nil); !slices.Equal(before, after) {
			t.Errorf("Search(%q) = %v after Put and Delete, want %v", text, after, before)
		}
		for _, a := range search.NewAnswers([]search.Source{{Title: title, Text: text}}).Ask(title, 0, nil) {
			if a.Source != 0 || a.Passage == "" || len(a.Passage) > 2500 || !(a.Score > 0) {
				t.Errorf("Ask(%q) gave %+v", title, a)
			}
		}
	})
}
