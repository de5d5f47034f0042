package sentence

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/storetools/storetools/internal/search"
)

var letterSizes = func() map[string]string {
	m := map[string]string{}
	for group := range strings.SplitSeq("xxs 2xs xxsmall, xs xsmall extrasmall, s small sm, m medium med md, l large lg, "+
		"xl xlarge extralarge, xxl 2xl xxlarge 2xlarge extraextralarge, xxxl 3xl xxxlarge 3xlarge, os onesize", ",") {
		names := strings.Fields(group)
		for _, name := range names {
			m[name] = names[0]
		}
	}
	return m
}()

var (
	halves    = strings.NewReplacer(" 1/2", ".5", " ½", ".5", "½", ".5")
	sizeMarks = strings.NewReplacer(" ", "", "*", "", `"`, "in", "”", "in", "''", "in", "'", "ft", "×", "x", ",", ".")

	// twoSides matches "8ftx10ft", "8by10", "w32l34", "32w34l" and "32/34".
	twoSides = regexp.MustCompile(`^w?([\d.]+)(?:w|in|ft|feet|cm)?(?:xl?|by|[/-]?l)([\d.]+)(?:l|in|inch|inches|ft|feet|foot|cm)?$|^(\d\d)(?:w/?|/)(\d\d)l?$`)
	// oneSide matches the waist "w32" or "32w", and the leg "l34".
	oneSide = regexp.MustCompile(`^(?:w([2-5]\d)|([2-5]\d)w|l([23]\d))$`)

	// sizeSystems stand beside a size without changing which of a product's sizes it is.
	sizeSystems = set("us uk eu eur euro it fr au jp italian french european size mp")
	units       = set(`cm mm m km in inch inches ft foot feet yd yards oz ounce ounces lb lbs pound pounds g gram grams kg kilo kilos
		ml l liter liters litre litres qt quart gal gallon gallons v volt volts w watt watts amp amps mah gb tb mb hp psi btu
		pack piece pieces pcs count ct year years yr yrs month months week weeks day days hour hours minute minutes min mins
		degree degrees mph percent % star stars people person players speed x t c`)
)

// SizeKey returns what the spellings of one size share: "X Large" is "XL",
// "54 cm" is "54cm", "41 1/2" is "41.5", and "W32 L34" is "32x34". A leg alone is "x34".
func SizeKey(size string) string {
	key := sizeMarks.Replace(search.Fold(halves.Replace(size)))
	if letters, ok := letterSizes[strings.ReplaceAll(key, "-", "")]; ok {
		return letters
	}
	if !strings.ContainsAny(key, digits) {
		return key
	}
	if m := twoSides.FindStringSubmatch(key); m != nil {
		return m[1] + m[3] + "x" + m[2] + m[4]
	}
	if m := oneSide.FindStringSubmatch(key); m != nil && m[3] != "" {
		return "x" + m[3]
	} else if m != nil {
		return m[1] + m[2]
	}
	rest := strings.TrimLeft(key, digits)
	if unit := search.Unit(strings.Trim(rest, "-."), true); unit != "" {
		return key[:len(key)-len(rest)] + unit
	}
	return strings.TrimSuffix(key, ".0")
}

const digits = "0123456789."

// sides returns the two numbers of a [SizeKey] such as "32x34".
func sides(key string) (first, second string, ok bool) {
	first, second, _ = strings.Cut(key, "x")
	return first, second, first != "" && second != "" && strings.Trim(first+second, digits) == ""
}

// SizeForm returns what a [SizeKey] has beside its numbers: "cm" for "158cm", and ""
// for "10" and for "xl". A size with a form can be a value of any option.
func SizeForm(key string) string {
	if !strings.ContainsAny(key, digits) || IsLetterSize(key) {
		return ""
	}
	return strings.Trim(key, digits)
}

// multiples holds the units that are a number of a smaller one.
var multiples = map[string]struct {
	times float64
	unit  string
}{"kg": {1000, "g"}, "l": {1000, "ml"}, "m": {1000, "mm"}, "cm": {10, "mm"}, "lb": {16, "oz"}, "ft": {12, "inch"}}

