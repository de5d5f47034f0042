package shopper

import (
	"cmp"
	"context"

	"github.com/storetools/storetools/cart/approval"
	"github.com/storetools/storetools/cart/idempotency"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
)

const (
	createApprovalDescription = "Ask the shopper to approve a purchase at a business that has no checkout here. " +
		"Give them the result's continue_url: only they can approve, on that page. " +
		"Once they have, get_approval returns a single-use card for up to approval_limit. Amounts are in minor units."
	getApprovalDescription = "Read an approval. The first read after the shopper approves also issues its single-use card, " +
		"which no later read returns. So call it only when you are ready to pay, and use the card at that business alone."
	updateApprovalDescription = "Change the limit, items, totals, address or other terms of an approval whose card has not been issued. " +
		"What is left out stays, and an array replaces the old one. The shopper must approve changed terms again."
	cancelApprovalDescription   = "Withdraw an approval. A card that has been issued is not revoked."
	completeApprovalDescription = "Record whether the purchase with an approval's card went through. It moves no money."
)

// terms are the parts of an approval that a new one and an update give alike.
type terms struct {
	Limit     *int64 `json:"approval_limit,omitempty" jsonschema:"minimum=1,maximum=1000000000000" jsonschema_description:"The most that the card can be charged. At first it defaults to the total."`
	LineItems []struct {
		Item struct {
			ID    string `json:"id,omitempty" jsonschema:"maxLength=255"`
			Title string `json:"title" jsonschema:"maxLength=255"`
			Price int64  `json:"price" jsonschema:"minimum=0,maximum=1000000000000" jsonschema_description:"Of one unit."`
		} `json:"item"`
		Quantity int `json:"quantity" jsonschema:"minimum=1,maximum=10000"`

		_ struct{} `ignore:"id,totals"`
	} `json:"line_items,omitzero" jsonschema:"maxItems=100"`
	Totals []struct {
		Type   string `json:"type" jsonschema:"maxLength=50" jsonschema_description:"Such as subtotal, fulfillment, tax or total."`
		Text   string `json:"display_text,omitempty" jsonschema:"maxLength=255"`
		Amount int64  `json:"amount"`
	} `json:"totals,omitzero" jsonschema:"maxItems=20"`
	Address *ucp.Address `json:"shipping_address,omitempty"`
}

func (t *terms) applyTo(a *approval.Terms) {
	if t.Limit != nil {
		a.Limit = *t.Limit
	}
	if t.LineItems != nil {
		a.Lines = nil
	}
	for _, l := range t.LineItems {
		a.Lines = append(a.Lines, approval.Line{ID: l.Item.ID, Title: l.Item.Title, Quantity: l.Quantity, Price: l.Item.Price})
	}
	if t.Totals != nil {
		a.Totals = nil
	}
	for _, row := range t.Totals {
		a.Totals = append(a.Totals, approval.Total{Type: row.Type, Label: row.Text, Amount: row.Amount})
	}
	if t.Address != nil {
		a.Address = order.Address(*t.Address)
	}
}

type businessDoc struct {
	Name string `json:"name" jsonschema:"maxLength=255"`
	URL  string `json:"url" jsonschema:"maxLength=2000"`
}

type intent struct {
	Intent string `json:"intent,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"What the purchase is for, as the shopper will read it."`
}

// A revision takes every term, since amounts that were meant for another
// business or currency must not be applied to the old one.
type revision struct {
	terms
	Business     *businessDoc `json:"business,omitempty"`
	Currency     string       `json:"currency,omitempty"`
	InstrumentID string       `json:"instrument_id,omitempty" jsonschema:"maxLength=255"`
	Context      *intent      `json:"context,omitempty"`
}

func (r *revision) revise(t *approval.Terms) {
	r.applyTo(t)
	t.Currency, t.InstrumentID = cmp.Or(r.Currency, t.Currency), cmp.Or(r.InstrumentID, t.InstrumentID)
	if r.Business != nil {
		t.Merchant = catalog.Link{Title: r.Business.Name, URL: r.Business.URL}
	}
	if r.Context != nil {
		t.Intent = r.Context.Intent
	}
}

type withApprovalID struct {
	ID string `json:"id" jsonschema:"format=uuid" jsonschema_description:"The approval's."`
}

