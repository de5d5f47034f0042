package sqlstore

import (
	"bytes"
	"hash/maphash"
	"sync/atomic"
	"time"

	"github.com/storetools/storetools/cart/record"
)

// A row is what was read under a key. It has no value if the table had no row,
// and it may have expired.
type row struct {
	record.Record
	writes uint32 // [recent.writes] of the key, just before it was read
}

func (r row) same(other record.Record) bool {
	return bytes.Equal(r.Value, other.Value) && r.Expires.Equal(other.Expires)
}

// recent remembers what Get has just returned. An update nearly always follows a
// read of its records, and can start from those without asking again. It is only
// a guess, which the commit checks, and Get itself never answers from it.
type recent struct {
	seed  maphash.Seed
	slots [4096]slot // keys that collide only cost each other a read
}

type slot struct {
	writes atomic.Uint32
	last   atomic.Pointer[timedRow]
}

type timedRow struct {
	row
	read time.Time
}

const (
	recentTime = 250 * time.Millisecond // after which another replica may well have written
	recentSize = 8 << 10                // the largest value that is remembered
)

func (c *recent) slot(key string) *slot {
	return &c.slots[maphash.String(c.seed, key)%uint64(len(c.slots))]
}

// writes returns a number that changes whenever this process writes key.
func (c *recent) writes(key string) uint32 { return c.slot(key).writes.Load() }

func (c *recent) wrote(key string) {
	s := c.slot(key)
	s.writes.Add(1)
	s.last.Store(nil)
}

// overtaken reports whether this process may have written r's key since it was read.
func (c *recent) overtaken(r row) bool { return c.writes(r.Key) != r.writes }

func (c *recent) put(r row, now time.Time) {
	if len(r.Value) <= recentSize {
		c.slot(r.Key).last.Store(&timedRow{r, now})
	}
}

func (c *recent) get(key string) (row, bool) {
	r := c.slot(key).last.Load()
	if r == nil || r.Key != key || c.overtaken(r.row) || time.Since(r.read) > recentTime {
		return row{}, false
	}
	return r.row, true
}
