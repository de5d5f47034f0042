package tool

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/storetools/storetools/tool/internal/schema"
)

// Changes says how [Adapt] alters a set of tools. Every field refers to tools
// by the names that they have before the change.
type Changes struct {
	// Only, if not nil, names the tools to keep.
	Only []string
	// Except names tools to drop.
	Except []string
	// ReadOnly drops every tool that is not marked [ReadOnly].
	ReadOnly bool

	// Rename maps a tool's name to its new one.
	Rename map[string]string
	// Prefix goes before every name, after Rename, and before the last part of
	// the URI of each [Resource].
	Prefix string
	// Describe maps a tool's name to its new description.
	Describe map[string]string
	// Options maps a tool's name to more options for it, such as [SignIn] or
	// [After]. They come after its own.
	Options map[string][]Option
}

// Adapt returns copies of a set of tools with c applied.
//
// Where a description, the description of an argument or the message of an
// [Error] mentions a tool of the set, it follows that tool's new name. So does
// text passed to [Mention]. A name that is also a plain word, such as "search",
// is followed only between backquotes.
//
// Those texts do not name a tool that was dropped, unless the Registry has
// another of that name. They lose the least that they can:
//
//   - "get_a or get_b" keeps the other name.
//   - A remark in parentheses that names the tool is left out.
//   - "An id from get_a, unchanged" becomes "An id, unchanged".
//   - Otherwise the clause that names the tool is left out. A clause ends with its
//     sentence, at a colon or a semicolon, or at a comma before "and", "or", "but",
//     "so", "then" or "with". So "If it fails, call get_a, and do not pay again"
//     becomes "If it fails, do not pay again".
//
// A name in c that is not in the set is a mistake, which [NewRegistry] reports.
func Adapt(tools []*Tool, c Changes) []*Tool {
	var out []*Tool
	var names, dropped []string
	moved := renames{}
	for _, t := range tools {
		if t == nil {
			return tools // NewRegistry reports it
		}
		names = append(names, t.name)
		for _, name := range append(slices.Clip(t.dropped), t.name) {
			if to := c.Prefix + cmp.Or(c.Rename[name], name); to != name {
				moved[name] = to
			}
		}
		if !t.isMistake() && !c.keeps(t) {
			dropped = append(dropped, t.name)
		}
	}
	for _, t := range tools {
		if t.isMistake() {
			out = append(out, t)
		} else if c.keeps(t) {
			out = append(out, t.adapted(c, moved, dropped))
		}
	}
	if err := c.check(names); err != nil {
		out = append(out, &Tool{err: err})
	}
	return out
}

// isMistake reports whether t is no tool, but carries an error from Adapt to NewRegistry.
func (t *Tool) isMistake() bool { return t.name == "" && t.err != nil }

func (c Changes) keeps(t *Tool) bool {
	return (c.Only == nil || slices.Contains(c.Only, t.name)) &&
		!slices.Contains(c.Except, t.name) &&
		(!c.ReadOnly || t.Is(ReadOnly))
}

func (c Changes) check(names []string) error {
	var errs error
	unknown := func(field string, used []string) {
		for _, name := range used {
			if !slices.Contains(names, name) {
				errs = errors.Join(errs, fmt.Errorf("tool.Adapt: %s names %q, but the set has only %s", field, name, strings.Join(names, ", ")))
			}
		}
	}
	unknown("Only", c.Only)
	unknown("Except", c.Except)
	unknown("Rename", slices.Sorted(maps.Keys(c.Rename)))
	unknown("Describe", slices.Sorted(maps.Keys(c.Describe)))
	unknown("Options", slices.Sorted(maps.Keys(c.Options)))
	return errs
}

func (t *Tool) adapted(changes Changes, moved renames, dropped []string) *Tool {
	c := *t
	c.name = cmp.Or(moved[t.name], t.name)
	c.settings = t.overlaid(settingsOf(changes.Options[t.name]))
	c.resources = prefixed(c.resources, changes.Prefix)
	c.dropped = slices.Concat(t.dropped, droppedNames(dropped))
	for i, name := range c.dropped {
		c.dropped[i] = cmp.Or(moved[name], name)
	}
	c.description = moved.follow(cmp.Or(changes.Describe[t.name], t.description))
	c.input = schema.EditDescriptions(t.input, moved.follow)
	// The tool's code still speaks of the set by its first names.
	c.renames = maps.Clone(moved)
	for first, since := range t.renames {
		c.renames[first] = cmp.Or(moved[since], since)
	}
	return &c
}
