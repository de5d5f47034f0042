package shopper

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/idempotency"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/business"
)

const (
	createCartDescription = "Save variants in a new cart at one merchant, to keep or to share before buying. " +
		"The result has the cart's id, estimated totals and a continue_url for the shopper. Read messages: the cart holds only what is in stock."
	getCartDescription    = "Read a cart at today's prices."
	updateCartDescription = "Replace a cart's contents. Whatever is left out is removed, so read the cart first and send back every line that should stay, without its signals."

	createCheckoutDescription = "Start a checkout at one merchant, from line items or from a cart's id. Nothing is bought yet. " +
		"Its status and messages say what it still needs, such as the buyer's e-mail, an address or a shipping option. " +
		"requires_escalation is no error: the shopper finishes at continue_url."
	getCheckoutDescription    = "Read a checkout at today's prices. Use it to learn the outcome of a completion that gave none."
	updateCheckoutDescription = "Replace a checkout's lines, buyer, delivery and discount codes. " +
		"Whatever is left out is removed, so send back everything that should stay, without its signals."
	completeDescription = "Pay for a checkout that is ready_for_complete and place the order. Call it only once the shopper has agreed to the total. " +
		"The order exists only if the result's status is completed. If the outcome is unclear, call get_checkout, and do not complete again."
)

type withShop struct {
	Shop string `json:"shop" jsonschema:"minLength=1,maxLength=255" jsonschema_description:"The merchant: a variant's seller.domain, with no scheme or path."`
}

type withMeta struct {
	Meta struct {
		Key string `json:"idempotency-key,omitempty" jsonschema:"format=uuid" jsonschema_description:"The same when you repeat a request, and new for each new one."`
	} `json:"meta,omitzero" jsonschema_extras:"additionalProperties=false"`
}

type (
	readArgs struct {
		withShop
		ucp.WithID
	}
	createCartArgs struct {
		withShop
		Cart ucp.CartRequest `json:"cart"`
		withMeta
	}
	updateCartArgs struct {
		withShop
		ucp.WithID
		Cart ucp.CartRequest `json:"cart"`
		withMeta
	}
	createCheckoutArgs struct {
		withShop
		Checkout ucp.NewCheckout `json:"checkout"`
		withMeta
	}
	updateCheckoutArgs struct {
		withShop
		ucp.WithID
		Checkout ucp.CheckoutRequest `json:"checkout"`
		withMeta
	}
	completeArgs struct {
		withShop
		ucp.WithID
		Checkout ucp.Completion `json:"checkout"`
		withMeta
	}
)

func (s *set) get(operation string) func(context.Context, readArgs) (json.RawMessage, error) {
	return func(ctx context.Context, a readArgs) (json.RawMessage, error) {
		return s.purchase(ctx, operation, a.Shop, "", ucp.Request{ID: a.ID})
	}
}

func (s *set) createCart(ctx context.Context, a createCartArgs) (json.RawMessage, error) {
	return s.purchase(ctx, ucp.CreateCart, a.Shop, a.Meta.Key, ucp.Request{Cart: &a.Cart})
}

func (s *set) updateCart(ctx context.Context, a updateCartArgs) (json.RawMessage, error) {
	return s.purchase(ctx, ucp.UpdateCart, a.Shop, a.Meta.Key, ucp.Request{ID: a.ID, Cart: &a.Cart})
}

func (s *set) createCheckout(ctx context.Context, a createCheckoutArgs) (json.RawMessage, error) {
	return s.purchase(ctx, ucp.CreateCheckout, a.Shop, a.Meta.Key, ucp.Request{Checkout: &a.Checkout.CheckoutRequest, CartID: a.Checkout.CartID})
}

func (s *set) updateCheckout(ctx context.Context, a updateCheckoutArgs) (json.RawMessage, error) {
	return s.purchase(ctx, ucp.UpdateCheckout, a.Shop, a.Meta.Key, ucp.Request{ID: a.ID, Checkout: &a.Checkout})
}

func (s *set) completeCheckout(ctx context.Context, a completeArgs) (json.RawMessage, error) {
	if in := a.Checkout.Selected(); in != nil && tool.CallerFrom(ctx).SignedIn() && s.Accounts != nil {
		saved, err := s.account(ctx)
		if err != nil {
			return nil, err
		}
		in.Saved = slices.ContainsFunc(saved.Instruments, func(i account.Instrument) bool { return i.ID == in.ID })
	}
	return s.purchase(ctx, ucp.CompleteCheckout, a.Shop, a.Meta.Key, ucp.Request{ID: a.ID, Pay: &a.Checkout})
}

