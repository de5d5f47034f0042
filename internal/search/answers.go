package search

import (
	"strings"
)

// Source is a policy, FAQ, page or article in plain text.
// A line is a paragraph, and a heading is a line that starts with "# ".
type Source struct{ Title, Text string }

// Answer is the passage of one source that best answers a question.
type Answer struct {
	Source  int     // index into the sources given to NewAnswers
	Passage string  // with its heading, if it has one, on the first line
	Score   float64 // higher is better; comparable only among the answers to one question
	Best    bool    // it is the best answer to the question, or to one of its parts
}

// Answers finds the passages that answer a question. It is immutable, and so safe for concurrent use.
type Answers struct {
	sources   []source
	passages  []passage
	sentences []sentence
	roots     map[string]*usage
	spellings map[string]*usage // the same, by each word as it is written
	speller   speller
}

type source struct {
	mainPassage int32

	// How many there are of each. Grammar is not counted, nor a root that a sentence repeats.
	sentences, roots, distinctRoots float32
}

// A sentence is also a title or a heading.
type sentence struct {
	source, passage int32
	tokens          int32
	importance      float32 // of all its roots
	role            role
}

// A role's value is how many times a word counts when it stands there.
type role uint8

const (
	asText    role = 1
	asHeading role = 2
	asTitle   role = 3
)

// usage says where a root is used.
type usage struct {
	sentences []int32
	sources   int
}

// NewAnswers indexes sources, in time proportional to their length.
func NewAnswers(sources []Source) *Answers {
	a := &Answers{
		sources:   make([]source, len(sources)),
		roots:     map[string]*usage{},
		spellings: map[string]*usage{},
		speller:   speller{},
	}
	var tokens []token
	for i, s := range sources {
		add := func(text string, r role) {
			if tokens = tokenize(tokens[:0], text); len(tokens) > 0 {
				a.addSentence(sentence{source: int32(i), passage: int32(len(a.passages)), role: r}, tokens)
			}
		}
		all := passages(s.Text)
		if len(all) == 0 {
			continue // a title alone answers nothing
		}
		a.sources[i].mainPassage = int32(len(a.passages) + mainPassage(all))
		add(s.Title, asTitle)
		for _, p := range all {
			add(p.heading, asHeading)
			for text := range sentences(p.text) {
				add(text, asText)
			}
			a.passages = append(a.passages, p)
		}
	}
	return a
}

func (a *Answers) addSentence(s sentence, tokens []token) {
	id, src := int32(len(a.sentences)), &a.sources[s.source]
	for _, t := range tokens {
		weight := importance(t)
		if weight == 0 {
			continue
		}
		u := a.intern(t)
		n := len(u.sentences)
		if n > 0 && u.sentences[n-1] == id {
			continue
		}
		if n == 0 || a.sentences[u.sentences[n-1]].source != s.source {
			u.sources++
			src.distinctRoots++
		}
		u.sentences = append(u.sentences, id)
		s.importance += weight
		src.roots++
	}
	s.tokens = int32(len(tokens))
	a.sentences = append(a.sentences, s)
	src.sentences++
}

func (a *Answers) intern(t token) *usage {
	if u := a.spellings[t.text]; u != nil {
		return u
	}
	text := strings.Clone(t.text) // or it would keep the whole sentence alive
	r := root(text)
	if a.roots[r] == nil {
		a.roots[r] = &usage{}
	}
	a.spellings[text] = a.roots[r]
	if t.kind == word {
		a.speller.add(text)
	}
	return a.roots[r]
}
