package sentence

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Price is a bound on the price, in thousandths of a major unit.
type Price struct {
	Amount    int64
	Upper     bool // it bounds from above
	Exclusive bool // "under 50" leaves out 50
}

// currencies holds the codes that a sign, word or code may stand for.
var currencies = func() map[string][]string {
	m := map[string][]string{}
	for line := range strings.Lines(`$: USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP BRL UYU
		dollar dollars buck bucks: USD CAD AUD NZD SGD HKD TWD
		€ euro euros: EUR
		£ pound pounds quid: GBP EGP
		¥ ￥ yen yuan 円 元: JPY CNY
		₹ rs rupee rupees: INR PKR LKR NPR
		₩ won: KRW
		₽ rubles: RUB
		₺ lira: TRY
		₪ shekels: ILS
		₱ peso pesos: PHP MXN ARS CLP COP UYU
		₫: VND
		฿ baht: THB
		kr kronor kroner: SEK NOK DKK ISK
		franc francs: CHF
		zl zloty: PLN
		reais: BRL
		rand: ZAR
		dinar dinars: KWD BHD JOD
		dirham dirhams: AED MAD
		riyal riyals: SAR QAR`) {
		names, list, _ := strings.Cut(line, ":")
		codes := strings.Fields(list)
		for name := range strings.FieldsSeq(names) {
			m[name] = codes
		}
		for _, code := range codes {
			m[strings.ToLower(code)] = []string{code}
		}
	}
	return m
}()

var (
	dollarPrefixes = map[string]string{"us": "usd", "c": "cad", "ca": "cad", "a": "aud", "au": "aud", "nz": "nzd", "hk": "hkd", "r": "brl"}
	priceWords     = set("price prices priced cost costs costing")

	numberWords = func() map[string]int64 {
		m := map[string]int64{}
		for i, w := range strings.Fields("one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen") {
			m[w] = int64(i + 1)
		}
		for i, w := range strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety") {
			m[w] = int64(10 * (i + 2))
		}
		return m
	}()
)

// An amount is a number that may be a price.
type amount struct {
	value      int64    // in thousandths
	currencies []string // nil if none is named
	end        int
}

// amount reads the amount at i. A number with a unit, such as "5 kg", is none.
func (r *reader) amount(i int) (a amount, ok bool) {
	if code := dollarPrefixes[r.text(i)]; code != "" && r.text(i+1) == "$" && r.tokens[i+1].gap == 0 {
		a.currencies, i = currencies[code], i+2
	} else if a.currencies = currencies[r.text(i)]; a.currencies != nil {
		i++
	}
	if a.value, a.end = r.number(i); a.end == i {
		return a, false
	}
	next := r.text(a.end)
	if next == "" || r.tokens[a.end].pause() {
		return a, a.currencies != nil || !strings.HasPrefix(r.sentence[r.tokens[a.end-1].end:], `"`)
	}
	weight := strings.HasPrefix(next, "pound") && r.currency != "GBP"
	startsNext := r.tokens[a.end].class == symbol && r.tokens[a.end].gap != 0 && r.isNumber(a.end+1)
	if named := currencies[next]; named != nil && !weight && !startsNext {
		a.currencies = named
		a.end++
	}
	attached := r.tokens[a.end-1].class == number && r.free(a.end) && r.tokens[a.end].class == word && r.tokens[a.end].gap == 0 && next != "ish"
	isUnit := units[next] && next != "min" && (next != "in" || !r.free(a.end+1))
	return a, a.currencies != nil || !isUnit && !attached && r.tokens[a.end].gap != '"' && r.tokens[a.end].gap != '/'
}

func (r *reader) isNumber(i int) bool { return r.free(i) && r.tokens[i].class == number }