// purchase runs a cart or checkout operation at a merchant, and passes its
// document on whole, with advice added.
func (s *set) purchase(ctx context.Context, operation, shop, key string, r ucp.Request) (json.RawMessage, error) {
	configured, err := s.merchants(ctx)
	if err != nil {
		return nil, err
	}
	m, err := s.resolve(configured, shop)
	if err != nil {
		return nil, err
	}
	// Signals may differ between repeats of a call, so they are not compared.
	_, signals := r.Hints()
	given := *signals
	*signals = ucp.Signals{}
	request, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	*signals = given
	observe(ctx, signals)

	w := business.Write{Party: m.Domain, Operation: operation, Key: key, Args: []any{m.Domain, json.RawMessage(request)}, Resource: r.ID}
	if w.Log, err = s.log(ctx); err != nil {
		return nil, err
	}
	if operation == ucp.CompleteCheckout && key == "" {
		// A checkout is completed once, whatever pays for it.
		w.Key, w.Args = m.Domain+" "+r.ID, nil
	}
	doc, err := w.Do(ctx, func(ctx context.Context, token string) (json.RawMessage, error) {
		if w.Args == nil {
			// To a merchant, another way to pay under the same key is a conflict.
			token = uuid.NewSHA1(uuid.Nil, append([]byte(token), request...)).String()
		}
		return m.call(ctx, operation, r, token)
	})
	if err != nil {
		return nil, err
	}
	g, err := business.ReadGist(doc)
	if err != nil {
		return nil, err
	}
	if g.Failed() {
		return nil, failed(doc, g.Messages)
	}
	if m.local == nil && g.Status == checkout.Completed {
		s.remember(ctx, m, doc)
	}
	return withNext(doc, advice(ctx, nextSteps(operation, g)...))
}

// log keeps the set's keys apart from those that the home store gets over UCP.
func (s *set) log(ctx context.Context) (*idempotency.Book, error) {
	home, err := s.home(ctx)
	if err != nil {
		return nil, err
	}
	return idempotency.NewBook(home.Records, "shopper "+home.Shop.ID), nil
}

// call gives a remote merchant the token as its key, and never the caller's own:
// to the merchant, all our shoppers are one agent.
func (m *merchant) call(ctx context.Context, operation string, r ucp.Request, token string) (json.RawMessage, error) {
	if m.local != nil {
		if !m.local.Has(ucp.CapabilityOf(operation)) {
			return json.Marshal(m.cannot(ctx))
		}
		return m.local.Call(ctx, operation, r)
	}
	args, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	reads := operation == ucp.GetCart || operation == ucp.GetCheckout
	if reads {
		token = ""
	}
	doc, err := m.remote.Call(ctx, m.Domain, operation, args, token)
	if e, ok := errors.AsType[*catalog.Error](err); ok {
		return json.Marshal(ucp.Fail(e.Code, ucp.Recoverable, e.Message))
	}
	if err == nil {
		return doc, nil
	}
	slog.WarnContext(ctx, "shopper: a merchant failed", "shop", m.Domain, "error", err)
	switch {
	case reads:
		return nil, catalog.Errorf(codeUnavailable, "%s gave no usable answer. It is safe to try again.", m.Domain)
	case operation == ucp.CompleteCheckout:
		return nil, catalog.Errorf("outcome_unknown", "%s gave no usable answer, so the order may or may not have been placed. Do not pay again: call get_checkout.", m.Domain)
	}
	return nil, catalog.Errorf("outcome_unknown", "%s gave no usable answer, so the change may or may not have been made. Repeat it with the same idempotency key.", m.Domain)
}

func (m *merchant) cannot(ctx context.Context) *ucp.Failure {
	text := "This merchant sells only on its own site."
	if m.local.Has(ucp.CapCart) {
		text = tool.Mention(ctx, "This merchant checks out only on its own site. Call create_cart, and give the shopper the cart's continue_url.")
	}
	f := ucp.Fail("capabilities_incompatible", ucp.Unrecoverable, text)
	f.ContinueURL = m.URL
	return f
}

// failed is the error for a call whose result is a [ucp.Failure].
func failed(doc any, messages []ucp.Message) error {
	e := &tool.Error{Message: "The merchant gave no reason.", Document: doc}
	if len(messages) > 0 {
		e.Message = messages[0].Content
	}
	return e
}
