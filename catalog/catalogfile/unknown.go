package catalogfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// An unknown is a column or element that the format does not have. Ignoring it
// could mean selling at the wrong price, or selling what is gone, so its name and
// its values are checked against each variant that would be on sale.
type unknown struct {
	name string
	hint hint
}

// A hint is what a column's name suggests.
type hint int

const (
	hintNone     hint = iota // only its values can tell
	hintHarmless             // it decides neither price nor availability
	hintSalePrice
	hintSaleDates
	hintPrice
	hintGone  // true means not for sale
	hintShown // false means not for sale
	hintStock
)

func anyWord(pattern string) *regexp.Regexp { return regexp.MustCompile(`(^|-)(` + pattern + `)(-|$)`) }

// hints match a column's name as a handle. The first match counts.
var hints = []struct {
	names *regexp.Regexp
	hint  hint
}{
	{anyWord(`metafields?|^meta|^google-shopping|^attribute|^included|^custom-(label|number)|min(imum)?|max(imum)?|codes?|eligible`), hintHarmless},
	{anyWord(`(sale|special|offer|promo)-(price-)?(starts?|ends?|from|to|until|dates?)`), hintSaleDates},
	{anyWord(`(sales?|special|offer|promo|promotional|reduced|final|current|selling|new)-?price|discount(ed)?(price)?|on-?sale|^sale$|` +
		`(angebots|sonder|aktions)preis|rabatt|soldé|remise|oferta|descuento|desconto|sconto|scontato|korting|aanbieding`), hintSalePrice},
	{anyWord(`costs?|wholesale|purchase|supplier|margin|msrp|rrp|uvp|compare|shipping|tax|vat|net|netto|unit|deposit|installment|loyalty|` +
		`low-stock|pickup|sell-on-\pL+|keeping|per-(pack|box|case|item|order|customer)|photos?|images?|colou?rs|sizes|^(stock|inventory)-location$`), hintHarmless},
	{regexp.MustCompile(`price|pricing|preis|prix|precio|prezzo|preço|prijs|pris$|cena|hinta|fiyat|цена|価格|价格|가격|سعر`), hintPrice},
	{regexp.MustCompile(`^(is-?)?(disabled|inactive|hidden|draft|archived|deleted|discontinued|sold|sold-?out|out-?of-?stock|unavailable|ausverkauft|épuisé|agotado)$`), hintGone},
	{regexp.MustCompile(`^(is-?)?(active|enabled|visible|visibility|published|live|online|for-sale|aktiv|actif|activo|attivo|actief)$`), hintShown},
	{anyWord(`(in)?stock(status|level|qty)?|availability|avail(able)?|inventory|quantity|qty|qoh|on-?hand|left|remaining|` +
		`\pL*bestand|lager\pL*|verfügbar\pL*|lieferbar|menge|disponib\pL+|quantité|cantidad|quantità|quantidade|existencias|estoque|giacenza|voorraad|` +
		`dostępność|наличие|остаток|在庫\pL*|库存|재고|المخزون|الكمية`), hintStock},
	{anyWord(`id|no|number|ref|sku|position|order|sort|rank|priority|ratings?|reviews?|views|sales|points|year|age|size|weight|length|width|height|depth|` +
		`volume|capacity|diameter|measure|count|days|months|limit|download|featured|individually|gift-card|seo|adult|bundle|multipack|identifier`), hintHarmless},
}

// An export's price for one market, such as "Price / Canada", is not the shop's own.
var marketPrice = regexp.MustCompile(`(?i)^price / `)

func classify(name string) unknown {
	if marketPrice.MatchString(name) {
		return unknown{name, hintHarmless}
	}
	handle := catalog.Handle(name)
	for _, h := range hints {
		if h.names.MatchString(handle) {
			return unknown{name, h.hint}
		}
	}
	return unknown{name, hintNone}
}

