package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// Before runs fn ahead of the tool's function, with the arguments as that
// function will get them: checked, repaired and with their defaults. An error
// from fn fails the call. To give a ready-made tool this option, see [Changes].
//
// A is the tool's own argument type, or any type that the arguments decode into
// as JSON, such as a struct with only the fields of interest.
func Before[A any](fn func(ctx context.Context, args A) error) Option {
	return optionFunc(func(s *settings) {
		s.before = append(s.before, func(ctx context.Context, decoded any) error {
			args, err := argumentsAs[A](decoded)
			if err != nil {
				return err
			}
			return fn(ctx, args)
		})
	})
}

// After lets fn change the result of a call that has succeeded. It does not run
// for a result that is [Text] or null. A is as for [Before]. An error from fn
// fails the call, though the tool's function has run. fn cannot use [Confirm] or
// [Ask] unless the tool is [ReadOnly], as the answer would run that function again.
//
// If R is the tool's own result type, fn gets the value that the function returned.
// Otherwise R is a struct with only the fields that fn reads, changes or adds, and the
// result is decoded into it as JSON. These rules then hold at every depth:
//
//   - A field that R lacks stays as it is.
//   - A field that the result lacks is added, unless omitempty or omitzero leaves
//     it out. If those leave out a field that fn has emptied, it is removed.
//   - A list of objects must be a slice of pointers, as in []*Product. That is how
//     each item keeps its other fields when fn sorts or filters the list.
func After[A, R any](fn func(ctx context.Context, args A, result *R) error) Option {
	apply := func(ctx context.Context, decoded, v any) (any, error) {
		args, err := argumentsAs[A](decoded)
		if err != nil {
			return nil, err
		}
		switch own := v.(type) {
		case Text, nil:
			return v, nil
		case *R:
			if own == nil {
				return v, nil
			}
			return own, fn(ctx, args, own)
		case R:
			err := fn(ctx, args, &own)
			return own, err
		}
		return editAs(v, func(result *R) error { return fn(ctx, args, result) })
	}
	return optionFunc(func(s *settings) { s.after = append(s.after, edit{reflect.TypeFor[R](), apply}) })
}

func argumentsAs[A any](decoded any) (args A, err error) {
	if own, ok := decoded.(*A); ok {
		return *own, nil
	}
	text, err := encode(decoded)
	if err == nil {
		err = unmarshal(text, &args)
	}
	if err != nil {
		return args, fmt.Errorf("reading the arguments as a %T: %s", args, err.Error())
	}
	return args, nil
}

// unmarshal is json.Unmarshal that keeps every digit of a number in an interface.
func unmarshal(text string, v any) error {
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	return d.Decode(v)
}