// number reads "1,299.50", "1.5k" or "two hundred and fifty", and returns its end.
func (r *reader) number(i int) (thousandths int64, end int) {
	if r.isNumber(i) {
		digits := r.text(i)
		for end = i + 1; len(r.text(i)) < 4 && r.text(end) == "000" && r.tokens[end].gap == ' '; end++ {
			digits += "000"
		}
		value, ok := parseDecimal(digits, r.places)
		switch r.text(end) {
		case "k", "grand", "thousand":
			value, end = value*1000, end+1
		case "hundred":
			value, end = value*100, end+1
		}
		if !ok || value > 1e12 {
			return 0, i
		}
		return int64(math.Round(value * 1000)), end
	}
	var total, group int64
	end = i
	for j := i; j < i+8; j++ {
		switch w := r.text(j); {
		case numberWords[w] > 0 && (group%100 == 0 || group%10 == 0 && numberWords[w] < 10):
			group += numberWords[w]
		case numberWords[w] >= 20 && 0 < group && group < 10: // "four fifty"
			group = 100*group + numberWords[w]
		case w == "couple" && group == 0 && (r.text(j+1) == "hundred" || r.text(j+1) == "of" && r.text(j+2) == "hundred"):
			group = 2
		case w == "of" && r.text(j-1) == "couple":
		case w == "hundred" && group < 100:
			group = max(group, 1) * 100
		case (w == "thousand" || w == "grand") && total == 0:
			total, group = max(group, 1)*1000, 0
		case w == "a" && j == i, w == "and" && j > i && group%100 == 0 && !slices.Contains([]string{r.text(j + 2), r.text(j + 3)}, "hundred"):
			continue
		default:
			return (total + group) * 1000, end
		}
		end = j + 1
	}
	return (total + group) * 1000, end
}

// parseDecimal reads digits with either a point or a comma for the fraction. A last
// group of three digits is thousands, unless the currency has that many places.
func parseDecimal(digits string, places int) (float64, bool) {
	whole, fraction := digits, ""
	if i := strings.LastIndexAny(digits, ".,"); i >= 0 && (len(digits)-i != 4 || places == 3 && digits[i] == '.' || digits[0] == '0') {
		whole, fraction = digits[:i], digits[i+1:]
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(strings.ReplaceAll(whole, ",", ""), ".", "")+"."+fraction, 64)
	return value, err == nil
}

// price reads the bound or range that starts at i.
func (r *reader) price(i int) bool {
	at, negated := i, false
	if m, end := r.phrase(i, negation, negation); m != nothing {
		at, negated = end, true
		for m, _ := r.phrase(at, below, above); (m == nothing || m == atMost) && r.idle(at); m, _ = r.phrase(at, below, above) {
			at++ // "don't want to spend more than"
		}
	}
	m, start := r.phrase(at, below, between)
	for m != nothing && m != between && r.oneOf(start, "of", "is", "my", "price", "budget", "about", "around") ||
		m != nothing && r.text(start) == "a" && (r.text(start+1) == "budget" || r.text(start+1) == "$" && r.tokens[start+1].gap != 0 || r.isNumber(start+1)) {
		start++
	}
	a, ok := r.amount(start)
	if !ok || negated && (m == nothing || m > atLeast) {
		return false
	}
	sure := a.currencies != nil || priceWords[r.text(i-1)]
	bounds, end := []Price{{Amount: a.value}}, a.end
	after, afterEnd := r.phrase(a.end, orLess, orSo)
	if _, another := r.amount(afterEnd); another {
		after, afterEnd = nothing, a.end // "over 20 and under 50"
	}
	switch high, isRange := r.rangeEnd(a, m == between); {
	case isRange:
		if high.currencies != nil {
			a.currencies, sure = high.currencies, true
		}
		if !sure && m == nothing && r.store.Has(Size, SizeKey(r.span(start, high.end))) {
			return false
		}
		bounds, end = []Price{{Amount: min(a.value, high.value)}, {Amount: max(a.value, high.value), Upper: true}}, high.end
	case m == about && after == nothing || after == orSo && (m == nothing || m == about):
		bounds, end = []Price{{Amount: a.value * 8 / 10}, {Amount: a.value * 12 / 10, Upper: true}}, max(end, afterEnd)
	case m >= below && m <= atLeast:
		bounds[0].Upper = m <= atMost != negated
		bounds[0].Exclusive = (m == below || m == above) != negated
		if after == orSo || after != nothing && (after == orLess) == bounds[0].Upper {
			end = afterEnd
		}
	case after != nothing && (sure || r.text(a.end) != "+" || r.tokens[start].gap != 0):
		bounds[0].Upper, end = after == orLess, afterEnd
	case !sure:
		return false
	case m == nothing && (r.text(i-1) == "exactly" || r.text(end) == "exactly"):
		bounds = append(bounds, Price{Amount: a.value, Upper: true})
	case m == nothing && r.store.Has(Word, r.tokens[a.end-1].term) && r.text(i-1) != "for":
		return false // "$50 gift card"
	default:
		bounds[0].Upper = m != between
	}
	if !sure && !r.mayBePrice(i, end, a) {
		return false
	}
	r.bound(i, end, a.currencies, bounds...)
	return true
}

