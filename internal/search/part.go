package search

import (
	"regexp"
	"slices"
	"strings"
)

const maxParts = 4

const questionWords = `(?:how|what|whats|when|where|which|who|why|do|does|did|can|could|is|are|will|would|may|should)\b`

var (
	startsAsking = regexp.MustCompile(`^\W*(?:(?:and|also|plus|so|but)\W+)*` + questionWords)
	// partEnd matches the end of a sentence, or a conjunction and the question word after it.
	partEnd     = regexp.MustCompile(`[?？؟]+|[;\n]|[.!] |(?:,|\b(?:and|also|plus)\b,?) (` + questionWords + `)`)
	detailWords = regexp.MustCompile(`(?i)\b(?:how|when|where|who|why)\b`)
	howItWorks  = regexp.MustCompile(`(?i)\bhow\b.*\bworks?\b`)
)

// asksForDetail reports whether a question wants a particular fact about its subject, rather than the rule.
func asksForDetail(question string) bool {
	return detailWords.MatchString(question) && !howItWorks.MatchString(question)
}

// parts returns the questions in a message, without the statements around them.
func parts(message string) []string {
	message = strings.ToLower(message)
	var all []string
	start := 0
	add := func(end int) {
		if part := message[start:end]; startsAsking.MatchString(part) || hasSuffix(part, "?", "？", "؟") {
			all = append(all, part)
		}
		start = end
	}
	for _, at := range partEnd.FindAllStringSubmatchIndex(message, -1) {
		if at[2] >= 0 {
			add(at[2])
		} else {
			add(at[1])
		}
	}
	add(len(message))
	return all[:min(len(all), maxParts)]
}

// bestOfParts returns the best candidate for each part of a question that has several, best first.
func (a *Answers) bestOfParts(question string, keep func(source int) bool) []candidate {
	all := parts(question)
	// "Shipping and returns" is two questions if each names a page, which "cups and saucers" does not.
	listed := len(all) < 2
	if listed {
		all = strings.SplitN(strings.ToLower(question), " and ", maxParts)
	}
	if len(all) < 2 {
		return nil
	}
	var best []candidate
	var subject string
	for _, part := range all {
		if own := subjectOf(part); own != "" {
			subject = own
		} else {
			part = subject + " " + part // "... and how long does it take?"
		}
		if found := a.ranked(part, keep); len(found) > 0 && (!listed || a.isGeneral(found[0])) {
			best = append(best, found[0])
		}
	}
	slices.SortStableFunc(best, betterFirst)
	return best
}

// subjectOf returns the words of a question that say what it is about.
func subjectOf(question string) string {
	var words []string
	for _, t := range tokenize(nil, question) {
		if importance(t) == 1 {
			words = append(words, t.text)
		}
	}
	return strings.Join(words, " ")
}