// measure returns the number that a [SizeKey] starts with, and its unit if it has one.
func measure(key string) (n float64, unit string, ok bool) {
	bare := BareSize(key)
	n, err := strconv.ParseFloat(bare, 64)
	_, unit, _ = strings.Cut(key, bare)
	return n, search.Unit(unit, true), err == nil
}

// A Range is the sizes between two numbers.
type Range struct {
	low, high float64
	unit      string
}

func (r *Range) set(n float64, upper, exclusive bool) {
	var margin float64
	if exclusive {
		margin = n / 1e6
	}
	if upper {
		r.high = n - margin
	} else {
		r.low = n + margin
	}
}

// Has reports whether a [SizeKey] is in the range. A number with no unit is taken to have the other's.
func (r *Range) Has(key string) bool {
	n, unit, ok := measure(key)
	if unit != r.unit && unit != "" && r.unit != "" {
		have, want := multiples[unit], multiples[r.unit]
		n, ok = n*max(1, have.times)/max(1, want.times), ok && cmp.Or(have.unit, unit) == cmp.Or(want.unit, r.unit)
	}
	return ok && r.low <= n && n <= r.high
}

// IsLetterSize reports whether a [SizeKey] is one such as "m" or "xl".
func IsLetterSize(key string) bool { return letterSizes[key] != "" }

// SizeKeys returns the key of an attribute's value, and then those of the sizes that it
// also serves for: "S/M" is an M, "Italian 42" a 42, and "158cm" a 158.
func SizeKeys(attribute, value string) []string {
	keys := []string{SizeKey(value)}
	add := func(key string) {
		if key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if IsLetterSize(keys[0]) {
		return keys
	}
	if first, second, ok := sides(keys[0]); ok && (!strings.Contains(value, "/") || strings.ContainsAny(value, "Ww")) {
		return append(keys, first, "x"+second)
	}
	if bare := BareSize(keys[0]); attribute == Length && bare != "" {
		add("x" + bare)
	}
	for part := range strings.FieldsFuncSeq(halves.Replace(value), func(r rune) bool { return strings.ContainsRune("/()|", r) }) {
		key := SizeKey(part)
		add(key)
		if IsLetterSize(key) {
			continue
		}
		add(BareSize(key))
		fields := strings.FieldsFunc(part, func(r rune) bool { return r == ' ' || r == '-' })
		for i, field := range fields {
			// The length in "32 x 34 Slim" is not the size, and "X Large" is no "Large".
			if key := SizeKey(field); (IsLetterSize(key) || unicode.IsDigit(rune(field[0]))) &&
				(i == 0 || !strings.EqualFold(fields[i-1], "x") && !strings.EqualFold(fields[i-1], "extra")) {
				add(key)
				add(BareSize(key))
			}
		}
	}
	return keys
}

// BareSize returns the number in a [SizeKey] such as "158cm", "32x34" or "us10", or "".
func BareSize(key string) string {
	rest := strings.TrimLeftFunc(key, unicode.IsLetter)
	if system := key[:len(key)-len(rest)]; system != "" && !sizeSystems[system] || IsLetterSize(key) {
		return ""
	}
	return rest[:len(rest)-len(strings.TrimLeft(rest, digits))]
}

// SizesIn returns the keys of what may be sizes in a title: the "M" of "Cap (M)", and the
// "54 cm" of "Frame 54 cm".
func SizesIn(title string) (keys []string) {
	fields := strings.FieldsFunc(title, func(r rune) bool { return strings.ContainsRune(" (),", r) })
	for i, field := range fields {
		if field[0] < '0' || field[0] > '9' {
			if key := letterSizes[strings.ReplaceAll(strings.ToLower(field), "-", "")]; key != "" {
				keys = append(keys, key)
			}
			continue
		}
		if i+1 < len(fields) && units[strings.ToLower(fields[i+1])] {
			field += fields[i+1]
		}
		keys = append(keys, SizeKeys(Size, field)...)
	}
	return keys
}
