package search_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools/internal/search"
	"github.com/storetools/storetools/internal/testutil"
)

// titled returns a document for each title. Codes may follow a title, each after "=".
func titled(list string) []search.Doc {
	var docs []search.Doc
	for entry := range strings.SplitSeq(list, "; ") {
		parts := strings.Split(entry, "=")
		docs = append(docs, search.Doc{Title: parts[0], Codes: parts[1:]})
	}
	return docs
}

func TestWordsOfEveryKind(t *testing.T) {
	for _, c := range []struct {
		why, titles string
		first       map[string]string // the first result, which is a full match; "" for no full match
	}{
		{"elision", "Tapenade olive noire; Huile d'olive; Savon à l’argile; Succo all'arancia; L'Oréal Paris; Dacqua Loreto", map[string]string{
			"huile olive": "Huile d'olive", "argile": "Savon à l’argile", "savon d'argile": "Savon à l’argile",
			"arancia": "Succo all'arancia", "loreal": "L'Oréal Paris", "huile de olive": "Huile d'olive",
		}},
		{"compounds", "Regenjacke; Kaffeetasse; Regenjas; Wandelschoenen; Sonnenhut", map[string]string{
			"jacke": "Regenjacke", "jacken": "Regenjacke", "tasse": "Kaffeetasse", "jas": "Regenjas",
			"schoen": "Wandelschoenen", "hüte": "Sonnenhut", "kaffee": "Kaffeetasse",
		}},
		{"compounds in a German catalog", "Lederjacke mit Gürtel; Jackenhalter aus Holz; Ohrring; Hut für Sonne; Ledergürtel", map[string]string{
			"jacke": "Lederjacke mit Gürtel", "ring": "Ohrring", "sonnenhut": "Hut für Sonne", "leder gürtel": "Ledergürtel",
		}},
		{"mixed plurals", "Bocal en verre; Jeu de cartes; Lápiz negro; Luz de mesa; Hut", map[string]string{
			"bocaux": "Bocal en verre", "jeux": "Jeu de cartes", "lápices": "Lápiz negro", "luces": "Luz de mesa", "hüte": "Hut",
		}},
		{"Romance plurals", "Chevaux de bois; Flor seca; Pantalón; Scarpa di pelle; Giochi; Botão; Anel; Bijou", map[string]string{
			"cheval": "Chevaux de bois", "flores": "Flor seca", "pantalones": "Pantalón", "scarpe": "Scarpa di pelle",
			"gioco": "Giochi", "botões": "Botão", "anéis": "Anel", "bijoux": "Bijou",
		}},
		{"Germanic plurals", "Bücher; Tas voor laptop; Doos; Lampe; Stol; Hut", map[string]string{
			"buch": "Bücher", "tassen": "Tas voor laptop", "dozen": "Doos", "lampen": "Lampe", "stolar": "Stol", "huete": "Hut",
		}},
		{"English is left alone", "Cap with Visor; Adjustable Stand; Pin; Can Opener", map[string]string{
			"cape": "", "table": "", "pine": "", "cane": "",
		}},
		{"foreign stop words in English", "Retro High Sneaker; Retro High OG Sneaker for Men; Cap with Visor; LA Cap", map[string]string{
			"retro og": "Retro High OG Sneaker for Men", "la cap": "LA Cap", "og cap": "",
		}},
		{"kana", "りんごジュース; タオル", map[string]string{"リンゴ": "りんごジュース", "たおる": "タオル"}},
		{"signs", "Learning C#; Learning C++; Learning C; Nova S9+ Case; Nova S9 Case; Soap+Towel", map[string]string{
			"learning c++": "Learning C++", "c#": "Learning C#", "learning c": "Learning C", "nova s9+": "Nova S9+ Case",
			"nova s9": "Nova S9 Case", "s9 plus": "Nova S9+ Case", "soap + towel": "Soap+Towel", "f#": "",
		}},
		{"stop words as names", "Trail Shoe; Slip On Shoe; On Road Shoe; Vitamin C Serum; Vitamin A Serum; Mug; The Big Mug", map[string]string{
			"on shoe": "On Road Shoe", "shoe": "Trail Shoe", "vitamin a": "Vitamin A Serum", "the mug": "Mug",
		}},
		{"codes", "Hinge=ZET.0404-20; Wide Hinge=ZET.0404-30; Felt Pad=boxzz77pad; Oat Bar=2001234567893; Gum=036000291452; Drill DX-4410-22; Peg=AB-CD-EF", map[string]string{
			"zet040430": "Wide Hinge", "hinge ZET-0404/30": "Wide Hinge", "040430": "Wide Hinge", "zz77": "Felt Pad",
			"2001234567893": "Oat Bar", "2 001234 567893": "Oat Bar", "567893": "Oat Bar", "0036000291452": "Gum",
			"dx441022": "Drill DX-4410-22", "abcdef": "Peg", "oat bar 2001": "", "zet040440": "",
		}},
		{"spellings", "Grey Scarf; Greyhound Lead", map[string]string{"gray": "Grey Scarf", "grey hound": "Greyhound Lead"}},
	} {
		docs := titled(c.titles)
		x := newIndex(docs)
		for query, want := range c.first {
			got := ""
			if ids := x.Search(query, 1, nil); len(ids) > 0 && x.Parse(query).Has(ids[0]) {
				got = docs[ids[0]].Title
			}
			testutil.Equal(t, c.why+": "+query, want, got)
		}
	}
}

