package search

import (
	"strings"
	"unicode/utf8"
)

// singular returns the term that a folded word shares with its plural. It need not be a dictionary word:
// "hoodies" could come from "hoody" or "hoodie", so all three are "hoody".
func singular(w string) string {
	if w[0] >= utf8.RuneSelf {
		return trimAffixes(w)
	}
	if s := irregular(w); s != "" {
		return s
	}
	n := len(w)
	switch {
	case n > 4 && strings.HasSuffix(w, "ie"):
		return w[:n-2] + "y"
	case n < 4 || w[n-1] != 's' || hasSuffix(w, "ss", "us", "sis"):
		return w
	case n > 5 && strings.HasSuffix(w, "ies"):
		return w[:n-3] + "y"
	case hasSuffix(w, "shelves", "halves", "calves", "wolves", "scarves", "leaves", "loaves", "hooves"):
		return w[:n-3] + "f"
	case strings.HasSuffix(w, "knives"):
		return w[:n-3] + "fe"
	case hasSuffix(w, "sses", "xes", "ches", "shes", "zzes", "atoes", "goes", "heroes"):
		return w[:n-2]
	}
	return singular(w[:n-1]) // once more, for "womens"
}

func irregular(w string) string {
	switch w {
	case "men":
		return "man"
	case "women":
		return "woman"
	case "children":
		return "child"
	case "feet":
		return "foot"
	case "teeth":
		return "tooth"
	case "mice":
		return "mouse"
	case "cacti":
		return "cactus"
	case "flies", "fries":
		return w[:2] + "y"
	case "lens", "canvas", "atlas", "thermos", "news", "tennis", "christmas", "customs":
		return w
	case "lenses", "canvases", "atlases", "thermoses", "gases", "buses", "cactuses":
		return w[:len(w)-2]
	case "axes", "niches", "quiches", "aches", "mousses", "menus", "tutus", "skus", "tvs", "pcs", "cds", "pjs":
		return w[:len(w)-1]
	}
	return ""
}

// trimAffixes removes the Arabic article, and the commonest endings of number, gender and case in Arabic and Russian.
func trimAffixes(w string) string {
	const minStem = 6 // bytes: three letters in both scripts
	for _, article := range []string{"ال", "وال", "بال", "لل"} {
		if rest, ok := strings.CutPrefix(w, article); ok && len(rest) >= minStem {
			w = rest
			break
		}
	}
	for _, ending := range caseEndings {
		if rest, ok := strings.CutSuffix(w, ending); ok && len(rest) >= minStem {
			return rest
		}
	}
	return w
}

// caseEndings are as Fold leaves them, longest first.
var caseEndings = strings.Fields("ات ه ами ями ого ые ие ыи ии ая яя ое ее ои ую ых их ов еи ах ом а я ы и е о у ю ь")

// stem strips an English ending that turns a word into a related one, so that "lighting" meets "light", and
// "stripe" meets "striped".
func stem(w string) string {
	for _, ending := range []string{"ing", "ed", "er", "e"} {
		if rest, ok := strings.CutSuffix(w, ending); ok && len(rest) >= 3 {
			if n := len(rest); ending != "e" && n > 3 && rest[n-1] == rest[n-2] && !hasSuffix(rest, "l", "s", "f", "z") {
				return rest[:n-1] // "knitted"
			}
			return rest
		}
	}
	return w
}

func isVowel(c byte) bool { return strings.IndexByte("aeiou", c) >= 0 }

func hasSuffix(w string, suffixes ...string) bool {
	for _, s := range suffixes {
		if strings.HasSuffix(w, s) {
			return true
		}
	}
	return false
}

// endsInSilentE reports whether a stem of three letters, such as "siz", has lost an e.
func endsInSilentE(stem string) bool {
	return !isVowel(stem[0]) && isVowel(stem[1]) && !isVowel(stem[2]) && !hasSuffix(stem, "w", "x", "y")
}

// root goes further than stem, and also joins a verb to its noun: "deliver" and "delivery", "pay" and "payment".
// That is right for questions, and too loose for the names of products.
func root(w string) string {
	for _, ending := range []string{"ation", "ment", "able", "ion", "ly"} {
		if rest, ok := strings.CutSuffix(w, ending); ok && (len(rest) >= 5 || rest == "pay" || rest == "ship") {
			w = rest
			break
		}
	}
	if len(w) > 6 {
		w = strings.TrimSuffix(w, "y")
	}
	if !strings.HasSuffix(w, "er") { // or "order" would not meet "ordered", and "customer" would meet "custom"
		if short := stem(w); len(short) == 3 && len(w) > 3 && w[3] != w[2] && endsInSilentE(short) {
			w = short + "e" // or "care" would meet "car"
		} else {
			w = short
		}
	}
	if len(w) > 5 && strings.HasSuffix(w, "ll") {
		w = w[:len(w)-1] // "cancelled"
	}
	return w
}
