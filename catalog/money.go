package catalog

import (
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// maxAmount bounds a price so that a full cart's total (500 lines of 10,000)
// fits an int64.
const maxAmount = 1e12

// The codes of the errors from [ParseMoney] and [ParseCurrency].
const (
	CodeInvalidAmount   Code = "invalid_amount"
	CodeInvalidCurrency Code = "invalid_currency"
)

// Money is an amount in the minor units of a currency: 1999 USD is $19.99.
type Money struct {
	Amount   int64  `json:"amount"`
	Currency string `json:"currency"` // ISO 4217, upper case
}

// ParseMoney reads a plain decimal such as "19.99" exactly. It refuses an
// unknown currency, digits finer than the currency's minor unit, and more than
// a trillion minor units.
func ParseMoney(decimal, code string) (Money, error) {
	code, err := ParseCurrency(code)
	if err != nil {
		return Money{}, err
	}
	unsigned, negative := strings.CutPrefix(strings.TrimSpace(decimal), "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	if digits := whole + fraction; digits == "" || strings.Trim(digits, "0123456789") != "" {
		return Money{}, Errorf(CodeInvalidAmount, "%.40q is not an amount such as 19.99.", decimal)
	}
	places := Places(code)
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > places {
		return Money{}, Errorf(CodeInvalidAmount, "%.40q has more than the %d decimal places of %s.", decimal, places, code)
	}
	amount, err := strconv.ParseInt("0"+whole+fraction+strings.Repeat("0", places-len(fraction)), 10, 64)
	if err != nil || amount > maxAmount {
		return Money{}, Errorf(CodeInvalidAmount, "%.40q is too large an amount.", decimal)
	}
	if negative {
		amount = -amount
	}
	return Money{amount, code}, nil
}

// ParseCurrency checks an ISO 4217 code, and returns it in upper case.
func ParseCurrency(code string) (string, error) {
	code = strings.ToUpper(strings.TrimSpace(code))
	switch code {
	case "MRU", "SLE", "VED", "VES", "XCG", "ZWG": // newer than x/text's tables
		return code, nil
	}
	if _, err := currency.ParseISO(code); err != nil {
		return "", Errorf(CodeInvalidCurrency, "%.20q is not a currency code such as USD.", code)
	}
	return code, nil
}

// Places returns the number of decimal places in a currency's minor unit. It
// follows ISO 4217, as payment protocols do, and not the CLDR data of x/text,
// which rounds to what is in use as cash.
func Places(code string) int {
	switch code {
	case "BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "UYI", "VND", "VUV", "XAF", "XOF", "XPF":
		return 0
	case "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND":
		return 3
	case "CLF":
		return 4
	}
	return 2
}

// Times returns the price of n units.
func (m Money) Times(n int) Money { return Money{m.Amount * int64(n), m.Currency} }

// Decimal returns the amount in major units, as [ParseMoney] reads it: "1234.50".
func (m Money) Decimal() string { return m.format("", "") }

// String returns the amount for people to read: "$1,234.50", "KWD 1.250".
func (m Money) String() string { return m.format(symbol(m.Currency), ",") }

func (m Money) format(symbol, thousands string) string {
	digits, negative := strings.CutPrefix(strconv.FormatInt(m.Amount, 10), "-")
	places := Places(m.Currency)
	digits = strings.Repeat("0", max(0, places+1-len(digits))) + digits
	whole := len(digits) - places

	b := make([]byte, 0, 40)
	if negative {
		b = append(b, '-')
	}
	b = append(b, symbol...)
	for i := range len(digits) {
		if i == whole {
			b = append(b, '.')
		} else if 0 < i && i < whole && (whole-i)%3 == 0 {
			b = append(b, thousands...)
		}
		b = append(b, digits[i])
	}
	return string(b)
}

var symbols sync.Map // known currency code → what stands before an amount

func symbol(code string) string {
	if s, ok := symbols.Load(code); ok {
		return s.(string)
	}
	unit, err := currency.ParseISO(code)
	if err != nil {
		return strings.TrimLeft(code+" ", " ")
	}
	s := message.NewPrinter(language.English).Sprint(currency.Symbol(unit))
	if last, _ := utf8.DecodeLastRuneInString(s); unicode.IsLetter(last) {
		s += " "
	}
	symbols.Store(code, s)
	return s
}
