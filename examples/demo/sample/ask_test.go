package sample

import (
	"strings"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func TestEverydayQuestionsGetTheirPassage(t *testing.T) {
	library := catalog.NewLibrary(documents("USD"))
	for question, want := range map[string]string{
		"What are your hours of operation?": "Monday to Friday",
		"Do you ship to Germany?":           "We ship to the United States",
		"where are you located":             "18 Alder Lane",
		"who pays for return shipping":      "prepaid label",
		"my parcel is late":                 "tracking number",
		"Can I return something?":           "within 30 days",
		"What is your refund policy?":       "within 30 days",
		"Can I return coffee?":              "Coffee and gift cards",
	} {
		got := library.Find(question, 1, func(d *catalog.Document) bool { return d.Kind.Published() })
		if len(got) != 1 || !strings.Contains(got[0].Text, want) {
			t.Errorf("%q: got %v, want a passage with %q", question, got, want)
		}
	}
}

func TestQuestionsInPartsAndNearMisses(t *testing.T) {
	store := &storetools.Store{Knowledge: catalog.NewLibrary(documents("USD"))}
	for question, want := range map[string][]string{
		"Do you price match?":                                           nil,
		"Do you ship to Canada, and can I return things?":               {"United Kingdom", "within 30 days"},
		"How much is shipping and do you ship abroad?":                  {"Standard shipping costs", "Import duties"},
		"Do you gift wrap? Which cards do you take for payment?":        {"recycled paper", "Visa"},
		"shipping and returns":                                          {"one business day", "within 30 days"},
		"I bought coffee for my tent trip. Do you offer gift wrapping?": {"recycled paper"},
	} {
		answer := testutil.Must(store.Ask(t.Context(), catalog.Question{Text: question}))(t)
		testutil.Contains(t, answer.Text, want...)
		passages := strings.Count(answer.Text, "\n\n") + min(1, len(answer.Text))
		testutil.Equal(t, "passages for "+question, len(want), passages)
	}
}
