package paytest

import (
	"cmp"
	"context"
	"log/slog"
	"sync/atomic"

	"github.com/storetools/storetools/cart/approval"
)

// An Issuer is an [approval.Issuer] for tests and demos. Its cards have a
// well-known test number, which no real merchant can charge, and the first logs
// a warning. The zero value is ready.
type Issuer struct {
	// Logger receives the warning. Nil means [slog.Default].
	Logger *slog.Logger

	calls atomic.Int64
}

// Issue implements [approval.Issuer].
func (i *Issuer) Issue(ctx context.Context, _ string, a *approval.Approval) (*approval.Card, error) {
	if i.calls.Add(1) == 1 {
		cmp.Or(i.Logger, slog.Default()).WarnContext(ctx, "paytest: the test issuer is in use, and its cards cannot pay for anything")
	}
	return &approval.Card{Brand: "test", Number: "4242424242424242", CVC: "123", Name: "TEST CARD NO FUNDS", ExpiryMonth: 12, ExpiryYear: a.Created.Year() + 1}, nil
}

// Calls returns how often Issue has been called.
func (i *Issuer) Calls() int { return int(i.calls.Load()) }
