package catalogfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// A topic is something that a column may decide, and that must not be guessed.
type topic struct {
	what   string
	names  *regexp.Regexp // of such columns, as handles
	fields []field        // that settle it, so that other columns can be ignored
}

func anyWord(pattern string) *regexp.Regexp { return regexp.MustCompile(`(^|-)(` + pattern + `)(-|$)`) }

var (
	stockTopic = &topic{
		"stock",
		anyWord(`(in|outof)?stock(status|level|qty)?|availability|available|inventory|quantity|qty|sold-?out|on-?hand|discontinued|(lager)?bestand|verfügbarkeit|disponib\pL+|voorraad`),
		[]field{fieldQuantity, fieldAvailable},
	}
	topics = []*topic{
		{"a sale price", anyWord(`(sales?|special|offer|promo|promotional|reduced|final|current|selling|new)-?price|discount(ed)?(price)?|on-?sale|^sale$|angebotspreis|sonderpreis`), []field{fieldSalePrice}},
		{"the dates of a sale", anyWord(`(sale|special|offer|promo)-(price-)?(starts?|ends?|from|to|until|dates?)`), []field{fieldSaleDates, fieldSaleEnd}},
		stockTopic,
		{"what is published", regexp.MustCompile(`^(is-?)?(active|enabled|disabled|visible|visibility|hidden|draft|archived|deleted|published)$`), []field{fieldPublished, fieldStatus, fieldVisibility}},
	}

	// These are documented columns, and apps' own data, that only sound as if they decided.
	harmless = anyWord(`metafields|^meta|^google-shopping|^attribute|low-stock|pickup|sell-on-google|min(imum)?|max(imum)?|keeping`)

	soldOutWords = []string{"outofstock", "soldout", "unavailable", "discontinued"}
)

// An unknown is a column or element that the format does not have.
type unknown struct {
	name  string
	topic *topic // that its name suggests, if any
	inert bool   // it is known to decide nothing
}

func classify(name string) unknown {
	handle := catalog.Handle(name)
	u := unknown{name: name, inert: harmless.MatchString(handle)}
	if i := slices.IndexFunc(topics, func(t *topic) bool { return t.names.MatchString(handle) }); i >= 0 {
		u.topic = topics[i]
	}
	return u
}

// checkUnknown refuses a value that seems to decide what no known column does.
// To ignore it would be to sell at the wrong price, or to sell what is gone.
func (t *table) checkUnknown(u unknown, line int, text string) {
	settled := func(about *topic) bool {
		return slices.ContainsFunc(about.fields, func(f field) bool { return t.has[f] })
	}
	about := u.topic
	if about == nil && !settled(stockTopic) && len(text) < 20 && slices.Contains(soldOutWords, keyword(text)) {
		about = stockTopic
	}
	if about == nil || u.inert || settled(about) || strings.TrimSpace(text) == "" || t.said[u.name] {
		return
	}
	advice := "remove it"
	if i := slices.IndexFunc(about.fields, func(f field) bool { return t.format.columns[f] != nil }); i >= 0 {
		advice = fmt.Sprintf("put its values in a column named %s, or remove it", t.format.columns[about.fields[i]][0])
	} else if t.format.columns[fieldListPrice] != nil {
		advice = "put the price to pay in Price and the price before a sale in Compare-at price, and remove it"
	}
	t.reportOnce(u.name, &RowError{Line: line, Column: u.name, Problem: fmt.Sprintf("this column seems to give %s, but is not one that this format has; %s", about.what, advice)})
}
