package order

import (
	"net/mail"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// belongsTo reports whether an e-mail address or a phone number, as someone
// typed it, is the buyer's.
func (o *Order) belongsTo(email, phone string) bool {
	if email = emailKey(email); email != "" && email == emailKey(o.Buyer.Email) {
		return true
	}
	return samePhone(phone, o.Buyer.Phone) || samePhone(phone, o.Address.Phone)
}

// emailKey drops what a keyboard, a mail program or a sentence adds to an address.
func emailKey(typed string) string {
	typed = strings.ToLower(norm.NFKC.String(typed))
	if a, err := mail.ParseAddress(typed); err == nil {
		typed = a.Address
	}
	typed = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, typed)
	return strings.TrimPrefix(strings.Trim(typed, `<>"'.,;`), "mailto:")
}

var (
	extension   = regexp.MustCompile(`(?i)(x|ext\.?|extension|#)\s*\d+\s*$`)
	countryCode = regexp.MustCompile(`^(1|7|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})`) // ITU-T E.164
)

// nationalPrefixes are the digits, other than zeros, that some countries dial
// before a national number of the given length.
var nationalPrefixes = map[string]struct {
	prefixes []string
	length   int
}{
	"1":   {[]string{"1"}, 10},
	"7":   {[]string{"8"}, 10},             // Russia and Kazakhstan
	"36":  {[]string{"6"}, 9},              // Hungary's 06
	"52":  {[]string{"1", "44", "45"}, 10}, // Mexico's 1, 01, 044 and 045
	"54":  {[]string{"9"}, 10},             // Argentina's mobiles
	"370": {[]string{"8"}, 8},              // Lithuania
	"375": {[]string{"80"}, 9},             // Belarus
}

// national returns a number within a country without any prefix.
func national(code, digits string) string {
	digits = strings.TrimLeft(digits, "0")
	plan := nationalPrefixes[code]
	for _, prefix := range plan.prefixes {
		if rest, ok := strings.CutPrefix(digits, prefix); ok && len(rest) == plan.length {
			return rest
		}
	}
	return digits
}

// samePhone reports whether two numbers are equal but for a country code that one
// lacks, or a national prefix. A number's last digits alone are not enough.
func samePhone(a, b string) bool {
	const shortest = 7
	x, xPlus := phoneKey(a)
	y, yPlus := phoneKey(b)
	if min(len(x), len(y)) < shortest {
		return false
	}
	xCode, yCode := countryCode.FindString(x), countryCode.FindString(y)
	xRest, yRest := national(xCode, x[len(xCode):]), national(yCode, y[len(yCode):])
	if xCode == yCode && xRest == yRest || !yPlus && xRest == national(xCode, y) || !xPlus && yRest == national(yCode, x) {
		return true
	}
	for code := range nationalPrefixes { // if neither names its country, it may be any
		if !xPlus && !yPlus && national(code, x) == national(code, y) {
			return true
		}
	}
	return false
}

// phoneKey returns a number's digits, in any script, without the zeros that are
// dialed before it, and whether it was written with a plus.
func phoneKey(typed string) (digits string, plus bool) {
	typed = extension.ReplaceAllString(norm.NFKC.String(typed), "")
	digits = strings.Map(func(r rune) rune {
		if !unicode.IsDigit(r) {
			return -1
		}
		zero := r // Unicode keeps each script's digits in a run from 0 to 9
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}, typed)
	return strings.TrimLeft(digits, "0"), strings.Contains(typed, "+")
}
