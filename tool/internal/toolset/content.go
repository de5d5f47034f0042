package toolset

import (
	"context"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
)

// Collections returns the store's collections, or none if it lacks that ability.
func Collections(ctx context.Context, s *storetools.Store) ([]catalog.Collection, error) {
	if s.Collections == nil {
		return nil, nil
	}
	return s.Collections.Collections(ctx)
}

var emptyLibrary = catalog.NewLibrary(nil)

// Library returns what the store has written, which is nothing if it lacks that ability.
func Library(ctx context.Context, s *storetools.Store) (*catalog.Library, error) {
	if s.Knowledge == nil {
		return emptyLibrary, nil
	}
	return s.Knowledge.Library(ctx)
}

// Answers reports whether [Ask] has anything to go by.
func Answers(s *storetools.Store) bool { return s.Knowledge != nil || s.Answerer != nil }

// Ask returns the store's answer, cut to fit a result.
func Ask(ctx context.Context, s *storetools.Store, q catalog.Question) (text string, links []catalog.Link, err error) {
	answer, err := s.Ask(ctx, q)
	if err != nil {
		return "", nil, err
	}
	return Clip(answer.Text, MaxResult/2), First(answer.Links, 10), nil
}
