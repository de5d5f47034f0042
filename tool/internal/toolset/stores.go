// Package toolset holds what the tool sets have in common.
package toolset

import (
	"context"
	"errors"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/tool"
)

// Stores returns the store of a request, which is picked once however many
// switches and tools ask for it.
type Stores func(context.Context) (*storetools.Store, error)

// From returns the Stores for a source.
func From(source storetools.Source) Stores {
	if store, ok := source.(*storetools.Store); ok && store != nil {
		return store.Pick
	}
	return tool.PerRequest(func(ctx context.Context) (*storetools.Store, error) {
		store, err := source.Pick(ctx)
		if err == nil && store == nil {
			err = errors.New("storetools: the source gave neither a store nor an error")
		} else if err == nil {
			err = store.Check()
		}
		return store, err
	})
}

// Checked makes NewRegistry report a store that cannot work. A store that is picked
// for each request is checked then.
func Checked(source storetools.Source) tool.Option {
	return tool.Validate(func() error {
		if store, ok := source.(*storetools.Store); source == nil || ok && store == nil {
			return errors.New("storetools: the store is nil")
		} else if ok {
			return store.Check()
		}
		return nil
	})
}

// Needs switches a tool on for the stores that have an ability.
func (s Stores) Needs(has func(*storetools.Store) bool) tool.Option {
	return tool.When(func(ctx context.Context) (bool, error) {
		store, err := s(ctx)
		return err == nil && has(store), err
	})
}

// Bind makes a tool's function of one that works on the request's store.
func Bind[A, R any](s Stores, fn func(context.Context, *storetools.Store, A) (R, error)) func(context.Context, A) (R, error) {
	return func(ctx context.Context, args A) (R, error) {
		store, err := s(ctx)
		if err != nil {
			var none R
			return none, err
		}
		return fn(Observe(ctx), store, args)
	}
}
