package search

import (
	"regexp"
	"strings"
)

var (
	thousands    = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	decimalComma = regexp.MustCompile(`^\d+,\d$|^\d,\d\d$`)
)

// isOneNumber reports whether the commas in n are part of a number, rather than between numbers.
func isOneNumber(n string) bool { return thousands.MatchString(n) || decimalComma.MatchString(n) }

// plainNumber gives one spelling to "1,500" and "1500", and to "0,5", ".5" and "0.50".
func plainNumber(n string) string {
	if strings.Contains(n, ",") {
		if thousands.MatchString(n) {
			n = strings.ReplaceAll(n, ",", "")
		}
		n = strings.Replace(n, ",", ".", 1)
	}
	if n[0] == '.' {
		n = "0" + n
	}
	if strings.Count(n, ".") == 1 && !strings.Contains(n, "/") {
		n = strings.TrimSuffix(strings.TrimRight(n, "0"), ".")
	}
	return n
}

// numeral returns the digits for a small number that is spelled out, or "".
func numeral(w string) string {
	switch w {
	case "one":
		return "1"
	case "two":
		return "2"
	case "three":
		return "3"
	case "four":
		return "4"
	case "five":
		return "5"
	case "six":
		return "6"
	case "seven":
		return "7"
	case "eight":
		return "8"
	case "nine":
		return "9"
	case "ten":
		return "10"
	case "twelve":
		return "12"
	}
	return ""
}

// Unit returns the one name of a unit that follows a number, or "" if name is no unit.
// A single letter is a unit only when attached: "60w" is power, but "32 W" is a waist and "10 M" a size.
func Unit(name string, attached bool) string {
	if len(name) == 1 && !attached {
		return ""
	}
	return units[name]
}

var units = func() map[string]string {
	m := map[string]string{}
	for line := range strings.SplitSeq(`inch in inches " ''
		ft foot feet '
		yd yds yard yards
		mm millimeter millimeters millimetre millimetres
		cm centimeter centimeters centimetre centimetres
		m meter meters metre metres
		oz ounce ounces
		lb lbs pound pounds
		g gram grams
		kg kgs kilo kilos kilogram kilograms
		ml milliliter milliliters millilitre millilitres
		l liter liters litre litres
		qt quart quarts
		gal gallon gallons
		v volt volts
		w watt watts
		amp amps ampere amperes
		pc pcs piece pieces
		hp horsepower`, "\n") {
		names := strings.Fields(line)
		for _, name := range names {
			m[name] = names[0]
		}
	}
	return m
}()
