package search

import (
	"strings"
	"unicode/utf8"
)

// A language is a family of languages that form words alike. No one tells the index which it holds, so rules that
// would be wrong in English ("cane" is not the plural of "can") wait for signs of another language.
type language uint8

const (
	unknown language = iota
	english
	germanic // German, Dutch and the Nordic languages
	romance
)

// functionWord returns the language of a stop word that is not English, and else unknown.
func functionWord(w string) language {
	switch w {
	case "und", "mit", "aus", "der", "das", "voor", "het", "een", "och", "og":
		return germanic
	case "de", "du", "des", "le", "la", "les", "et", "en", "avec", "el", "los", "las", "del", "para", "di", "da", "il", "della":
		return romance
	}
	return unknown
}

// isElided reports whether before is a French or Italian word that has lost its vowel to after, as in "d'olive".
func isElided(before, after string) bool {
	switch before {
	case "l", "d", "j", "m", "n", "s", "t", "c", "qu", "jusqu", "un", "all", "dall", "dell", "nell", "sull", "coll", "quest", "quell":
		return len(after) > 1 && strings.IndexByte("aeiouyh", after[0]) >= 0
	}
	return false
}

// accents returns the language that the first telling letter of s belongs to.
func accents(s string) language {
	for _, r := range s {
		switch {
		case r < utf8.RuneSelf:
		case strings.ContainsRune("äöüßåøÄÖÜÅØ", r):
			return germanic
		case strings.ContainsRune("àáâãçèéêìíîñòóôõùúûœÀÁÇÈÉÍÑÓÚąęłśżăș", r):
			return romance
		}
	}
	return unknown
}

// languageOf guesses the language of a document from its first stop words, and from the accents of its title.
func languageOf(title string, tokens []token) language {
	var signs [romance + 1]int
	signs[accents(title)]++
	const enough = 64
	for _, t := range tokens[:min(len(tokens), enough)] {
		if t.kind != stop {
			continue
		}
		switch t.text {
		case "the", "and", "with", "for", "your", "this":
			signs[english]++
		case "de", "en": // as common in Dutch as in French
		default:
			if signs[functionWord(t.text)]++; strings.HasSuffix(t.text, "'") {
				signs[romance]++
			}
		}
	}
	return commonest(signs, 1)
}

// language returns the language of most of the documents that show one, if they are a tenth of all.
func (x *Index) language() language { return commonest(x.languages, max(1, x.count/10)) }

func commonest(counts [romance + 1]int, least int) language {
	best := unknown
	for lang := english; lang <= romance; lang++ {
		if counts[lang] >= least {
			best, least = lang, counts[lang]+1
		}
	}
	return best
}