// addUnknown keeps a value of the unknown column with this index, if it could matter.
func (t *table) addUnknown(r *row, index, line int, text string) {
	const longestValue = 40 // a longer text is prose
	if h := t.unknown[index].hint; h != hintHarmless && (h != hintNone || len(text) <= longestValue) {
		r.add(cell{field: fieldUnknown, number: uint16(index), line: int32(line), text: strings.Clone(text)})
	}
}

var (
	inStockWords   = []string{"instock", "available", "y", "x", "ja", "oui", "sí", "si"}
	shownWords     = []string{"visible", "active", "public", "published", "catalogsearch"}
	soldOutWords   = []string{"outofstock", "soldout", "oos", "unavailable", "notavailable", "discontinued", "ausverkauft", "épuisé", "agotado", "esaurito", "esgotado", "uitverkocht"}
	looksLikeMoney = regexp.MustCompile(`\d[.,]\d\d(\D|$)|\p{Sc}`)
)

// checkUnknown refuses the row's unknown values that seem to overrule what its
// known ones say of v.
func (b *builder) checkUnknown(r *row, v *catalog.Variant) {
	if !v.Available() {
		return
	}
	for _, c := range r.cells {
		if c.field != fieldUnknown || b.said[b.unknown[c.number].name] {
			continue
		}
		u := b.unknown[c.number]
		if what, instead := b.decides(u.hint, c.text, v.Price); what != "" {
			b.reportOnce(u.name, &RowError{Line: int(c.line), Column: u.name, Problem: fmt.Sprintf(
				`this column seems to give %s, but is not one that this format has; %s, or start its name with "Meta:" to have it ignored`, what, b.advice(instead))})
		}
	}
}

// decides returns what a value seems to decide, if anything, and the field that is
// meant for that.
func (b *builder) decides(h hint, text string, price catalog.Money) (what string, instead field) {
	word := flagWord(text)
	yes, isFlag := flags[word]
	yes = yes || slices.Contains(inStockWords, word)
	no := isFlag && !yes || strings.Trim(word, "0") == "" || word == "n"
	saleKnown, stockKnown := b.has[fieldSalePrice], b.has[fieldQuantity] || b.has[fieldAvailable]
	amount, isAmount := b.amount(text)
	cheaper := isAmount && 0 < amount && amount < price.Amount

	switch {
	case h == hintSalePrice && !saleKnown && !no && (!isAmount || amount != price.Amount),
		h == hintPrice && !saleKnown && cheaper,
		// Less than a third of the price is more likely a cost or a measure.
		h == hintNone && !saleKnown && !b.has[fieldListPrice] && cheaper && amount > price.Amount/3 && looksLikeMoney.MatchString(text):
		return "a sale price", fieldSalePrice
	case h == hintSaleDates && saleKnown && !b.has[fieldSaleDates] && !b.has[fieldSaleEnd]:
		return "the dates of a sale", fieldSaleDates
	case h == hintGone && !no && (yes || !isAmount), // a number is a count of sales
		h == hintShown && !yes && !slices.Contains(shownWords, word):
		return "what is for sale", fieldStatus
	case stockKnown:
	case h == hintStock && (!yes || word == "1"), // which may be a count
		h == hintNone && (slices.Contains(soldOutWords, word) || text == "0" && !b.has[fieldTracker]):
		return "stock", fieldQuantity
	}
	return "", 0
}

// amount reads text as a price, and reports whether it is one.
func (b *builder) amount(text string) (int64, bool) {
	if !strings.ContainsAny(text, "0123456789") {
		return 0, false
	}
	decimal, err := b.numbers.read(text, fieldPrice)
	if err != nil {
		return 0, false
	}
	money, err := catalog.ParseMoney(withoutFloatError(decimal), b.numbers.currency)
	return money.Amount, err == nil
}

// advice says where the file's format takes a field.
func (b *builder) advice(f field) string {
	switch {
	case b.format.columns[f] != nil:
	case f == fieldSalePrice:
		return "put the price to pay in Price and the price before a sale in Compare-at price"
	case f == fieldSaleDates:
		f = fieldSaleEnd
	case f == fieldStatus:
		f = fieldPublished
	}
	return "put what it says in a column named " + b.format.columns[f][0]
}
