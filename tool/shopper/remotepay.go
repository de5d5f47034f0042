package shopper

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/quota"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
)

// remoteMemory is how long what we know of a remote checkout is kept. Merchants
// keep idempotency keys for a day or more.
const remoteMemory = 48 * time.Hour

// remoteCheckout is what we keep of one caller's checkout at a remote merchant.
type remoteCheckout struct {
	Shown string `json:"shown,omitempty"` // a digest of the terms that they last saw

	// The key of a completion is made from Nonce and the request, so a retry has
	// the same one. Once the merchant has answered, the next try gets a new Nonce.
	Nonce    string `json:"nonce,omitempty"`
	Answered bool   `json:"answered,omitempty"`
}

func (m *remote) checkoutKey(ctx context.Context, home *storetools.Store, id string) string {
	return record.Key("shopper-checkout", home.Shop.ID, business.Digest(business.Shopper(ctx), m.Domain, id))
}

func (m *remote) changeCheckout(ctx context.Context, home *storetools.Store, id string, change func(*remoteCheckout)) error {
	return business.Records(home).Update(ctx, func(tx record.Tx) error {
		return record.Change(ctx, tx, m.checkoutKey(ctx, home, id), remoteMemory, func(c *remoteCheckout) error {
			change(c)
			return nil
		})
	})
}

// show notes that the caller is about to see a checkout. If that fails, they will
// be asked to read it again before it is paid for.
func (m *remote) show(ctx context.Context, home *storetools.Store, doc *ucp.Resource) {
	if doc.Status == ucp.Ready {
		addsUp(doc)
	}
	m.remember(ctx, home, doc)
	if home.Records == nil || !doc.Open() {
		return
	}
	terms := business.Digest(doc.ID, doc.Terms())
	had, found, err := record.Load[remoteCheckout](ctx, home.Records, m.checkoutKey(ctx, home, doc.ID))
	if err == nil && !found {
		if err = quota.Admit(ctx, business.Records(home), quota.Continue); catalog.CodeOf(err) != "" {
			doc.Add(ucp.Warning(catalog.CodeOf(err), "This checkout can be paid for only at its continue_url. %v", err))
			return
		}
	}
	if err == nil && had.Shown != terms {
		err = m.changeCheckout(ctx, home, doc.ID, func(c *remoteCheckout) { c.Shown = terms })
	}
	if err != nil {
		home.Log().ErrorContext(ctx, "shopper: the terms of a checkout were not stored", "shop", m.Domain, "error", err)
	}
}

const codeBadTotals catalog.Code = "totals_mismatch"

// addsUp reports whether a checkout's rows add up to its total. If not, it hands
// the checkout over to the buyer, and leaves the rows as the merchant gave them.
func addsUp(doc *ucp.Resource) bool {
	_, ok := doc.Total()
	if !ok {
		doc.Add(ucp.Error(codeBadTotals, ucp.NeedsReview, "The merchant's amounts do not add up to its total, so the checkout cannot be completed here. Nothing was charged."))
		if doc.SetStatus(ucp.Incomplete); doc.ContinueURL != "" {
			doc.SetStatus(ucp.RequiresEscalation)
		}
	}
	return ok
}

// payable returns nil, since a saved card is known only to the app's own gateway.
func (m *remote) payable(context.Context, string) (*checkout.Checkout, error) { return nil, nil }

// complete reads the checkout first, and pays only for terms that add up and that
// the caller was last shown. That read also settles an earlier try whose answer was lost.
func (m *remote) complete(ctx context.Context, home *storetools.Store, r ucp.Request) (*ucp.Resource, error) {
	if home.Records == nil {
		return nil, catalog.Errorf(ucp.Incompatible, "Payment to this merchant is taken only on its own site. Give the shopper the checkout's continue_url.")
	}
	had, _, err := record.Load[remoteCheckout](ctx, home.Records, m.checkoutKey(ctx, home, r.ID))
	if err != nil {
		return nil, err
	}
	pending := had.Nonce != "" && !had.Answered
	doc, err := m.call(ctx, home, ucp.GetCheckout, ucp.Request{ID: r.ID}, "")
	switch {
	case pending && (err != nil || doc.Failed()):
		return nil, m.mayHavePaid()
	case err != nil || doc.Failed():
		return doc, err
	case !doc.Open():
		m.remember(ctx, home, doc)
		return doc, nil
	case !addsUp(doc):
		return doc, nil
	case had.Shown != business.Digest(doc.ID, doc.Terms()):
		doc.SetStatus(ucp.Incomplete)
		doc.Add(ucp.Error(checkout.CodePriceChanged, ucp.Recoverable, "The checkout is not as it was last read. Nothing was charged. Read it again, and complete it if the buyer agrees."))
		if had.Shown == "" {
			return doc, nil
		}
		return doc, m.changeCheckout(ctx, home, r.ID, func(c *remoteCheckout) { c.Shown = "" })
	}

	var nonce string
	err = m.changeCheckout(ctx, home, r.ID, func(c *remoteCheckout) {
		// A new nonce is due only if the last try had been answered when this call began.
		// Otherwise this call is a retry of that one.
		if c.Nonce == "" || had.Answered && c.Nonce == had.Nonce {
			c.Nonce, c.Answered = uuid.NewString(), false
		}
		nonce = c.Nonce
	})
	if err != nil {
		return nil, err
	}
	payment, err := json.Marshal(r.Pay.Payment)
	if err != nil {
		return nil, err
	}
	doc, err = m.call(ctx, home, ucp.CompleteCheckout, r, uuid.NewSHA1(uuid.Nil, append([]byte(nonce), payment...)).String())
	switch {
	case catalog.CodeOf(err) == ucp.OutcomeUnknown, err != nil && pending: // a refusal says nothing of the try before
		return nil, m.mayHavePaid()
	case err == nil:
		m.remember(ctx, home, doc)
	}
	// If this is not stored, the next try only gets the same answer again.
	if err := m.changeCheckout(context.WithoutCancel(ctx), home, r.ID, func(c *remoteCheckout) { c.Answered = c.Answered || c.Nonce == nonce }); err != nil {
		home.Log().ErrorContext(ctx, "shopper: the answer to a payment was not stored", "shop", m.Domain, "error", err)
	}
	return doc, err
}

func (m *remote) mayHavePaid() error {
	return catalog.Errorf(ucp.OutcomeUnknown, "%s gave no usable answer, so the order may or may not have been placed. Do not pay again: call get_checkout.", m.Domain)
}
