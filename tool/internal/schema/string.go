package schema

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/invopop/jsonschema"
	fastjson "github.com/segmentio/encoding/json"

	"github.com/storetools/storetools/internal/jsonenc"
)

// A format is a value of the "format" keyword that is enforced.
type format struct {
	want  string
	valid func(string) bool
}

var formats = map[string]format{
	"date":      {"a date in the form YYYY-MM-DD", isTime(time.DateOnly)},
	"date-time": {"a date and time such as 2026-01-31T09:30:00Z", isTime(time.RFC3339)},
	"uuid":      {"a UUID", regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`).MatchString},
	"email": {"an e-mail address", func(s string) bool {
		a, err := mail.ParseAddress(s)
		return err == nil && a.Address == s
	}},
	"uri": {"an absolute URL", func(s string) bool {
		u, err := url.Parse(s)
		return err == nil && u.IsAbs()
	}},
}

func isTime(layout string) func(string) bool {
	return func(s string) bool {
		_, err := time.Parse(layout, s)
		return err == nil
	}
}

// compileString returns a node that passes a valid string to store. A number is
// taken as its digits. id says that the schema advertises as much.
func compileString(s *jsonschema.Schema, id bool, store func(reflect.Value, string) error) (*node, error) {
	want, rules, err := stringRules(s)
	if err != nil {
		return nil, err
	}
	if id {
		if rules != nil || slices.ContainsFunc(numberKeywords, func(k string) bool { return keywords(s)[k] != nil }) {
			return nil, errors.New("rules would not be enforced on a value that is a string or a number")
		}
		want = "a string or a number"
	}
	valid := func(text string) bool {
		return !slices.ContainsFunc(rules, func(ok func(string) bool) bool { return !ok(text) })
	}
	n := &node{want: want, scalar: true, takesEmpty: !id && s.Default == nil && valid("")}
	n.decode = func(d *decoder, v reflect.Value) {
		var text string
		raw := d.Skip()
		switch {
		case raw[0] == '"':
			text = jsonenc.Unquote(raw)
		case !isNumber(raw):
			d.mismatch(n, raw)
			return
		case id:
			text = string(bytes.TrimSuffix(raw, []byte(".0"))) // from a language whose numbers are all floats
		default:
			text = string(raw)
		}
		if valid(text) {
			if err := store(v, text); err != nil {
				d.refused(n, raw, err)
			}
		} else if length := utf8.RuneCountInString(text); outside(length, s.MinLength, s.MaxLength) {
			d.complain("must be %s; got %d", n.want, length)
		} else {
			d.mismatch(n, raw)
		}
	}
	return n, nil
}

// compileText returns the node for a type with an UnmarshalText method.
func compileText(t reflect.Type, s *jsonschema.Schema) (*node, error) {
	store := storeText
	switch {
	case t == timeType && s.Format == "date":
		store = storeDate
	case t == timeType && s.Format != "date-time":
		return nil, fmt.Errorf("a time.Time cannot hold the format %q, only date or date-time", s.Format)
	}
	n, err := compileString(s, false, store)
	if err != nil {
		return nil, err
	}
	n.takesEmpty = false // few such types take "", and it is a model's way to say nothing
	if n.want == "a string" {
		n.want = "a string in the expected form"
	}
	return n, nil
}

// stringRules returns what s asks of a string, in words and as tests.
func stringRules(s *jsonschema.Schema) (want string, rules []func(string) bool, err error) {
	want = "a string"
	if s.ContentEncoding != "" {
		want = "a " + s.ContentEncoding + " string"
	}
	if s.Format != "" {
		f, ok := formats[s.Format]
		if !ok {
			return "", nil, fmt.Errorf("the format %q would not be enforced; date, date-time, email, uri and uuid are", s.Format)
		}
		want, rules = f.want, append(rules, f.valid)
	}
	if s.Pattern != "" {
		re, err := regexp.Compile(s.Pattern)
		if err != nil {
			return "", nil, err
		}
		want, rules = want+" matching "+s.Pattern, append(rules, re.MatchString)
	}
	if s.MinLength != nil || s.MaxLength != nil {
		want += span(s.MinLength, s.MaxLength, "character")
		rules = append(rules, func(text string) bool { return !outside(utf8.RuneCountInString(text), s.MinLength, s.MaxLength) })
	}
	if values := choices(s); values != nil {
		var allowed, quoted []string
		for _, value := range values {
			if v := reflect.ValueOf(value); v.Kind() == reflect.String && v.Type() != numberType {
				allowed, quoted = append(allowed, v.String()), append(quoted, string(quote(v.String())))
			}
		}
		want = "one of " + strings.Join(quoted, ", ")
		rules = append(rules, func(text string) bool { return slices.Contains(allowed, text) })
	}
	return want, rules, nil
}

func storeString(v reflect.Value, text string) error {
	v.SetString(text)
	return nil
}

func storeText(v reflect.Value, text string) error {
	return v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
}

func storeDate(v reflect.Value, text string) error {
	day, err := time.Parse(time.DateOnly, text)
	v.Set(reflect.ValueOf(day))
	return err
}

func storeBase64(v reflect.Value, text string) error {
	data, err := base64.StdEncoding.DecodeString(text)
	v.SetBytes(data)
	return err
}

func compileBool() *node {
	n := &node{want: "true or false", scalar: true}
	n.decode = func(d *decoder, v reflect.Value) {
		raw := d.Skip()
		switch text := bare(raw); {
		case bytes.EqualFold(text, []byte("true")):
			v.SetBool(true)
		case !bytes.EqualFold(text, []byte("false")):
			d.mismatch(n, raw)
		}
	}
	return n
}

// bare returns a number or a boolean without the quotes that a model may have put around it.
func bare(raw []byte) []byte {
	if raw[0] == '"' {
		return bytes.TrimSpace(raw[1 : len(raw)-1])
	}
	return raw
}

// quote returns s as a JSON string, without HTML escapes.
func quote(s string) []byte { return fastjson.AppendEscape(nil, s, 0) }
