package search

import (
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"
)

// A passage is what an answer quotes: a section, or as many whole paragraphs of a long one as make a short read.
type passage struct {
	heading string // "" before the first one
	text    string
}

const (
	headingBytes   = 300
	passageBytes   = 600  // paragraphs are gathered up to this
	paragraphBytes = 1200 // a longer paragraph is cut between sentences
)

// passages cuts the text of a Source into passages.
func passages(text string) []passage {
	var all []passage
	heading, open := "", false // open: the last passage is of this section
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if h, ok := strings.CutPrefix(line, "# "); ok {
			if !open && heading != "" {
				h = heading + ": " + h // a heading straight after another is its subheading
			}
			heading, open = cut(h, headingBytes), false
			continue
		}
		for part := range paragraphs(line) {
			if open && belongTogether(all[len(all)-1].text, part) {
				all[len(all)-1].text += "\n" + part
			} else {
				all, open = append(all, passage{heading, part}), true
			}
		}
	}
	if !open && heading != "" {
		all = append(all, passage{heading: heading})
	}
	return all
}

// mainPassage returns the passage that states a page's main rule: the first, unless that is only a date or a greeting.
func mainPassage(all []passage) int {
	const shortestRule = 40 // bytes
	text := strings.ToLower(all[0].text)
	isPreamble := len(text) < shortestRule && !strings.ContainsAny(text, "0123456789") ||
		len(text) < 2*shortestRule && (strings.Contains(text, "updated") || strings.HasPrefix(text, "effective") || strings.HasPrefix(text, "thank"))
	if isPreamble && len(all) > 1 {
		return 1
	}
	return 0
}

// belongTogether reports whether next should join the passage that has text so far.
func belongTogether(text, next string) bool {
	size := len(text) + len(next)
	switch {
	case isLabel(next) && hasSuffix(text, ".", "!"):
		return false // an unmarked heading, or the next question of an FAQ
	case hasSuffix(text, ":", "?") || isLabel(text):
		return size <= passageBytes+paragraphBytes // it is nothing without what follows
	}
	return size <= passageBytes
}

// isLabel reports whether a line looks like a question or a heading, rather than a statement or an item of a list.
func isLabel(line string) bool {
	return len(line) < 120 && strings.HasSuffix(line, "?") ||
		len(line) < 50 && !hasSuffix(line, ".", "!", ":") && !strings.ContainsAny(line, "\n0123456789@") && line[0] != '-'
}

// paragraphs yields line, in several parts if it is very long.
func paragraphs(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line != "" {
			part := line
			if len(line) > paragraphBytes {
				part = cut(line, passageBytes)
				if ends := sentenceEnd.FindAllStringIndex(part, -1); ends != nil {
					part = part[:ends[len(ends)-1][1]]
				}
			}
			if !yield(strings.TrimSpace(part)) {
				return
			}
			line = strings.TrimSpace(line[len(part):])
		}
	}
}

var sentenceEnd = regexp.MustCompile(`[.?!؟] |[。？！]`)

// cut returns at most n bytes of s, ending between words if it can, and else between characters.
func cut(s string, n int) string {
	if len(s) <= n {
		return s
	}
	if i := strings.LastIndexByte(s[:n], ' '); i > n/2 {
		return s[:i]
	}
	for end := n; end > n-4; end-- {
		if utf8.RuneStart(s[end]) {
			return s[:end]
		}
	}
	return s[:n]
}

// sentences yields the sentences and lines of text.
func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := range len(text) {
			c := text[i]
			if i == len(text)-1 || c == '\n' || (c == '.' || c == '?' || c == '!') && text[i+1] == ' ' {
				if !yield(text[start : i+1]) {
					return
				}
				start = i + 1
			}
		}
	}
}

// String returns p as it is quoted.
func (p passage) String() string { return strings.TrimSpace(p.heading + "\n" + p.text) }
