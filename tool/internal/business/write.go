package business

import (
	"context"

	"github.com/segmentio/encoding/json"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/idempotency"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
)

func (g Gist) outcome(operation string) idempotency.Outcome {
	switch completing := operation == ucp.CompleteCheckout; {
	case completing && g.Status == checkout.InProgress:
		return idempotency.Unknown
	case g.Failed() && (g.Says("merchant_unavailable") || g.Says("throttled")):
		// This says nothing of an earlier try, whose key the next one must carry.
		return idempotency.Unknown
	case g.Failed(), g.Says(checkout.CodeClosed), completing && g.Status != checkout.Completed:
		return idempotency.Unchanged
	}
	return idempotency.Done
}

// A Write is a cart or checkout operation that may be a repeat.
type Write struct {
	Log       *idempotency.Book
	Party     string // the agent or the merchant at the other end
	Operation string
	Key       string
	Args      any
	Resource  string // the id that it acts on, if any
}

// Do runs the write through call, unless it is a repeat. A key belongs to the
// caller; guests have no name, so theirs belongs to the party and the resource.
func (w Write) Do(ctx context.Context, call func(ctx context.Context, token string) (json.RawMessage, error)) (json.RawMessage, error) {
	c := idempotency.Call{Scope: []string{w.Operation, tool.CallerFrom(ctx).ID}, Key: w.Key, Args: w.Args}
	if tool.CallerFrom(ctx).ID == "" {
		c.Scope = append(c.Scope, w.Party, w.Resource)
	}
	return idempotency.Do(ctx, w.Log, c, func(ctx context.Context, token string) (json.RawMessage, idempotency.Outcome, error) {
		doc, err := call(ctx, token)
		if err != nil || w.Key == "" {
			return doc, idempotency.Unknown, err
		}
		g, err := ReadGist(doc)
		if err != nil {
			return nil, idempotency.Unknown, err
		}
		return doc, g.outcome(w.Operation), nil
	})
}
