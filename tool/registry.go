package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/storetools/storetools/internal/panics"
	"github.com/storetools/storetools/tool/internal/schema"
)

// A Registry is a fixed set of tools that can be listed and called. It is safe
// for concurrent use.
type Registry struct {
	tools     []*Tool // sorted by name
	byName    map[string]*Tool
	resources map[string]hosted // by URI
	logger    atomic.Pointer[slog.Logger]

	secret       atomic.Pointer[[]byte]
	sharedSecret func(context.Context) ([]byte, error) // of the first tool that has one
	noSecret     sync.Once                             // warns that there is neither

	mu         sync.Mutex // serializes Use
	middleware []Middleware
	handler    atomic.Pointer[Handler]
}

// NewRegistry returns a Registry of the given tools. Its error lists every
// mistake in their definitions, such as a name that is used twice or a struct
// tag that would not be enforced.
func NewRegistry(tools ...*Tool) (*Registry, error) {
	r := &Registry{byName: make(map[string]*Tool, len(tools)), resources: map[string]hosted{}}
	present := func(name string) bool {
		return slices.ContainsFunc(tools, func(t *Tool) bool { return t != nil && t.name == name })
	}
	var errs []error
	for i, t := range tools {
		switch {
		case t == nil:
			errs = append(errs, fmt.Errorf("tool %d of %d is nil", i+1, len(tools)))
		case t.isMistake():
			errs = append(errs, t.err)
		default:
			if err := r.add(t.among(present)); err != nil {
				errs = append(errs, fmt.Errorf("tool %q: %w", t.name, err))
			}
			for _, validate := range t.validators {
				if err := validate(); err != nil && !slices.ContainsFunc(errs, func(e error) bool { return e.Error() == err.Error() }) {
					errs = append(errs, err)
				}
			}
		}
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	slices.SortFunc(r.tools, func(a, b *Tool) int { return strings.Compare(a.name, b.name) })
	r.Use()
	return r, nil
}

var validName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`)

func (r *Registry) add(t Tool) (err error) {
	switch {
	case t.err != nil:
		return t.err
	case t.mistake != nil:
		return t.mistake
	case !validName.MatchString(t.name):
		return errors.New("a name is 1 to 64 letters, digits, underscores and dashes, and starts with a letter or an underscore")
	case r.byName[t.name] != nil:
		return errors.New("the name is used twice; give one set a prefix with tool.Adapt")
	case strings.TrimSpace(t.description) == "":
		return errors.New("it has no description, so a model cannot tell when to call it")
	case t.Is(WithOutputSchema | TextOnly):
		return errors.New("WithOutputSchema promises structured results, which TextOnly turns off")
	case t.Is(WithOutputSchema):
		if t.output, err = schema.Output(t.resultType); err != nil {
			return err
		}
		t.output = schema.EditDescriptions(t.output, t.mention)
		if string(member(membersOf(t.output), "additionalProperties")) == "false" {
			closed.apply(&t.settings)
		}
	}
	for _, e := range t.after {
		if err := e.check(t.resultType); err != nil {
			return err
		}
	}
	if r.sharedSecret == nil {
		r.sharedSecret = t.secret
	}
	r.byName[t.name] = &t
	r.tools = append(r.tools, &t)
	return r.host(&t)
}

// SetLogger names the logger for panics, failed switches and errors that are
// hidden from the model. The default, and the meaning of nil, is [slog.Default].
func (r *Registry) SetLogger(l *slog.Logger) { r.logger.Store(l) }

// Logger returns the logger in use, to which transports write too.
func (r *Registry) Logger() *slog.Logger { return cmp.Or(r.logger.Load(), slog.Default()) }

func (r *Registry) log(ctx context.Context, level slog.Level, msg string, t *Tool, err error) {
	r.Logger().Log(ctx, level, msg, "tool", t.name, "error", err)
}

// All returns every tool, whether on or off, sorted by name. Each call of All
// and [Registry.List] returns the same pointers, so they can key a cache.
func (r *Registry) All() []*Tool { return slices.Clone(r.tools) }

// List returns the tools that are on for this request, sorted by name.
func (r *Registry) List(ctx context.Context) []*Tool {
	ctx = &request{Context: ctx}
	on := make([]*Tool, 0, len(r.tools))
	for _, t := range r.tools {
		if r.isOn(ctx, t) {
			on = append(on, t)
		}
	}
	return on
}

func (r *Registry) isOn(ctx context.Context, t *Tool) bool {
	if len(t.switches) == 0 {
		return true
	}
	on, err := t.readSwitches(ctx)
	if err != nil && ctx.Err() == nil {
		r.log(ctx, slog.LevelError, "tool is off because its switch failed", t, err)
	}
	return on
}

func (t *Tool) readSwitches(ctx context.Context) (_ bool, err error) {
	defer panics.Catch(&err)
	for _, read := range t.switches {
		if on, err := read(ctx); !on || err != nil {
			return false, err
		}
	}
	return true, nil
}
