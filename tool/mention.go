package tool

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/storetools/storetools/tool/internal/schema"
)

// Mention returns text with each tool name in it replaced by the name that
// [Adapt] gave that tool, in the set of the tool being called. Use it for advice
// that a result gives the model, such as "Call get_cart first." Descriptions
// and the Message of an [Error] follow new names without it.
//
// It returns "" for text that is only the name of a tool that Adapt dropped, or
// only advice to call one.
func Mention(ctx context.Context, text string) string {
	if r := requestFrom(ctx); r != nil && r.tool != nil {
		return r.tool.mention(text)
	}
	return text
}

func (t *Tool) mention(text string) string { return omit(t.renames.follow(text), t.dropped) }

// reword is mention for a text that must not become empty.
func (t *Tool) reword(text string) string { return disguise(t.renames.follow(text), t.dropped) }

// among returns t as it is in a Registry that has the tools that present reports.
func (t *Tool) among(present func(name string) bool) Tool {
	c := *t
	if c.dropped = slices.DeleteFunc(slices.Clone(t.dropped), present); len(c.dropped) > 0 {
		edit := func(text string) string { return disguise(text, c.dropped) }
		c.description, c.input = edit(c.description), schema.EditDescriptions(c.input, edit)
	}
	return c
}

// rewordError returns err with the names rewritten in what the caller will see of it.
func (t *Tool) rewordError(err error) error {
	e := visible(err)
	if len(t.renames)+len(t.dropped) == 0 || e == nil {
		return err
	}
	e.Message, e.Problems = t.reword(e.Message), slices.Clone(e.Problems)
	for i, p := range e.Problems {
		e.Problems[i].Message = t.reword(p.Message)
	}
	return e
}

// renames maps the names that a set's author used to those now in use.
type renames map[string]string

// follow rewrites the names in text, which may also be one name alone.
func (r renames) follow(text string) string {
	if len(r) == 0 {
		return text
	}
	if to, ok := r[text]; ok {
		return to
	}
	return word.ReplaceAllStringFunc(text, func(w string) string {
		if to, ok := r[nameIn(w)]; ok {
			return strings.Replace(w, nameIn(w), to, 1)
		}
		return w
	})
}

var (
	word     = regexp.MustCompile("`[\\w-]+`|[\\w-]+")
	sentence = regexp.MustCompile(`(?s).+?(?:[.!?]\s+|$)`)
	advice   = regexp.MustCompile("^(?:(?:Then|Next|Or|First)[,:]? |(?:For|To) [^;:]*, )?(?i:call|use|try) (`[\\w-]+`|[\\w-]+)")
	either   = regexp.MustCompile(`(\w+_\w+) or (\w+_\w+)`)
)

// nameIn returns the tool name that a word may be, or "". A name that is also a
// plain word, such as "search", counts only between backquotes.
func nameIn(w string) string {
	name := strings.Trim(w, "`")
	if name == w && !strings.ContainsAny(name[1:], "_-ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
		return ""
	}
	return name
}

// omit returns text without the dropped names. Of two alternatives, the other is
// kept. A sentence goes with the name only if it starts as advice to call that tool
// and names no other, as any other sentence may hold a rule that the model needs.
func omit(text string, dropped []string) string {
	if len(dropped) == 0 {
		return text
	}
	if slices.Contains(dropped, text) {
		return ""
	}
	kept := either.ReplaceAllStringFunc(text, func(both string) string {
		a, b, _ := strings.Cut(both, " or ")
		switch {
		case slices.Contains(dropped, a):
			return b
		case slices.Contains(dropped, b):
			return a
		}
		return both
	})
	kept = sentence.ReplaceAllStringFunc(kept, func(s string) string {
		if m := advice.FindStringSubmatch(s); m != nil && slices.Contains(dropped, nameIn(m[1])) &&
			!strings.Contains(unname(s, dropped), "_") {
			return ""
		}
		return s
	})
	if kept != text {
		kept = strings.TrimSpace(kept)
	}
	return unname(kept, dropped)
}

// disguise is omit, unless that would leave nothing.
func disguise(text string, dropped []string) string {
	if kept := omit(text, dropped); kept != "" {
		return kept
	}
	return unname(text, dropped)
}

func unname(text string, dropped []string) string {
	return word.ReplaceAllStringFunc(text, func(w string) string {
		if slices.Contains(dropped, nameIn(w)) {
			return "an unavailable tool"
		}
		return w
	})
}
