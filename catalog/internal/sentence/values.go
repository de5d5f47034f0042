package sentence

import (
	"slices"
	"strings"
	"unicode"

	"github.com/storetools/storetools/internal/search"
)

// The attributes that a sentence can ask for.
const (
	Size   = "size"
	Color  = "color"
	Brand  = "brand"
	Gender = "gender"
	Kind   = "kind"
	Word   = "" // anything that a product mentions

	Type  = "type noun" // see [Store.Has]
	Start = "start of " // see [Keys]
)

// Attribute returns the attribute that an option's name stands for: "Shoe Size"
// is [Size]. Any other name is returned folded.
func Attribute(name string) string {
	name = search.Fold(strings.TrimSpace(name))
	for w := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch w {
		case "size", "sizes", "taille", "talla", "taglia", "grosse", "groesse", "maat", "tamanho", "pointure":
			return Size
		case "color", "colors", "colour", "colours", "colorway", "couleur", "farbe", "colore", "kleur", "cor":
			return Color
		}
	}
	switch name {
	case "vendor", "manufacturer":
		return Brand
	case "sex":
		return Gender
	}
	return name
}

// shades holds the basic colors, each with what stores also call it.
var shades = func() map[string][]string {
	m := map[string][]string{}
	for line := range strings.Lines(`black
		white ivory
		gray charcoal anthracite graphite gunmetal
		blue navy indigo cobalt azure
		green olive forest moss sage emerald lime mint
		red burgundy maroon crimson scarlet bordeaux
		brown tan chocolate camel cognac
		yellow mustard lemon
		purple violet lavender lilac plum
		pink blush fuchsia
		orange
		beige
		gold
		silver
		navy
		teal
		turquoise
		burgundy
		maroon`) {
		names := Terms(line)
		m[names[0]] = names[1:]
	}
	return m
}()

// IsColor reports whether a term is a basic color.
func IsColor(term string) bool { _, ok := shades[term]; return ok }

// Shades returns what stores also call a basic color: "navy" for "blue".
func Shades(color string) []string { return shades[color] }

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
	sizeMarks = strings.NewReplacer(" ", "", "*", "", `"`, "in", "inches", "in", "inch", "in", ",", ".")

	// sizeSystems stand beside a size without changing which of a product's sizes it is.
	sizeSystems = set("us uk eu eur euro it fr au jp italian french european size")
	units       = set(`cm mm m km in inch inches ft foot feet yd yards oz ounce ounces lb lbs pound pounds g gram grams kg kilo kilos
		ml l liter liters litre litres qt quart gal gallon gallons v volt volts w watt watts amp amps mah gb tb mb hp psi btu
		pack piece pieces pcs count ct year years yr yrs month months week weeks day days hour hours minute minutes min mins
		degree degrees mph percent % star stars people person players speed x t c`)
)

// SizeKey returns what the spellings of one size share: "X Large" is "XL",
// "54 cm" is "54cm", and "41 1/2" is "41.5".
func SizeKey(size string) string {
	key := sizeMarks.Replace(search.Fold(halves.Replace(size)))
	if letters, ok := letterSizes[strings.ReplaceAll(key, "-", "")]; ok {
		return letters
	}
	return strings.TrimSuffix(key, ".0")
}

// IsLetterSize reports whether a [SizeKey] is one such as "m" or "xl".
func IsLetterSize(key string) bool { return letterSizes[key] != "" }

// SizeKeys returns the key of a store's size, and then those of the sizes that it
// also serves for: "S/M" is an M, "Italian 42" a 42, and "158cm" a 158.
func SizeKeys(value string) []string {
	keys := []string{SizeKey(value)}
	add := func(key string) {
		if key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if IsLetterSize(keys[0]) {
		return keys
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
			// The length in "32 x 34" is not the size, and "X Large" is no "Large".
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
	return rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789."))]
}

// An Audience is a set of those whom a product is for.
type Audience uint8

// The audiences.
const (
	Women Audience = 1 << iota
	Men
	Girls
	Boys
	Kids = Girls | Boys
)

// audience returns whom a word names.
func audience(text string) Audience {
	switch text {
	case "women", "womens", "woman", "womans", "ladies", "female", "wmns", "womenswear", "damen", "femme", "mujer":
		return Women
	case "men", "mens", "man", "mans", "male", "guys", "gents", "gentlemen", "menswear", "herren", "homme", "hombre":
		return Men
	case "unisex":
		return Women | Men
	case "girl", "girls":
		return Girls
	case "boy", "boys":
		return Boys
	case "kid", "kids", "child", "childs", "children", "childrens", "youth", "junior", "juniors", "jr", "toddler", "toddlers", "kinder":
		return Kids
	}
	return 0
}

// AudienceOf returns whom the words of the names say that a product is for.
func AudienceOf(names ...string) (a Audience) {
	for _, name := range names {
		for w := range strings.FieldsFuncSeq(search.Fold(name), func(r rune) bool { return !unicode.IsLetter(r) }) {
			a |= audience(w)
		}
	}
	return a
}

// String returns a word that [AudienceOf] reads as a.
func (a Audience) String() string {
	return map[Audience]string{Women: "women", Men: "men", Women | Men: "unisex", Girls: "girls", Boys: "boys", Kids: "kids"}[a]
}

// IsShade reports whether a term is a basic color or one of its [Shades].
func IsShade(term string) bool { return allShades[term] }

var allShades = func() map[string]bool {
	m := map[string]bool{}
	for color, names := range shades {
		m[color] = true
		for _, name := range names {
			m[name] = true
		}
	}
	return m
}()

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
		keys = append(keys, SizeKeys(field)...)
	}
	return keys
}
