package tool

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	alternatives = regexp.MustCompile("([\\w`-]+) or ([\\w`-]+)")
	remark       = regexp.MustCompile(` \([^()]*\)`)
	sentence     = regexp.MustCompile(`(?s)(.+?)([.!?](?:\s+|$)|\n\s*|$)`)
	nounPhrase   = regexp.MustCompile(`^(?:An?|The) `)
	source       = regexp.MustCompile(",? from [\\w`-]+(,|$)")
	clauseBreak  = regexp.MustCompile(`[:;] |, (?:and|or|but|so|then|with) `)
	condition    = regexp.MustCompile(`^(?i:if|when|unless|once|until|before|after|to|for) [^,]*, `)
)

// droppedNames are those of the tools that Adapt has dropped from a set.
type droppedNames []string

// in reports whether text names a dropped tool.
func (d droppedNames) in(text string) bool {
	return slices.ContainsFunc(d, func(name string) bool {
		return strings.Contains(text, name) &&
			slices.ContainsFunc(word.FindAllString(text, -1), func(w string) bool { return nameIn(w) == name })
	})
}

// omit returns text without what it says of the dropped tools, by the rules that Adapt gives.
func (d droppedNames) omit(text string) string {
	if slices.Contains(d, text) {
		return ""
	}
	if !d.in(text) {
		return text
	}
	kept := alternatives.ReplaceAllStringFunc(strings.TrimSpace(text), d.choose)
	kept = remark.ReplaceAllStringFunc(kept, func(s string) string {
		if d.in(s) {
			return ""
		}
		return s
	})
	kept = strings.TrimSpace(sentence.ReplaceAllStringFunc(kept, d.shorten))
	if kept == "" {
		return ""
	}
	// Callers join texts by the space around them.
	before, after, _ := strings.Cut(text, strings.TrimSpace(text))
	return before + kept + after
}

// choose turns "a or b" into the one that was not dropped, if both are names.
func (d droppedNames) choose(both string) string {
	switch a, b, _ := strings.Cut(both, " or "); {
	case d.in(a) && nameIn(b) != "":
		return b
	case d.in(b) && nameIn(a) != "":
		return a
	}
	return both
}

// shorten returns a sentence without the clauses that name a dropped tool.
func (d droppedNames) shorten(whole string) string {
	if !d.in(whole) {
		return whole
	}
	parts := sentence.FindStringSubmatch(whole)
	body, ending := parts[1], parts[2]
	if nounPhrase.MatchString(body) {
		body = source.ReplaceAllStringFunc(body, func(s string) string {
			if d.in(s) {
				return source.ReplaceAllString(s, "$1")
			}
			return s
		})
	}
	joints := append([]string{""}, clauseBreak.FindAllString(body, -1)...)
	var kept string
	for i, clauses := 0, clauseBreak.Split(body, -1); i < len(clauses); i++ {
		joint, clause := joints[i], clauses[i]
		// A clause that continues one that is left out takes its place, under the same condition.
		for d.in(clause) && i+1 < len(clauses) && joints[i+1][0] == ',' {
			if i++; joints[i] == ", with " { // which cannot stand alone
				continue
			}
			if lead := condition.FindString(clause); !d.in(lead) {
				clause = lead + clauses[i]
			}
		}
		switch {
		case d.in(clause):
		case kept == "":
			kept = clause
		default:
			kept += joint + clause
		}
	}
	first, _, several := strings.Cut(kept, " ")
	if !several { // a label, such as "Next"
		return ""
	}
	if letters := []rune(kept); unicode.IsUpper([]rune(body)[0]) && nameIn(first) == "" {
		letters[0] = unicode.ToUpper(letters[0])
		kept = string(letters)
	}
	return kept + ending
}
