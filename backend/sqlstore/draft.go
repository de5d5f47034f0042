package sqlstore

import (
	"context"
	"slices"

	"github.com/storetools/storetools/cart/record"
)

// A draft is one run of an update's function: what it read, and what it would
// write. It may be committed for as long as the rows that it read are unchanged.
type draft struct {
	fetch   func(keys []string) ([]row, error)
	reads   map[string]row
	writes  map[string]record.Record // with no value for a deletion
	refusal error                    // the function's own
	failure error                    // the database's; it counts even if the function ignores it
}

func newDraft(fn func(record.Tx) error, fetch func([]string) ([]row, error)) *draft {
	d := &draft{fetch: fetch, reads: map[string]row{}, writes: map[string]record.Record{}}
	if d.refusal = fn(d); d.refusal != nil {
		d.writes = nil
	}
	return d
}

// tryDraft returns nil if fn panics. That may come of reading two records at
// different moments, so fn gets to run again with its records locked, and on its
// caller's goroutine, where a panic of its own belongs.
func tryDraft(fn func(record.Tx) error, fetch func([]string) ([]row, error)) *draft {
	defer func() { _ = recover() }()
	return newDraft(fn, fetch)
}

func (d *draft) Put(r record.Record) { d.writes[r.Key] = r }
func (d *draft) Delete(key string)   { d.writes[key] = record.Record{Key: key} }

func (d *draft) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	unknown := slices.DeleteFunc(sortedSet(keys), func(key string) bool {
		_, read := d.reads[key]
		_, written := d.writes[key]
		return read || written
	})
	if len(unknown) > 0 && d.failure == nil {
		var rows []row
		rows, d.failure = d.fetch(unknown)
		for _, r := range rows {
			d.reads[r.Key] = r
		}
	}
	if d.failure != nil {
		return nil, d.failure
	}
	return liveValues(keys, func(key string) record.Record {
		if r, written := d.writes[key]; written {
			return r
		}
		return d.reads[key].Record
	}), nil
}

// holds reports whether all that the draft read is still as current gives it.
func (d *draft) holds(current func(key string) record.Record) bool {
	for key, r := range d.reads {
		if !r.same(current(key)) {
			return false
		}
	}
	return true
}
