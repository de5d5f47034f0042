package search_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/storetools/storetools/internal/search"
)

// storePages reads a small store's pages. The first line of each file is its title.
func storePages(t testing.TB, store string) (names []string, sources []search.Source) {
	t.Helper()
	files, err := filepath.Glob("testdata/" + store + "/*.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		title, text, _ := strings.Cut(string(data), "\n")
		names = append(names, strings.TrimSuffix(filepath.Base(file), ".txt"))
		sources = append(sources, search.Source{Title: title, Text: text})
	}
	return names, sources
}

var answered = []struct{ question, page, passage string }{
	{"can I send this back?", "refund", "30 days"},
	{"What is your return policy?", "refund", "30 days"},
	{"I changed my mind", "refund", "30 days"},
	{"how long do I have to return something", "refund", "30 days"},
	{"how do i retrun an item", "refund", "request"},
	{"can I return sale items?", "refund", "Sale items"},
	{"Are earrings returnable?", "refund", "earrings"},
	{"when will I get my refund?", "refund", "10 business days"},
	{"my mug arrived broken", "refund", "defective"},
	{"it came damaged", "refund", "defective"},
	{"can I swap it for a different size?", "refund", "another size"},
	{"how much is shipping?", "shipping", "$6"},
	{"is delivery free", "shipping", "over $75"},
	{"how long does delivery take?", "shipping", "3 to 5"},
	{"do you ship to Canada?", "shipping", "Canada"},
	{"do you deliver abroad", "shipping", "Canada"},
	{"do you ship to Brazil?", "shipping", "International"},
	{"will I have to pay customs?", "shipping", "duties"},
	{"where is my order?", "shipping", "tracking number"},
	{"my package never arrived", "shipping", "replacement"},
	{"can you send to a PO box", "shipping", "military"},
	{"do you do overnight shipping", "shipping", "Express"},
	{"do you sell my data?", "privacy", "never sell"},
	{"how do I delete my personal information", "privacy", "delete"},
	{"do you ship internationaly", "shipping", "Canada"},
	{"can I return something?", "refund", "30 days"},
	{"do you use cookies", "privacy", "block them"},
	{"which law governs the terms", "terms", "Oregon"},
	{"do you take paypal", "faq", "PayPal"},
	{"how can I pay?", "faq", "Visa"},
	{"I need to cancel my order", "faq", "within an hour"},
	{"can you gift wrap it", "faq", "$4"},
	{"how do I clean a wool sweater", "faq", "cold water"},
	{"any coupons for students?", "faq", "10%"},
	{"is my bag guaranteed?", "warranty", "five years"},
	{"how can I get in touch", "contact", "555-0100"},
	{"what are your opening hours", "contact", "Monday"},
	{"what size should I get", "sizes", "chest"},
	{"is your cotton organic?", "about", "organic"},
	{"Hi there, I bought a jacket for my brother last week and he hates it, can I return it?", "refund", ""},
}

var unrelated = []string{
	"", "???", "hello", "asdf qwerty", "what is it?", "can you help me",
	"what is the capital of France?",
	"who won the world cup?",
	"what's the weather like in Paris tomorrow?",
	"tell me a joke",
	"what is the weather today?",
	"do you sell pizza?",
	"how do I bake sourdough bread",
	"what is the meaning of life",
	"write me a poem about the ocean",
	"how tall is Mount Everest",
	"my back hurts",
	"what time is the football game",
	"how many days are in a leap year",
	"recommend a good book",
	"what is the airspeed of a swallow",
}

func TestAskFindsThePassage(t *testing.T) {
	names, pages := storePages(t, "store")
	crowd := pages
	for i := range 500 {
		crowd = append(crowd, search.Source{
			Title: fmt.Sprint("Trail diary ", i),
			Text:  "We walked the ridge at dawn with a light pack.\nThe path returns to the lake after a day among the pines.",
		})
	}
	all, crowded := search.NewAnswers(pages), search.NewAnswers(crowd)
	for _, c := range answered {
		page := 0
		for names[page] != c.page {
			page++
		}
		check := func(among string, a *search.Answers, want int) {
			got := a.Ask(c.question, 1, nil)
			if len(got) != 1 || got[0].Source != want || !strings.Contains(got[0].Passage, c.passage) {
				t.Errorf("Ask(%q) of %s = %v, want source %d with %q", c.question, among, got, want, c.passage)
			}
		}
		check("its page alone", search.NewAnswers(pages[page:page+1]), 0)
		check("the store", all, page)
		check("the store and 500 articles", crowded, page)
	}
}

