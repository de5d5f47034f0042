package catalogfile

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/plaintext"
)

// flags has the words for true and false, with those that spreadsheets write in
// other languages.
var flags = map[string]bool{
	"true": true, "yes": true, "1": true, "wahr": true, "vrai": true, "verdadero": true, "verdadeiro": true, "vero": true, "waar": true,
	"false": false, "no": false, "0": false, "falsch": false, "faux": false, "falso": false, "onwaar": false,
}

var flagWithDecimals = regexp.MustCompile(`^[01][.,]00?$`)

// flagWord returns text as a key of flags. A column of 1 and 0 that has blanks is
// often saved as 1.0 and 0.0.
func flagWord(text string) string {
	if len(text) <= len("1.00") && flagWithDecimals.MatchString(text) {
		return text[:1]
	}
	return keyword(text)
}

func (b *builder) flag(r *row, f field, ifBlank bool) bool {
	text := r.get(f)
	if text == "" {
		return ifBlank
	}
	yes, known := flags[flagWord(text)]
	if !known || strings.ContainsAny(text, "-−–(") { // -1 and (1) are not 1
		b.reject(r, f, "%.40q is not true or false", text)
	}
	return yes
}

// decimal returns a cell's number in the form -1234.5. A blank or bad one is 0.
func (b *builder) decimal(r *row, f field, text string) string {
	if text == "" {
		return "0"
	}
	decimal, err := b.numbers.read(text, f)
	if foreign, ok := errors.AsType[*currencyError](err); ok {
		b.rejectOnce(r, f, foreign.Error())
	} else if err != nil {
		b.reject(r, f, "%.40q %v", text, err)
	}
	return withoutFloatError(cmp.Or(decimal, "0"))
}

func (b *builder) money(r *row, f field) catalog.Money {
	if code := strings.ToUpper(r.get(fieldCurrency)); code != "" && !slices.Contains(b.numbers.symbols, code) {
		b.rejectOnce(r, fieldCurrency, (&currencyError{found: fmt.Sprintf("%.20s", code), wanted: b.numbers.currency}).Error())
	}
	money, err := catalog.ParseMoney(b.decimal(r, f, r.get(f)), b.numbers.currency)
	if err != nil {
		b.reject(r, f, "%s", strings.TrimSuffix(err.Error(), "."))
	} else if money.Amount < 0 {
		b.reject(r, f, "%.40q is below zero", r.get(f))
	}
	return money
}

func (b *builder) whole(r *row, f field, bits int) int64 {
	whole, fraction, _ := strings.Cut(b.decimal(r, f, r.get(f)), ".")
	n, err := strconv.ParseInt(whole, 10, bits)
	if strings.Trim(fraction, "0") != "" {
		b.reject(r, f, "%.40q is not a whole number", r.get(f))
	} else if err != nil {
		b.reject(r, f, "%.40q is too large", r.get(f))
	}
	return n
}

func (b *builder) count(r *row, f field) int { return int(b.whole(r, f, 32)) }

var gramsIn = map[string]float64{
	"g": 1, "gram": 1, "kg": 1000, "kilogram": 1000, "oz": 28.349523125, "ounce": 28.349523125, "lb": 453.59237, "pound": 453.59237,
}

var thousandths = regexp.MustCompile(`^\d+\.\d{3}$`)

// grams reads a weight, which is in the given unit unless it names its own.
func (b *builder) grams(r *row, unit string) int {
	text := r.get(fieldGrams)
	if text == "" {
		return 0
	}
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	factor := gramsIn[strings.TrimSuffix(strings.ToLower(cmp.Or(text[len(number):], unit)), "s")]
	number = strings.TrimSpace(number)
	if factor > 1 && b.usualPoint && thousandths.MatchString(number) {
		number += "0" // 1.250 kg is not 1,250 kg, even where prices have decimal commas
	}
	grams, err := strconv.ParseFloat(b.decimal(r, fieldGrams, number), 64)
	if grams *= factor; err != nil || number == "" || factor == 0 || grams < 0 || grams > math.MaxInt32 {
		b.reject(r, fieldGrams, "%.40q is not a weight in g, kg, oz or lb", text)
		return 0
	}
	return int(math.Round(grams))
}

// id returns the id that the file gives, if it gives one.
func (b *builder) id(r *row, f field, kind string) string {
	if r.get(f) == "" {
		return ""
	}
	n := b.whole(r, f, 64)
	if n < 0 {
		b.reject(r, f, "%d is not an id", n)
	}
	return catalog.LongID(kind, strconv.FormatInt(n, 10))
}

// What a date with no time stands for, in days after its first moment.
const (
	startOfDay = 0
	endOfDay   = 1
)

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05 Z0700", "2006-01-02T15:04:05",
	"2006-01-02T15:04Z07:00", "2006-01-02T15:04Z0700", "2006-01-02T15:04",
}

// time reads text, which is a cell or a part of one. Blank is the zero time.
func (b *builder) time(r *row, f field, text string, days int) time.Time {
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}
	}
	iso := strings.Replace(strings.ReplaceAll(text, "/", "-"), " ", "T", 1)
	if t, err := time.ParseInLocation("2006-1-2", iso, b.zone); err == nil {
		return t.AddDate(0, 0, days).UTC()
	}
	for _, layout := range timeLayouts {
		if t, err := time.ParseInLocation(layout, iso, b.zone); err == nil {
			return t.UTC()
		}
	}
	b.reject(r, f, "%.40q is not a date with the year first, such as 2026-01-31 or 2026-01-31T09:00:00Z", text)
	return time.Time{}
}

// description returns the plain text of a cell that may hold HTML.
func description(markup string) string {
	if markup == "" {
		return ""
	}
	return norm.NFC.String(plaintext.Description(markup))
}

var entity = regexp.MustCompile(`&#?\w+;`)

// withoutEntities decodes the likes of &amp;, which shops leave in names and links.
// It wants the semicolon, so that the "&copy=1" of a link stays.
func withoutEntities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, html.UnescapeString)
}

// splitList cuts text at its commas, except those that a backslash escapes.
func splitList(text string) []string {
	if text == "" {
		return nil
	}
	items := strings.Split(strings.ReplaceAll(text, `\,`, "\x00"), ",")
	for i, item := range items {
		items[i] = strings.ReplaceAll(strings.TrimSpace(item), "\x00", ",")
	}
	return items
}

// distinct returns each value that is not blank once, trimmed and in order.
func distinct(values []string) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, value := range values {
		if value = strings.TrimSpace(value); !seen[value] {
			seen[value], kept = true, append(kept, value)
		}
	}
	return kept
}
