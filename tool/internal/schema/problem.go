package schema

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Problem is one mistake in a call's arguments.
type Problem struct {
	Path    string
	Message string
	Missing bool
}

// These keep an error small, whatever the input.
const (
	maxProblems = 20
	maxEcho     = 60 // characters of the caller's text
)

// full reports that no more problems will be recorded, so that decoding can stop.
func (d *decoder) full() bool { return len(d.problems) > maxProblems }

func (d *decoder) report(p Problem) {
	switch {
	case len(d.problems) < maxProblems:
		d.problems = append(d.problems, p)
	case len(d.problems) == maxProblems:
		d.problems = append(d.problems, Problem{Message: "There are more mistakes, which are not listed."})
	}
}

// where returns the path of the value being decoded, or of its member key.
func (d *decoder) where(key ...string) string {
	var b strings.Builder
	for _, s := range d.path {
		if s.index >= 0 {
			b.WriteString("[" + strconv.Itoa(s.index) + "]")
		} else {
			b.WriteString("." + clip(s.key))
		}
	}
	for _, k := range key {
		b.WriteString("." + clip(k))
	}
	return strings.TrimPrefix(b.String(), ".")
}

// complain reports that the value being decoded breaks a rule, which
// completes a sentence about it.
func (d *decoder) complain(format string, args ...any) {
	path := d.where()
	subject := path
	if path == "" {
		subject = "The arguments"
	}
	d.report(Problem{Path: path, Message: subject + " " + fmt.Sprintf(format, args...) + "."})
}

// mismatch reports that raw is not what n takes.
func (d *decoder) mismatch(n *node, raw []byte) {
	d.complain("must be %s; got %s", n.want, echo(raw))
}

// refused reports the error of a type that decodes itself. Only an error
// that was written for the model is quoted, as others name Go types.
func (d *decoder) refused(n *node, raw []byte, err error) {
	var public interface{ Public() string }
	if !errors.As(err, &public) {
		d.mismatch(n, raw)
		return
	}
	reason := fmt.Sprintf("%.300s", strings.TrimSuffix(public.Public(), "."))
	if strings.HasPrefix(reason, "must ") {
		d.complain("%s", reason)
	} else {
		d.complain("is not valid: %s", reason)
	}
}

// echo shows the caller a value that it sent. Text that might be personal is
// only described, as errors end up in transcripts and logs.
func echo(raw []byte) string {
	switch raw[0] {
	case '{':
		return "an object"
	case '[':
		return "an array"
	}
	digits := 0
	for _, c := range raw {
		if '0' <= c && c <= '9' {
			digits++
		}
	}
	switch {
	case len(raw) <= 32 && digits <= 6 && !strings.ContainsAny(string(raw), "@ /"):
		return string(raw)
	case raw[0] == '"':
		return "a string that is not"
	}
	return "a number that is not"
}

func clip(s string) string {
	if short := fmt.Sprintf("%.*s", maxEcho, s); len(short) < len(s) {
		return short + "…"
	}
	return s
}

// span words the limits on a count of things, as in "1 to 100 items".
func span(least, most *uint64, thing string) string {
	count := func(n uint64) string {
		if n == 1 {
			return "1 " + thing
		}
		return fmt.Sprintf("%d %ss", n, thing)
	}
	switch {
	case least != nil && most != nil && *least == *most:
		return " of " + count(*most)
	case least != nil && most != nil:
		return fmt.Sprintf(" of %d to %s", *least, count(*most))
	case least != nil:
		return " of at least " + count(*least)
	case most != nil:
		return " of at most " + count(*most)
	}
	return ""
}

// outside reports whether n breaks either limit.
func outside(n int, least, most *uint64) bool {
	return least != nil && uint64(n) < *least || most != nil && uint64(n) > *most
}
