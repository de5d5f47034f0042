package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
	fastjson "github.com/segmentio/encoding/json"
)

// A number is the exact value of a JSON number.
type number struct {
	small int64
	big   *big.Rat // the value, unless it is nil
}

// maxDigits bounds a number's length and its exponent, so that exact
// arithmetic stays cheap. Every float64 is well within it.
const maxDigits = 400

// parseNumber reads a valid JSON number, and reports whether it is within maxDigits.
func parseNumber(text []byte) (number, bool) {
	if len(text) > maxDigits {
		return number{}, false
	}
	if !slices.ContainsFunc(text, func(c byte) bool { return c == '.' || c > '9' }) && len(text) < 19 {
		i, err := strconv.ParseInt(string(text), 10, 64)
		return number{small: i}, err == nil
	}
	s := strings.ToLower(string(text))
	if _, exponent, ok := strings.Cut(s, "e"); ok {
		if e, err := strconv.Atoi(exponent); err != nil || e > maxDigits || e < -maxDigits {
			return number{}, false
		}
	}
	r, ok := new(big.Rat).SetString(s)
	if ok && r.IsInt() && r.Num().IsInt64() {
		return number{small: r.Num().Int64()}, true
	}
	return number{big: r}, ok
}

func (x number) rat() *big.Rat {
	if x.big != nil {
		return x.big
	}
	return new(big.Rat).SetInt64(x.small)
}

func (x number) isInt() bool { return x.big == nil || x.big.IsInt() }

func (x number) compare(y number) int {
	if x.big == nil && y.big == nil {
		return cmp.Compare(x.small, y.small)
	}
	return x.rat().Cmp(y.rat())
}

// store sets v to x, which was written as text, and reports whether it fits.
func (x number) store(v reflect.Value, text []byte) bool {
	switch {
	case v.CanInt():
		v.SetInt(x.small)
		return x.big == nil && !v.OverflowInt(x.small)
	case v.CanUint():
		i := x.rat().Num()
		v.SetUint(i.Uint64())
		return i.IsUint64() && !v.OverflowUint(i.Uint64())
	case v.CanFloat():
		f, _ := strconv.ParseFloat(string(text), v.Type().Bits()) // infinite when out of range
		v.SetFloat(f)
		return !math.IsInf(f, 0)
	}
	v.SetString(string(text))
	return true
}

func compileNumber(t reflect.Type, s *jsonschema.Schema, integer bool) (*node, error) {
	zero := reflect.Zero(t)
	integer = integer || zero.CanInt() || zero.CanUint()
	if zero.CanUint() && s.Minimum == "" && s.ExclusiveMinimum == "" {
		s.Minimum = "0"
	}
	want, rules, err := numberRules(s, integer)
	if err != nil {
		return nil, err
	}
	exact := rules != nil || !zero.CanFloat() // a float is stored from its text, many times faster
	n := &node{want: want, scalar: true}
	n.decode = func(d *decoder, v reflect.Value) {
		raw := d.Skip()
		text := bare(raw)
		if !isNumber(text) {
			d.mismatch(n, raw)
			return
		}
		x, ok := number{}, true
		if exact {
			x, ok = parseNumber(text)
		}
		switch {
		case ok && slices.ContainsFunc(rules, func(valid func(number) bool) bool { return !valid(x) }):
			d.mismatch(n, raw)
		case !ok || !x.store(v, text):
			d.complain("must be %s; got one that is %s", n.want, beyond(t))
		}
	}
	return n, nil
}

// beyond words what a t cannot hold, with its limits if a real call might meet them.
func beyond(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case zero.CanUint() && t.Bits() < 64:
		return fmt.Sprintf("more than %d", uint64(1)<<t.Bits()-1)
	case zero.CanInt() && t.Bits() < 64:
		return fmt.Sprintf("outside %d to %d", int64(-1)<<(t.Bits()-1), int64(1)<<(t.Bits()-1)-1)
	}
	return "out of range"
}

// numberRules returns what s asks of a number, in words and as tests.
func numberRules(s *jsonschema.Schema, integer bool) (want string, rules []func(number) bool, err error) {
	parse := func(text json.Number) number {
		x, ok := parseNumber([]byte(text))
		if !ok || !isNumber([]byte(text)) {
			err = fmt.Errorf("%q is not a JSON number", text)
		}
		return x
	}
	want = "a number"
	if integer {
		want, rules = "a whole number", append(rules, number.isInt)
	}
	var limits []string
	for _, b := range []struct {
		limit   json.Number
		words   string
		allowed []int // outcomes of comparing a value with the limit
	}{
		{s.Minimum, "at least", []int{0, 1}},
		{s.ExclusiveMinimum, "more than", []int{1}},
		{s.Maximum, "at most", []int{-1, 0}},
		{s.ExclusiveMaximum, "less than", []int{-1}},
	} {
		if b.limit != "" {
			limit := parse(b.limit)
			limits = append(limits, b.words+" "+b.limit.String())
			rules = append(rules, func(x number) bool { return slices.Contains(b.allowed, x.compare(limit)) })
		}
	}
	if len(limits) == 2 && s.Minimum != "" && s.Maximum != "" {
		want += fmt.Sprintf(" from %s to %s", s.Minimum, s.Maximum)
	} else if limits != nil {
		want += " of " + strings.Join(limits, " and ")
	}
	if s.MultipleOf != "" {
		unit := parse(s.MultipleOf).rat()
		if unit.Sign() <= 0 {
			return "", nil, errors.New("multipleOf must be more than 0")
		}
		want += " that is a multiple of " + s.MultipleOf.String()
		rules = append(rules, func(x number) bool { return new(big.Rat).Quo(x.rat(), unit).IsInt() })
	}
	if values := choices(s); values != nil {
		var allowed []number
		var texts []string
		for _, value := range values {
			if text, _ := json.Marshal(value); isNumber(text) {
				allowed, texts = append(allowed, parse(json.Number(text))), append(texts, string(text))
			}
		}
		want = "one of " + strings.Join(texts, ", ")
		rules = append(rules, func(x number) bool {
			return slices.ContainsFunc(allowed, func(y number) bool { return x.compare(y) == 0 })
		})
	}
	return want, rules, err
}

func isNumber(text []byte) bool {
	return len(text) > 0 && (text[0] == '-' || '0' <= text[0] && text[0] <= '9') && fastjson.Valid(text)
}