// bound records the bounds that some tokens state, in one of some currencies or in none.
func (r *reader) bound(start, end int, named []string, bounds ...Price) {
	if named != nil && !slices.Contains(named, r.currency) {
		r.Foreign = append(r.Foreign, r.span(start, end))
	} else {
		r.Prices = append(r.Prices, bounds...)
	}
	r.take(start, end)
}

// round reads "in the 300s", which is from 300 to under 400.
func (r *reader) round(i int) bool {
	if r.text(i) != "in" || r.text(i+1) != "the" {
		return false
	}
	at := i + 2
	if currencies[r.text(at)] != nil {
		at++
	}
	low, end := r.number(at)
	if end != at+1 || low == 0 || low%10_000 != 0 || r.joined(i+2) {
		return false
	}
	if r.text(end) == "s" {
		end++
	}
	step := int64(10_000)
	for low%(10*step) == 0 {
		step *= 10
	}
	if !strings.HasSuffix(r.span(at, end), "s") {
		return false
	}
	r.bound(i, end, currencies[r.text(at-1)], Price{Amount: low}, Price{Amount: low + step, Upper: true, Exclusive: true})
	return true
}

// discount reads "20% off" and "half price", which a greater discount meets too.
func (r *reader) discount(i int) bool {
	m, at := r.phrase(i, below, about)
	percent, end := r.number(at)
	switch w := r.text(end); {
	case w == "half" && (r.text(end+1) == "price" || r.text(end+1) == "off"):
		percent, end = 50_000, end+2
	case end > at && (w == "%" || w == "percent"):
		_, end = r.phrase(end+1, orMore, orMore)
		if r.text(end) == "off" || r.text(end) == "discount" {
			end++
		} else if !slices.ContainsFunc(r.tokens[max(0, i-3):i], func(t token) bool { return reductions[t.text] }) {
			return false // "100% cotton"
		}
	default:
		return false
	}
	switch m {
	case above:
		r.PercentOff = int(min(percent/1000+1, 100))
	case nothing, atLeast:
		r.PercentOff = int(min(percent/1000, 100))
	}
	_, end = r.phrase(end, orMore, orMore)
	r.Reduced = true
	r.take(i, end)
	return true
}

var reductions = set("discount discounted reduced down sale save")

// rangeEnd reads the "to 50" that follows an amount.
func (r *reader) rangeEnd(low amount, afterBetween bool) (amount, bool) {
	switch w := r.text(low.end); {
	case w == "up" && r.text(low.end+1) == "to":
		return r.amount(low.end + 2)
	case w == "to" || w == "through" || afterBetween && (w == "and" || w == "und" || w == "et" || w == "y"):
		return r.amount(low.end + 1)
	case w != "" && strings.ContainsRune("-—&", r.tokens[low.end].gap):
		high, ok := r.amount(low.end)
		return high, ok && high.value > low.value
	}
	return amount{}, false
}

// mayBePrice reports whether a bound with no currency is not rather a size, an
// age, a code, or part of a name such as "Air Max 90".
func (r *reader) mayBePrice(start, end int, a amount) bool {
	before := r.text(start - 1)
	r.Doubtful = true
	if r.brand(start) >= a.end || r.isNumber(start) && r.store.Kinds(r.tokens[end-1].term, false) != nil {
		return false // a brand that is a number, or "2 tops"
	}
	if m, _ := r.phrase(start, below, between); r.content(start-1) && r.joined(start) &&
		((m == atMost || m == atLeast) && r.isNumber(start+1) || r.isNumber(start) && !r.store.Has(Type, r.tokens[start-1].term)) {
		return false // "Ghost Max 11", or "Pegasus 40 up to 100"
	}
	if sizeWords[before] && r.isNumber(start) || before == "age" || before == "ages" || before == "aged" || audience(before)&Kids != 0 && a.value <= 18_000 {
		return false
	}
	if t := &r.tokens[start]; start > 0 && (t.gap == 0 || t.gap == '-') && t.class != symbol || t.class == number && t.text[0] == '0' {
		return false
	}
	return !r.isName(start, end)
}
