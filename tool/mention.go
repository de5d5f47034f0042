package tool

import (
	"cmp"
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
// What text says of a tool that Adapt dropped is left out, so the result may be empty.
func Mention(ctx context.Context, text string) string {
	if r := requestFrom(ctx); r != nil && r.tool != nil {
		return r.tool.mention(text)
	}
	return text
}

func (t *Tool) mention(text string) string { return t.dropped.omit(t.renames.follow(text)) }

// among returns a copy of t that no longer mentions the dropped tools. A name for
// which present is true has a replacement in the Registry, and is kept.
func (t *Tool) among(present func(name string) bool) Tool {
	c := *t
	if c.dropped = slices.DeleteFunc(slices.Clone(t.dropped), present); len(c.dropped) > 0 {
		c.description, c.input = cmp.Or(c.dropped.omit(c.description), c.title, c.name), schema.EditDescriptions(c.input, c.dropped.omit)
	}
	return c
}

// rewordError returns err with the names rewritten in what the caller will see of it.
func (t *Tool) rewordError(err error) error {
	e := visible(err)
	if len(t.renames)+len(t.dropped) == 0 || e == nil {
		return err
	}
	ofProblems := e.Message == messageOf(e.Problems)
	e.Problems = slices.Clone(e.Problems)
	for i, p := range e.Problems {
		plain := " is not valid."
		if p.Missing {
			plain = " is required."
		}
		e.Problems[i].Message = cmp.Or(t.mention(p.Message), cmp.Or(p.Path, "An argument")+plain)
	}
	if ofProblems {
		e.Message = messageOf(e.Problems)
	} else if e.Message != "" {
		e.Message = cmp.Or(t.mention(e.Message), "This cannot be done with the tools that are offered here.")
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

var word = regexp.MustCompile("`[\\w-]+`|[\\w-]+")

// nameIn returns the tool name that a word may be, or "". A name that is also a
// plain word, such as "search", counts only between backquotes.
func nameIn(w string) string {
	name := strings.Trim(w, "`")
	if name == "" || name == w && !strings.ContainsAny(name[1:], "_-ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
		return ""
	}
	return name
}
