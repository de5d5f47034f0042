package gate

import (
	"container/list"
	"sync"
)

// The limits on one request do not bound what many connections hold together. So
// the process has one budget for large requests and one for large answers. Nearly
// every message is small, and never touches them.
const (
	// Small is the size up to which a message is not counted.
	Small = 64 << 10

	budgetBytes = 128 << 20
)

var requests, answers = &budget{left: budgetBytes}, &budget{left: budgetBytes}

// A budget makes room by ending the transfers that have taken longest. Refusing
// the newest instead would let a few stalled clients shut everyone else out.
type budget struct {
	mu        sync.Mutex
	left      int
	transfers list.List // of *Hold, oldest first
}

// A Hold is one message's share of a budget. A nil Hold is that of a small message.
type Hold struct {
	budget    *budget
	size      int
	transfer  *list.Element // nil once the message has arrived
	interrupt func()
	evicted   bool
}

// start begins a transfer, which interrupt can end from another goroutine.
func (b *budget) start(interrupt func()) *Hold {
	h := &Hold{budget: b, interrupt: interrupt}
	b.mu.Lock()
	defer b.mu.Unlock()
	h.transfer = b.transfers.PushBack(h)
	return h
}

// grow raises the hold to size, and reports whether the transfer may go on.
func (h *Hold) grow(size int) bool {
	b := h.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	for !h.evicted && b.left < size-h.size {
		oldest := b.transfers.Front().Value.(*Hold) // h is in the list
		oldest.release()
		if oldest.evicted = true; oldest != h {
			oldest.interrupt()
		}
	}
	if !h.evicted {
		b.left, h.size = b.left-(size-h.size), size
	}
	return !h.evicted
}

// keep ends the transfer, and reports whether the hold has lasted until then. It
// can no longer be evicted.
func (h *Hold) keep() bool {
	if h == nil {
		return true
	}
	h.budget.mu.Lock()
	defer h.budget.mu.Unlock()
	h.endTransfer()
	return !h.evicted
}

// Release gives the hold's share back.
func (h *Hold) Release() {
	if h != nil {
		h.budget.mu.Lock()
		defer h.budget.mu.Unlock()
		h.release()
	}
}

func (h *Hold) release() {
	h.endTransfer()
	h.budget.left, h.size = h.budget.left+h.size, 0
}

func (h *Hold) endTransfer() {
	if h.transfer != nil {
		h.budget.transfers.Remove(h.transfer)
		h.transfer = nil
	}
}
