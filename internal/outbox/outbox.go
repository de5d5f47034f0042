// Package outbox queues messages in the same update as the change that they tell
// of, and delivers each at least once, from any number of processes.
package outbox

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart/record"
)

const lanesEach = 4

// A Box is three ranges of records:
//
//	NAME-ready/RECEIVER/LANE/ID   to be sent now
//	NAME-retry/TIME/RECEIVER/ID   failed, and ready again at TIME
//	NAME-lease/RECEIVER/LANE      who is sending from that lane
//
// A lane is sent in order, one message at a time, and a subject always uses the
// same one. So a backlog holds up nothing outside its receiver.
type Box struct {
	Name string

	// Keep is how long a message waits to be sent. Zero means that it is kept, and
	// tried again, until it has been delivered.
	Keep time.Duration
}

// A Message is one event on its way to one receiver.
type Message struct {
	ID       string          `json:"id"` // sorts by time
	Shop     string          `json:"shop"`
	Receiver string          `json:"subscription"`
	Subject  string          `json:"conversation"` // what the event is about
	Body     json.RawMessage `json:"body"`
	Failures int             `json:"failures,omitempty"`
}

// Body encodes an event as {"type", "timestamp", "data"}.
func Body(typ string, data any) ([]byte, error) {
	body, err := json.Marshal(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      any       `json:"data"`
	}{typ, time.Now().UTC(), data})
	if err != nil {
		return nil, fmt.Errorf("encoding the event %s: %w", typ, err)
	}
	return body, nil
}

// Add gives m an id, and writes it to tx.
func (b Box) Add(tx record.Tx, m Message) error {
	id, err := uuid.NewV7()
	if err != nil {
		return err
	}
	m.ID = "msg_" + id.String()
	return record.Save(tx, b.readyKey(&m), m, b.Keep)
}

// A lane is "RECEIVER/LANE".
type lane string

func (l lane) receiver() string { return path.Dir(string(l)) }

func (b Box) readyPrefix() string      { return b.Name + "-ready/" }
func (b Box) retryPrefix() string      { return b.Name + "-retry/" }
func (b Box) lanePrefix(l lane) string { return b.readyPrefix() + string(l) + "/" }
func (b Box) leaseKey(l lane) string   { return b.Name + "-lease/" + string(l) }
func (b Box) laneOf(ready string) lane { return lane(path.Dir(ready[len(b.readyPrefix()):])) }

func (b Box) readyKey(m *Message) string {
	n := crc32.ChecksumIEEE([]byte(m.Subject)) % lanesEach
	return b.readyPrefix() + record.Key(m.Receiver, strconv.Itoa(int(n)), m.ID)
}

// saveRetry puts a failed message aside for a while.
func (b Box) saveRetry(tx record.Tx, m *Message, pause time.Duration) error {
	key := b.retryPrefix() + record.Key(record.Time(time.Now().Add(pause)), m.Receiver, m.ID)
	if b.Keep == 0 {
		return record.Save(tx, key, m, 0)
	}
	return record.Save(tx, key, m, pause+b.Keep)
}

// readyLanes returns the lanes that hold something, for one receiver or, if that
// is empty, for all. It skips over a backlog, so its cost follows the number of lanes.
func (b Box) readyLanes(ctx context.Context, db record.DB, receiver string) ([]lane, error) {
	r := record.Range{Prefix: b.readyPrefix(), Limit: 16}
	if receiver != "" {
		r.Prefix += record.Prefix(receiver)
	}
	var lanes []lane
	for {
		records, err := db.List(ctx, r)
		for _, rec := range records {
			lanes = append(lanes, b.laneOf(rec.Key))
		}
		if len(records) < r.Limit {
			return slices.Compact(lanes), err
		}
		r.After = b.lanePrefix(lanes[len(lanes)-1]) + "~"
	}
}

// readyRetries puts some of the failed messages whose time has come back in
// their lanes.
func (b Box) readyRetries(ctx context.Context, db record.DB) error {
	var due []string
	now := b.retryPrefix() + record.Time(time.Now()) + "~"
	records, err := db.List(ctx, record.Range{Prefix: b.retryPrefix(), After: now, Reverse: true, Limit: 256})
	for _, r := range records {
		due = append(due, r.Key)
	}
	if len(due) == 0 {
		return err
	}
	return db.Update(ctx, func(tx record.Tx) error {
		messages, err := record.LoadAll[Message](ctx, tx, due...)
		for i, m := range messages {
			if m != nil && err == nil { // nil if another replica came first
				tx.Delete(due[i])
				err = record.Save(tx, b.readyKey(m), m, b.Keep)
			}
		}
		return err
	})
}
