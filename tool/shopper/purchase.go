package shopper

import (
	"context"
	"encoding/json"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/idempotency"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/toolset"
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
	return s.purchase(ctx, ucp.CompleteCheckout, a.Shop, a.Meta.Key, ucp.Request{ID: a.ID, Pay: &a.Checkout})
}

// purchase runs a cart or checkout operation at a merchant, and passes its
// document on whole, with advice added.
func (s *set) purchase(ctx context.Context, operation, shop, key string, r ucp.Request) (json.RawMessage, error) {
	m, err := s.merchant(ctx, shop)
	if err == nil && r.Pay != nil {
		err = s.useSavedCard(ctx, m, r.ID, r.Pay) // it may ask, so it comes before the key is taken
	}
	if err != nil {
		return nil, err
	}
	home, err := s.home(ctx)
	if err != nil {
		return nil, err
	}
	domain := m.seller().Domain
	w := business.Write{Store: home, Keys: keys(home), Merchant: domain, Party: domain, Operation: operation, Request: r, Key: key}
	w.Args = []any{domain, r.WithoutSignals()} // signals may differ between repeats
	w.Call = func(ctx context.Context, operation string, r ucp.Request, token string) (*ucp.Resource, error) {
		doc, err := m.purchase(ctx, operation, r, token)
		if err == nil && !doc.Failed() {
			doc.SetNext(advice(ctx, s.nextSteps(m, operation, doc)...))
		}
		return doc, err
	}
	_, signals := r.Hints()
	observe(ctx, signals)
	doc, err := w.Do(toolset.Observe(ctx))
	if err != nil {
		return nil, err
	}
	encoded, err := doc.Encode()
	if err == nil && doc.Failed() {
		return nil, failed(encoded, doc.Messages)
	}
	return encoded, err
}

// keys keeps the set's keys apart from those that the home store gets over UCP.
func keys(home *storetools.Store) *idempotency.Book {
	return business.Keys(home, "shopper "+home.Shop.ID)
}

// failed is the error for a call whose result is a [ucp.Failure].
func failed(doc any, messages []ucp.Message) error {
	e := &tool.Error{Message: "The merchant gave no reason.", Document: doc}
	if len(messages) > 0 {
		e.Message = messages[0].Content
	}
	return e
}
