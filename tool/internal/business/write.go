package business

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/idempotency"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/quota"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// A response larger than maxStored is kept as a stub with the status tooLarge,
// and a repeat reads the resource again.
const (
	maxStored = 32 << 10
	tooLarge  = "too_large"
)

const codeChangedSince catalog.Code = "changed_since"

// Records returns a store's records, counting what guests add to them.
func Records(s *storetools.Store) record.DB {
	return quota.Meter(s.Records, s.Shop.ID, s.MaxGuestBytes)
}

// Keys returns the idempotency keys that a store keeps under a name.
func Keys(s *storetools.Store, name string) *idempotency.Book {
	return idempotency.NewBook(Records(s), name).WithLogger(s.Log())
}

// Digest returns a short text that stands for these, to compare or to name a record.
func Digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// A Write is a cart or checkout operation that may be a repeat.
type Write struct {
	Store     *storetools.Store // that remembers it
	Keys      *idempotency.Book
	Merchant  string // the domain of the store that it acts on
	Party     string // the agent or the merchant at the other end
	Operation string
	Request   ucp.Request
	Key       string
	Args      any // what a repeat must have the same

	// Call runs an operation. The token is the same for each try of one write, and
	// empty for a call that will not be repeated.
	Call func(ctx context.Context, operation string, r ucp.Request, token string) (*ucp.Resource, error)
}

// Do runs the operation, unless it is a repeat.
func (w Write) Do(ctx context.Context) (*ucp.Resource, error) {
	o, err := w.touch(ctx)
	if err != nil {
		return nil, err
	}
	if o.Shared != nil && w.Operation == ucp.UpdateCheckout {
		return w.moveShared(ctx, o) // without its key, which would share the copy too
	}
	if o.Shared != nil {
		doc, err := w.readShared(ctx, w.Request.ID, o)
		if err != nil || w.Operation == ucp.GetCheckout || doc.Failed() || doc.Status == ucp.Canceled {
			return doc, err
		}
	}
	doc, err := w.once(ctx)
	if err != nil {
		return nil, err
	}
	nameIgnored(ctx, w.Request, doc)
	return doc, w.track(ctx, o, doc)
}

// once applies the idempotency key, which belongs to the caller. Guests have no
// name, so theirs belongs to the party and to the id that it acts on. A new
// checkout has no id yet and holds an address, so a guest's takes no key.
func (w Write) once(ctx context.Context) (*ucp.Resource, error) {
	// Completions of one checkout that have no key take turns, and share its order.
	// If guests have no room left for that, the payment goes on without.
	keyless := w.Key == "" && w.Operation == ucp.CompleteCheckout && quota.Admit(ctx, Records(w.Store), quota.Start) == nil
	if keyless {
		w.Key, w.Args = w.Party+" "+w.Request.ID, nil
	}
	guest, newCheckout := Shopper(ctx) == "", w.Operation == ucp.CreateCheckout
	if w.Key == "" || w.Keys == nil || guest && newCheckout {
		return w.Call(ctx, w.Operation, w.Request, "")
	}
	c := idempotency.Call{Scope: []string{w.Operation, tool.CallerFrom(ctx).ID}, Key: w.Key, Args: w.Args}
	if tool.CallerFrom(ctx).ID == "" {
		c.Scope = append(c.Scope, w.Party, w.Request.ID)
	}
	guestCart := guest && w.Operation == ucp.CreateCart
	var doc *ucp.Resource
	stored, err := idempotency.Do(ctx, w.Keys, c, func(ctx context.Context, token string) (_ json.RawMessage, _ idempotency.Outcome, err error) {
		if doc, err = w.Call(ctx, w.Operation, w.Request, token); err != nil {
			return nil, idempotency.Unknown, err
		}
		if keyless && doc.Status != ucp.Completed {
			return nil, idempotency.Unchanged, nil
		}
		if (guestCart || newCheckout) && !doc.Failed() {
			if _, err := w.changeOrigin(ctx, doc.ID, func(o *origin) { o.Terms = Digest(doc.Terms()) }); err != nil {
				return nil, idempotency.Unknown, err
			}
		}
		return w.answer(doc)
	})
	if err != nil || doc != nil {
		return doc, err
	}
	first, err := ucp.ParseResource(stored)
	switch {
	case err != nil || first.Failed():
		return first, err
	case guestCart:
		return w.repeatCart(ctx, first)
	case newCheckout:
		return w.repeatCheckout(ctx, first)
	}
	return w.repeat(ctx, first)
}

// answer returns what to keep for a repeat. A refusal that leaves no resource
// frees its key, unless it may be the answer to a payment.
func (w Write) answer(doc *ucp.Resource) (json.RawMessage, idempotency.Outcome, error) {
	if doc.Failed() && (w.Operation != ucp.CompleteCheckout || doc.Says(catalog.CodeNotFound)) {
		return nil, idempotency.Unchanged, nil
	}
	encoded, err := doc.Encode()
	if len(encoded) > maxStored {
		stub := ucp.Resource{ID: cmp.Or(w.Request.ID, toolset.Clip(doc.ID, 1000)), UCP: ucp.Envelope{Status: tooLarge}}
		for _, m := range toolset.First(errorsOf(doc), 5) {
			stub.Add(ucp.Error(catalog.Code(toolset.Clip(string(m.Code), 100)), toolset.Clip(m.Severity, 100), toolset.Clip(m.Content, 500)))
		}
		encoded, err = stub.Encode()
	}
	return encoded, idempotency.Done, err
}

func errorsOf(doc *ucp.Resource) []ucp.Message {
	return slices.DeleteFunc(slices.Clone(doc.Messages), func(m ucp.Message) bool { return m.Type != "error" })
}

// repeat returns the first answer, or else the resource as it is now if:
//
//   - that answer was too large to keep, or left a payment pending; or
//   - the checkout can still be paid for, and its terms have changed.
func (w Write) repeat(ctx context.Context, first *ucp.Resource) (*ucp.Resource, error) {
	unsettled := first.UCP.Status == tooLarge || first.Status == ucp.InProgress
	if !unsettled && !first.Open() {
		return first, nil
	}
	read := ucp.GetCheckout
	if ucp.CapabilityOf(w.Operation) == ucp.CapCart {
		read = ucp.GetCart
	}
	now, err := w.onID(ctx, read, first.ID)
	if err != nil {
		return nil, err
	}
	mayBePaid := now.Open() || now.Status == ucp.InProgress // a pending payment may yet fail
	if !unsettled && (!mayBePaid || now.Terms() == first.Terms()) {
		return first, nil
	}
	for _, m := range errorsOf(first) {
		if (first.UCP.Status == tooLarge || m.Code == checkout.CodePaymentFailed) && !now.Says(m.Code) && now.Status != ucp.Completed {
			now.Add(m)
		}
	}
	if !unsettled {
		now.Add(ucp.Warning(codeChangedSince, "This request was a repeat, and did nothing. The checkout has changed since the first, and is shown as it is now."))
	}
	return now, nil
}

// onID runs an operation that takes only an id.
func (w Write) onID(ctx context.Context, operation, id string) (*ucp.Resource, error) {
	return w.Call(ctx, operation, ucp.Request{ID: id}, "")
}