func TestAskIsSilentOnUnrelatedQuestions(t *testing.T) {
	_, pages := storePages(t, "store")
	stores := [][]search.Source{nil, pages}
	for i := range pages {
		stores = append(stores, pages[i:i+1])
	}
	for _, sources := range stores {
		a := search.NewAnswers(sources)
		for _, q := range unrelated {
			if got := a.Ask(q, 1, nil); len(got) > 0 {
				t.Errorf("Ask(%q) of %d pages = %v, want none", q, len(sources), got)
			}
		}
	}
}

func TestAskQuotesPartOfALongText(t *testing.T) {
	filler := strings.Repeat("These terms bind both parties to the extent that the law allows. ", 100)
	const clause = "Batteries must be recycled at a depot."
	for why, text := range map[string]string{
		"one huge paragraph": filler + clause + " " + filler,
		"no headings":        strings.ReplaceAll(filler+clause+" "+filler, ". ", ".\n"),
		"a list":             filler + "\nSpecial rules:\n- Paint is not accepted\n- " + clause + "\n" + filler,
	} {
		got := search.NewAnswers([]search.Source{{Title: "Terms", Text: text}}).Ask("how do I recycle a battery?", 0, nil)
		if len(got) != 1 || !strings.Contains(got[0].Passage, clause) || len(got[0].Passage) > 800 {
			t.Errorf("%s: got %v, want a short passage with %q", why, got, clause)
		}
	}
}

func TestAskFindsAPassingMention(t *testing.T) {
	text := strings.Repeat("These terms bind both parties.\n", 200) +
		"Subject to review, fraud screening and local law, we settle by cheque, wire transfer, bitcoin or money order at our sole discretion."
	got := search.NewAnswers([]search.Source{{Title: "Terms", Text: text}}).Ask("do you accept bitcoin?", 0, nil)
	if len(got) != 1 || !strings.Contains(got[0].Passage, "bitcoin") {
		t.Errorf("got %v, want the passage about bitcoin", got)
	}
}

func TestAskRanksEachSourceOnce(t *testing.T) {
	_, pages := storePages(t, "store")
	a := search.NewAnswers(pages)
	const question = "Returns, shipping, warranty?"
	all := a.Ask(question, 0, nil)
	if len(all) < 3 {
		t.Fatalf("got %v, want three pages or more", all)
	}
	seen := map[int]bool{}
	for i, answer := range all {
		if seen[answer.Source] || i > 0 && answer.Score > all[i-1].Score {
			t.Errorf("answer %d is repeated or out of order: %v", i, all)
		}
		seen[answer.Source] = true
	}
	if diff := cmp.Diff(all[:2], a.Ask(question, 2, nil)); diff != "" {
		t.Errorf("with a limit (-want +got):\n%s", diff)
	}
}

func TestAskInOtherLanguages(t *testing.T) {
	a := search.NewAnswers([]search.Source{
		{Title: "Livraison", Text: "La livraison est gratuite dès 50 €."},
		{Title: "Возврат", Text: "Возврат товара возможен в течение 14 дней."},
		{Title: "سياسة الشحن", Text: "يستغرق الشحن ثلاثة أيام."},
		{Title: "退货政策", Text: "收到商品后七天内可以退货。"},
	})
	for want, question := range []string{"la livraison est-elle gratuite ?", "как оформить возврат?", "كم يستغرق الشحن؟", "我可以退货吗？"} {
		if got := a.Ask(question, 0, nil); len(got) != 1 || got[0].Source != want {
			t.Errorf("Ask(%q) = %v, want source %d", question, got, want)
		}
	}
}

func TestAskWeighsWordsByTheLibrary(t *testing.T) {
	_, pages := storePages(t, "store")
	offers, mention := len(pages), len(pages)+1
	const coins = "Subject to review, fraud screening and local law, we settle by cheque, wire transfer or bitcoin."
	pages = append(pages,
		search.Source{Text: "This week's offer is on socks.\nOne offer applies at a time.\nEach offer ends on Sunday.\nMembers hear of an offer first."},
		search.Source{Title: "Small print", Text: coins},
		search.Source{Title: "Small print", Text: coins})
	a := search.NewAnswers(pages)
	for question, want := range map[string]int{
		"any offers for diwali":   offers,  // a vague word that a page is about
		"whatoffers do you have":  offers,  // run into a word that no page has
		"waht offers do you have": offers,  // two letters swapped
		"do you accept bitcoin?":  mention, // two pages tie, and both state it
	} {
		if got := a.Ask(question, 1, nil); len(got) != 1 || got[0].Source != want {
			t.Errorf("Ask(%q) = %v, want source %d", question, got, want)
		}
	}
}
