package outbox

import (
	"cmp"
	"context"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/storetools/storetools/cart/record"
)

// grace is how long a shutdown waits for attempts that are under way.
const grace = 2 * time.Second

// A Sender delivers the messages of a box. Only Receiver is optional.
type Sender struct {
	DB       record.DB
	Box      Box
	Receiver string // the only one to send to; empty for all
	Worker   Worker
	Logger   *slog.Logger

	// Send returns nil once a message needs no further attempt.
	Send func(context.Context, *Message) error

	Timeout     time.Duration   // of an attempt; its lease lasts half as long again
	Retries     []time.Duration // the pauses before further attempts
	Concurrency int             // the most attempts at a time
	Poll        time.Duration   // how often the box is looked at
}

type sender struct {
	Sender

	// Only run's goroutine uses these.
	busy        map[lane]bool
	perReceiver map[string]int
	failing     bool
}

// Run delivers until ctx ends. It then gives attempts under way two seconds to
// finish, and leaves the rest queued.
func (s Sender) Run(ctx context.Context) {
	var beating sync.WaitGroup
	defer beating.Wait()
	beating.Go(func() { s.Worker.Beat(ctx) })
	(&sender{Sender: s, busy: map[lane]bool{}, perReceiver: map[string]int{}}).run(ctx)
}

func (s *sender) run(ctx context.Context) {
	sending, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	done := make(chan lane)
	poll := time.NewTicker(s.Poll)
	defer poll.Stop()

	for waiting := s.look(ctx); ctx.Err() == nil; {
		for ; len(waiting) > 0 && len(s.busy) < s.Concurrency; waiting = waiting[1:] {
			if l := waiting[0]; s.admit(l) {
				go func() {
					s.drain(ctx, sending, l)
					done <- l
				}()
			}
		}
		select {
		case l := <-done:
			s.release(l)
		case <-poll.C:
			waiting = s.look(ctx)
		case <-ctx.Done():
		}
	}
	defer time.AfterFunc(grace, abort).Stop()
	for len(s.busy) > 0 {
		s.release(<-done)
	}
}

// look returns the lanes with work, shuffled so that none always comes last.
func (s *sender) look(ctx context.Context) []lane {
	retryErr := s.Box.readyRetries(ctx, s.DB)
	lanes, err := s.Box.readyLanes(ctx, s.DB, s.Receiver)
	if err = cmp.Or(err, retryErr); err != nil && !s.failing && ctx.Err() == nil {
		s.Logger.ErrorContext(ctx, s.Box.Name+" queue cannot be read", "error", err)
	}
	s.failing = err != nil
	rand.Shuffle(len(lanes), func(i, j int) { lanes[i], lanes[j] = lanes[j], lanes[i] })
	return lanes
}

// admit gives a lane a place. It keeps half of the places for receivers that
// have none, so that a few slow ones cannot take them all.
func (s *sender) admit(l lane) bool {
	if s.busy[l] || s.perReceiver[l.receiver()] > 0 && len(s.busy) >= s.Concurrency/2 {
		return false
	}
	s.busy[l] = true
	s.perReceiver[l.receiver()]++
	return true
}

func (s *sender) release(l lane) {
	delete(s.busy, l)
	if s.perReceiver[l.receiver()]--; s.perReceiver[l.receiver()] == 0 {
		delete(s.perReceiver, l.receiver())
	}
}

// drain sends from a lane until it is empty, another process has it, ctx ends,
// or it has had a fair turn. Attempts end with sending instead.
func (s *sender) drain(ctx, sending context.Context, l lane) {
	for turn := time.Now().Add(8 * s.Poll); ctx.Err() == nil && time.Now().Before(turn); {
		more, err := s.sendNext(sending, l)
		if err != nil && sending.Err() == nil {
			s.Logger.ErrorContext(ctx, s.Box.Name+" queue cannot be updated", "error", err)
		}
		if err != nil || !more {
			return
		}
	}
}
