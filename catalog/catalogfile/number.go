package catalogfile

import (
	"cmp"
	"errors"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/unicode/norm"

	"github.com/storetools/storetools/catalog"
)

var (
	errNotNumber = errors.New("is not a number")
	errAmbiguous = errors.New("could have a decimal mark or a thousands mark, and the file's other numbers do not say which; write it as 1234 or as 1234.00")
)

// A currencyError says that a price is not in the currency that the caller gave.
type currencyError struct{ found, wanted string }

func (e *currencyError) Error() string {
	return "the price is in " + e.found + ", but the file is being read as " + e.wanted + "; give the file's own currency, since prices are not converted"
}

var currencyMark = regexp.MustCompile(`^(\pL{3}|\pL{0,2}\p{Sc})? ?[\d.,' ]*\d ?(\pL{3}|\pL{0,2}\p{Sc})?$`)

// currencyIn returns the currency code or symbol beside a number, or "".
func currencyIn(price string) string {
	match := currencyMark.FindStringSubmatch(strings.ToUpper(price))
	if match == nil {
		return ""
	}
	mark := cmp.Or(match[2], match[1])
	if _, err := catalog.ParseCurrency(mark); err != nil && !strings.ContainsFunc(mark, unicode.IsSymbol) {
		return ""
	}
	return mark
}

func isPrice(f field) bool { return f == fieldPrice || f == fieldListPrice || f == fieldSalePrice }

// withoutFloatError turns 36.300000000000004 into 36.3. A spreadsheet computes in
// binary, and is exact to no more than 15 digits.
func withoutFloatError(decimal string) string {
	if _, fraction, _ := strings.Cut(decimal, "."); len(fraction) < 8 {
		return decimal
	}
	x, err := strconv.ParseFloat(decimal, 64)
	if err != nil {
		return decimal
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 13, 64), 64)
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// A numberStyle reads the numbers of one file, in whichever locale it was saved.
type numberStyle struct {
	currency string
	suffix   string        // as a feed writes it after a price
	symbols  []string      // that may stand beside a price
	mark     func() string // the file's decimal mark, or "" if it does not show one
}

func newNumberStyle(t *table, code string) *numberStyle {
	s := &numberStyle{currency: code, suffix: " " + code, symbols: []string{code}}
	if unit, err := currency.ParseISO(code); err == nil {
		p := message.NewPrinter(language.English)
		s.symbols = append(s.symbols, strings.ToUpper(p.Sprint(currency.Symbol(unit))), strings.ToUpper(p.Sprint(currency.NarrowSymbol(unit))))
	}
	s.mark = sync.OnceValue(func() string { return s.survey(t) })
	return s
}

// read returns a number in the form -1234.5.
func (s *numberStyle) read(text string, f field) (string, error) {
	if isPrice(f) {
		text = strings.TrimSuffix(text, s.suffix)
	}
	if whole, fraction, _ := strings.Cut(text, "."); whole != "" && len(fraction) != 3 && strings.Trim(whole+fraction, "0123456789") == "" {
		return text, nil // as exports write it
	}
	withPoint, withComma := s.readings(text, f)
	switch {
	case withPoint == "" && withComma == "":
		if other := currencyIn(text); isPrice(f) && other != "" && !slices.Contains(s.symbols, other) {
			return "", &currencyError{found: other, wanted: s.currency}
		}
		return "", errNotNumber
	case withComma == "" || withComma == withPoint:
		return withPoint, nil
	case withPoint == "" || s.mark() == ",":
		return withComma, nil
	case s.mark() == ".":
		return withPoint, nil
	}
	return "", errAmbiguous
}

// readings returns what text means if the decimal mark is a point, and if it is
// a comma. A reading that makes no number is empty.
func (s *numberStyle) readings(text string, f field) (withPoint, withComma string) {
	text = strings.TrimPrefix(norm.NFKC.String(text), "'")
	if isPrice(f) {
		text = strings.ToUpper(text)
		for _, symbol := range s.symbols {
			text = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(text, symbol), symbol))
		}
	}
	return plainDecimal(text), plainDecimal(swapMarks.Replace(text))
}

var (
	swapMarks  = strings.NewReplacer(".", ",", ",", ".")
	dropGroups = strings.NewReplacer(",", "", " ", "", "'", "", "’", "", "+", "", "−", "-")

	// Groups of two are Indian: 1,23,456.
	decimalForm  = regexp.MustCompile(`^[-+−]?((\d+|[1-9]\d{0,2}([, '’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?|\.\d+)$`)
	exponentForm = regexp.MustCompile(`^-?\d{1,20}(\.\d{1,20})?[eE][-+]?\d\d?$`)
)

// plainDecimal respells a number whose decimal mark is a point, or returns "".
func plainDecimal(text string) string {
	if decimalForm.MatchString(text) {
		return dropGroups.Replace(text)
	}
	if !exponentForm.MatchString(text) {
		return ""
	}
	exact, _ := new(big.Rat).SetString(text)
	places, _ := exact.FloatPrec()
	return exact.FloatString(places)
}

// survey finds the decimal mark from the numbers that have only one reading.
func (s *numberStyle) survey(t *table) string {
	if t.mark != "" {
		return t.mark
	}
	places := catalog.Places(s.currency)
	var points, commas bool
	for _, rows := range t.groups {
		for _, r := range rows {
			for _, f := range []field{fieldPrice, fieldListPrice, fieldSalePrice, fieldQuantity, fieldGrams} {
				if r.get(f) == "" {
					continue
				}
				withPoint, withComma := s.readings(r.get(f), f)
				if withPoint != "" && withComma != "" && (f == fieldQuantity || f != fieldGrams && places == 0) {
					// Neither stock nor yen come in fractions, so 1,500 shows its mark.
					withPoint, withComma = ifWhole(withPoint), ifWhole(withComma)
				}
				points = points || withPoint != "" && withComma == ""
				commas = commas || withComma != "" && withPoint == ""
			}
		}
	}
	switch {
	case commas && !points:
		return ","
	case points && !commas, !commas && t.usualPoint && places >= 3: // 1.250 is how Shopify writes dinars
		return "."
	}
	return ""
}

func ifWhole(decimal string) string {
	if _, fraction, _ := strings.Cut(decimal, "."); strings.Trim(fraction, "0") != "" {
		return ""
	}
	return decimal
}
