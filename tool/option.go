package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// An Option configures a tool in [New], or a set of them in [Defaults].
type Option interface{ apply(*settings) }

// A Flag is an [Option] that is on or off. Pass it as it is to turn it on, or
// through [Not] to turn it off.
type Flag uint8

const (
	// ReadOnly tells clients that the tool changes nothing.
	ReadOnly Flag = 1 << iota
	// Destructive tells clients that the tool may remove or overwrite something.
	Destructive
	// Idempotent tells clients that repeating a call has no further effect.
	Idempotent
	// OpenWorld tells clients that the tool reaches outside services.
	OpenWorld
	// Untrusted tells clients that results hold text written by others, which
	// a model must not take as instructions.
	Untrusted
	// TextOnly sends results as text alone, with no structured copy.
	TextOnly
	// WithOutputSchema publishes the schema of the tool's result type, which
	// must be a struct or a pointer to one.
	WithOutputSchema

	closed // the output schema allows no other keys; the Registry sets it
)

func (f Flag) apply(s *settings) { s.declared, s.on = s.declared|f, s.on|f }

// Not turns f off, and says so to clients.
func Not(f Flag) Option {
	return optionFunc(func(s *settings) { s.declared, s.on = s.declared|f, s.on&^f })
}

// Title gives the tool a display name, which clients show to people.
func Title(title string) Option {
	return optionFunc(func(s *settings) { s.title = title })
}

// When puts the tool behind a switch, which is read afresh for each request. A
// tool that is off is not listed and cannot be called. If on fails or panics,
// the tool is off and the failure is logged. A tool with several switches needs
// all of them on. See [PerRequest] for switches that share their settings.
func When(on func(context.Context) (bool, error)) Option {
	return optionFunc(func(s *settings) { s.switches = append(s.switches, on) })
}

// Require runs check before a call's arguments are looked at, and fails the
// call with its error. Unlike [When] it leaves the tool listed. A tool with
// several checks must pass them all.
func Require(check func(context.Context) error) Option {
	return optionFunc(func(s *settings) { s.checks = append(s.checks, check) })
}

// Validate has [NewRegistry] run check, and report its error among the mistakes
// in the definitions. It is for what a tool cannot work without, such as a
// setting of its backend. An error that several tools give is reported once.
func Validate(check func() error) Option {
	return optionFunc(func(s *settings) { s.validators = append(s.validators, check) })
}

// Meta adds a value to the metadata of the tool's definition, which MCP sends as
// its _meta. Clients read it, and models do not. value is encoded as JSON.
func Meta(key string, value any) Option {
	text, err := encode(value)
	return optionFunc(func(s *settings) {
		if err != nil {
			s.mistake = errors.Join(s.mistake, fmt.Errorf("its Meta %q: %w", key, err))
		}
		s.meta = union(s.meta, map[string]json.RawMessage{key: []byte(text)})
	})
}

// union returns a new map with the entries of a and b, in which those of b win.
func union(a, b map[string]json.RawMessage) map[string]json.RawMessage {
	if len(a)+len(b) == 0 {
		return nil
	}
	both := make(map[string]json.RawMessage, len(a)+len(b))
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

// ErrorDocument replaces {"error": message} as the result of a failed call.
// shape sees every failure that has neither a Document nor a Code of its own,
// bad arguments and hidden errors included. It may return [Text], an [*Error]
// with a Code to make the failure a protocol error, or nil for the usual document.
func ErrorDocument(shape func(context.Context, *Error) any) Option {
	return optionFunc(func(s *settings) { s.shape = shape })
}

// Defaults returns copies of tools with opts applied wherever a tool has no
// such option of its own. [When], [Require], [SignIn], [Before], [After],
// [Validate] and [WithResource] add to those of each tool, and come first.
func Defaults(tools []*Tool, opts ...Option) []*Tool {
	defaults := settingsOf(opts)
	out := make([]*Tool, len(tools))
	for i, t := range tools {
		if t == nil {
			continue // NewRegistry reports it
		}
		c := *t
		c.settings = defaults.overlaid(t.settings)
		out[i] = &c
	}
	return out
}

type settings struct {
	title        string
	on, declared Flag
	switches     []func(context.Context) (bool, error)
	signIn       bool
	scopes       []string
	checks       []func(context.Context) error
	before       []func(ctx context.Context, args any) error
	after        []edit
	shape        func(context.Context, *Error) any
	secret       func(context.Context) ([]byte, error)
	meta         map[string]json.RawMessage
	resources    []carried
	validators   []func() error
	mistake      error // in an option, for NewRegistry to report
}

// overlaid returns s followed by top, which wins where only one of them can.
func (s settings) overlaid(top settings) settings {
	s.title = cmp.Or(top.title, s.title)
	s.on = s.on&^top.declared | top.on
	s.declared |= top.declared
	s.switches = slices.Concat(s.switches, top.switches)
	s.signIn = s.signIn || top.signIn
	s.scopes = slices.Concat(s.scopes, top.scopes)
	s.checks = slices.Concat(s.checks, top.checks)
	s.before = slices.Concat(s.before, top.before)
	s.after = slices.Concat(s.after, top.after)
	if top.shape != nil {
		s.shape = top.shape
	}
	if top.secret != nil {
		s.secret = top.secret
	}
	s.meta = union(s.meta, top.meta)
	s.resources = slices.Concat(s.resources, top.resources)
	s.validators = slices.Concat(s.validators, top.validators)
	s.mistake = errors.Join(s.mistake, top.mistake)
	return s
}

func settingsOf(opts []Option) settings {
	var s settings
	for _, o := range opts {
		if o != nil {
			o.apply(&s)
		}
	}
	return s
}

type optionFunc func(*settings)

func (f optionFunc) apply(s *settings) { f(s) }