func TestOwnSynonyms(t *testing.T) {
	docs := titled("Bathtub; Hex Key Set; Key Ring; Allen Wrench; Hook and Loop Tape; Loop Tape")
	groups := [][]string{{"tubs", "Bathtub"}, {"allen wrench", "hex key"}, {"velcro", "hook and loop tape"}, {"", "the"}, nil}
	x := search.NewIndex(len(docs), func(i int) search.Doc { return docs[i] }, groups...)
	for query, want := range map[string][]int{"tub": {0}, "allen wrenches": {1, 3}, "hex key": {1, 3}, "velcro": {4}, "wrench": {3}} {
		testutil.Equal(t, query, want, slices.Collect(x.Parse(query).Full().All()))
	}
	testutil.Equal(t, "another index", nil, newIndex(docs).Search("velcro", 0, nil))
}

func TestMeanings(t *testing.T) {
	x := newIndex(titled("Regenjacke; Blue T-Shirt; Cardigan; Bocal"))
	for term, want := range map[string][]string{
		"jacke": {"regenjacke"}, "tee": {"tshirt"}, "cardigen": {"cardigan"}, "bocaux": {"bocal"}, "cardigan": nil, "": nil,
	} {
		testutil.Equal(t, term, want, x.Meanings(term))
	}
}

func TestLacks(t *testing.T) {
	x := newIndex([]search.Doc{
		{Title: "Ridge Belt", Type: "Belts", Keywords: "Sand", Body: "Full-grain leather."},
		{Title: "Spare Belt Buckle", Type: "Buckles"},
		{Title: "Sun Belt Coat", Type: "Coats"},
		{Title: "Juno", Type: "Belts & Straps"},
	})
	testutil.Equal(t, "the right kind first", []int{0, 3, 1}, x.Search("belts", 3, nil))
	for query, want := range map[string][]string{
		"belts":                     nil,
		"I want a lether belt":      {"lether"},
		"a nice leather belt":       nil,
		"belt sander":               {"sander"},
		"Heated belt for Ladies X9": {"heated", "ladies", "x9"},
		"piano":                     {"piano"},
	} {
		testutil.Equal(t, query, want, x.Parse(query).Lacks(0))
	}
}

func TestSearchFullAndLacksAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	x := randomIndex(r, 500)
	for range 300 {
		text, limit := randomText(r, 4), 1+r.IntN(100)
		q := x.Parse(text)
		all, full := q.Search(0, nil), q.Full()
		testutil.Equal(t, text+": page", all[:min(len(all), limit)], q.Search(limit, nil))
		for _, id := range all {
			if lacks := q.Lacks(id); full.Has(id) != (lacks == nil) || full.Has(id) != q.Has(id) {
				t.Fatalf("%q: document %d lacks %q, which Full or Has denies", text, id, lacks)
			}
		}
	}
}