type (
	createApprovalArgs struct {
		Approval struct {
			Business businessDoc `json:"business"`
			Currency string      `json:"currency" jsonschema_description:"Such as \"USD\"."`
			terms
			InstrumentID string `json:"instrument_id,omitempty" jsonschema:"maxLength=255" jsonschema_description:"From get_account. The default is the preferred one."`
			Context      intent `json:"context,omitzero"`
		} `json:"approval"`
		withMeta
	}
	updateApprovalArgs struct {
		withApprovalID
		Approval revision `json:"approval"`
		withMeta
	}
	cancelApprovalArgs struct {
		withApprovalID
		withMeta
	}
	completeApprovalArgs struct {
		withApprovalID
		Result outcomeDoc `json:"result"`
	}
)

type outcomeDoc struct {
	Status      string       `json:"status" jsonschema:"enum=success,enum=error"`
	Order       *orderRefDoc `json:"order,omitempty" jsonschema_description:"After a success."`
	FailureCode string       `json:"failure_code,omitempty" jsonschema:"maxLength=100" jsonschema_description:"Needed after an error, such as card_declined."`
	Message     string       `json:"message,omitempty" jsonschema:"maxLength=2000"`
}

type orderRefDoc struct {
	ID  string `json:"id,omitempty" jsonschema:"maxLength=255"`
	URL string `json:"permalink_url,omitempty" jsonschema:"maxLength=2000"`
}

func (s *set) createApproval(ctx context.Context, a createApprovalArgs) (*approvalDoc, error) {
	asked := &a.Approval
	t := approval.Terms{Merchant: catalog.Link{Title: asked.Business.Name, URL: asked.Business.URL}, Currency: asked.Currency, InstrumentID: asked.InstrumentID, Intent: asked.Context.Intent}
	asked.applyTo(&t)
	return s.approve(ctx, "create_approval", a.Meta.Key, a, func(ctx context.Context, shopper string) (*approval.Approval, error) {
		return s.Approvals.Create(ctx, shopper, t)
	})
}

func (s *set) updateApproval(ctx context.Context, a updateApprovalArgs) (*approvalDoc, error) {
	return s.approve(ctx, "update_approval", a.Meta.Key, a, func(ctx context.Context, shopper string) (*approval.Approval, error) {
		return s.Approvals.Update(ctx, shopper, a.ID, a.Approval.revise)
	})
}

func (s *set) cancelApproval(ctx context.Context, a cancelApprovalArgs) (*approvalDoc, error) {
	return s.approve(ctx, "cancel_approval", a.Meta.Key, a, func(ctx context.Context, shopper string) (*approval.Approval, error) {
		return s.Approvals.Cancel(ctx, shopper, a.ID)
	})
}

func (s *set) completeApproval(ctx context.Context, a completeApprovalArgs) (*approvalDoc, error) {
	r, placed := a.Result, cmp.Or(a.Result.Order, &orderRefDoc{})
	if r.Status == "error" && r.FailureCode == "" {
		return nil, catalog.Errorf(catalog.CodeMissing, "result.failure_code is needed when result.status is error.")
	}
	o := approval.Outcome{Success: r.Status == "success", OrderID: placed.ID, OrderURL: placed.URL, FailureCode: r.FailureCode, Message: r.Message}
	return s.approve(ctx, "complete_approval", "", nil, func(ctx context.Context, shopper string) (*approval.Approval, error) {
		return s.Approvals.Complete(ctx, shopper, a.ID, o)
	})
}

// getApproval takes no idempotency key, since a replay would mean storing the card.
func (s *set) getApproval(ctx context.Context, a withApprovalID) (*approvalDoc, error) {
	found, card, err := s.Approvals.Claim(ctx, tool.CallerFrom(ctx).ID, a.ID)
	if err != nil {
		return nil, err
	}
	return describeApproval(ctx, found, card), nil
}

// approve runs a write on the caller's approvals, unless it is a repeat.
func (s *set) approve(ctx context.Context, operation, key string, args any, change func(ctx context.Context, shopper string) (*approval.Approval, error)) (*approvalDoc, error) {
	home, err := s.home(ctx)
	if err != nil {
		return nil, err
	}
	shopper := tool.CallerFrom(ctx).ID
	call := idempotency.Call{Scope: []string{operation, shopper}, Key: key, Args: args}
	return idempotency.Do(ctx, keys(home), call, func(ctx context.Context, _ string) (*approvalDoc, idempotency.Outcome, error) {
		a, err := change(ctx, shopper)
		if err != nil {
			return nil, idempotency.Unchanged, err
		}
		return describeApproval(ctx, a, nil), idempotency.Done, nil
	})
}
