package sentence

import (
	"strings"
	"unicode"

	"github.com/storetools/storetools/internal/search"
)

// The attributes that a sentence can ask for.
const (
	Size   = "size"
	Length = "length" // of the leg, where the size is the waist
	Color  = "color"
	Brand  = "brand"
	Gender = "gender"
	Kind   = "kind"
	Word   = "" // anything that a product mentions

	Type   = "type noun"   // see [Store.Has]
	Denied = "denied"      // see [Prose]
	Option = "option name" // see [Store.Has]
	Start  = "start of "   // see [Keys]
)

// Attribute returns the attribute that an option's name stands for: "Shoe Size"
// is [Size]. Any other name is returned folded.
func Attribute(name string) string {
	name = search.Fold(strings.TrimSpace(name))
	for w := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch w {
		case "size", "sizes", "taille", "talla", "taglia", "grosse", "groesse", "maat", "tamanho", "pointure", "waist", "mondo":
			return Size
		case "color", "colors", "colour", "colours", "colorway", "couleur", "farbe", "colore", "kleur", "cor":
			return Color
		}
	}
	switch name {
	case "vendor", "manufacturer":
		return Brand
	case "inseam", "leg", "leg length", "inside leg":
		return Length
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
