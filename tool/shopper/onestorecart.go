package shopper

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
)

type storeLine struct {
	ID   string `json:"id,omitempty"`
	Item struct {
		ID string `json:"id" jsonschema_description:"A variant id."`

		Others []string `json:"-" unknown:"keys"`
	} `json:"item"`
	Quantity   int               `json:"quantity" jsonschema:"minimum=1"`
	Attributes map[string]string `json:"attributes,omitempty"`

	_ struct{} `ignore:"totals,plan"`
}

type storeContents struct {
	LineItems []storeLine `json:"line_items,omitzero" jsonschema:"maxItems=100"`
	Discounts struct {
		Codes []string `json:"codes,omitzero"`

		_ struct{} `ignore:"applied"`
	} `json:"discounts,omitzero"`
	inMarket

	_ struct{} `ignore:"ucp,id,status,currency,totals,links,messages,order,continue_url,expires_at,next"`
}

func (c *storeContents) request() *ucp.CartRequest {
	r := &ucp.CartRequest{Hints: c.hints()}
	r.Discounts.Codes = c.Discounts.Codes
	for _, l := range c.LineItems {
		line := ucp.LineRequest{ID: l.ID, Quantity: l.Quantity, Attributes: l.Attributes}
		if line.Item.ID = l.Item.ID; slices.Contains(l.Item.Others, "quantity_unit") {
			line.Item.Unit = new(ucp.Unit) // for the store to refuse
		}
		r.LineItems = append(r.LineItems, line)
	}
	return r
}

// A storeCart has the buyer's e-mail address, for a platform's own checkout page.
type storeCart struct {
	storeContents
	Buyer struct {
		Email string `json:"email,omitempty"`
	} `json:"buyer,omitzero"`
	Note *string `json:"note,omitempty" jsonschema_description:"To the merchant. Stays if left out."`
}

func (c *storeCart) request(id string) ucp.Request {
	r := c.storeContents.request()
	r.Buyer.Email = c.Buyer.Email
	return ucp.Request{ID: id, Cart: r, Note: c.Note}
}

type storeID struct {
	ID string `json:"id"`
}

type storeKey struct {
	Meta struct {
		Key string `json:"idempotency-key,omitempty" jsonschema:"format=uuid"`
	} `json:"meta,omitzero"`
}

func (s *set) getAtStore(operation string) func(context.Context, storeID) (json.RawMessage, error) {
	return func(ctx context.Context, a storeID) (json.RawMessage, error) {
		return s.purchase(ctx, operation, "", "", ucp.Request{ID: a.ID})
	}
}

type (
	createStoreCartArgs struct {
		Cart storeCart `json:"cart"`
		storeKey
	}
	// An update can be repeated as it is, so it needs no key.
	updateStoreCartArgs struct {
		storeID
		Cart storeCart `json:"cart"`

		_ struct{} `ignore:"meta"`
	}
)

func (s *set) createStoreCart(ctx context.Context, a createStoreCartArgs) (json.RawMessage, error) {
	return s.purchase(ctx, ucp.CreateCart, "", a.Meta.Key, a.Cart.request(""))
}

func (s *set) updateStoreCart(ctx context.Context, a updateStoreCartArgs) (json.RawMessage, error) {
	if a.ID == "" || a.Cart.LineItems == nil {
		return nil, catalog.Errorf(catalog.CodeMissing, "Give the cart's id, and cart.line_items with every line that should stay.")
	}
	return s.purchase(ctx, ucp.UpdateCart, "", "", a.Cart.request(a.ID))
}

type storeCheckout struct {
	storeContents
	Buyer struct {
		FirstName string `json:"first_name,omitempty"`
		LastName  string `json:"last_name,omitempty"`
		Email     string `json:"email,omitempty"`
		Phone     string `json:"phone_number,omitempty"`
	} `json:"buyer,omitzero"`
	Fulfillment struct {
		Methods []storeMethod `json:"methods,omitempty"`
	} `json:"fulfillment,omitzero"`
}

type storeMethod struct {
	Type         string `json:"type,omitempty" jsonschema:"enum=shipping"`
	Destinations []struct {
		ID string `json:"id,omitempty"`
		ucp.Address

		_ struct{} `ignore:"type"`
	} `json:"destinations,omitzero"`
	DestinationID string `json:"selected_destination_id,omitempty"`
	Groups        []struct {
		OptionID string `json:"selected_option_id,omitempty"`

		_ struct{} `ignore:"id,line_item_ids,options"`
	} `json:"groups,omitempty"`

	_ struct{} `ignore:"id,line_item_ids"`
}

func (c *storeCheckout) request() *ucp.CheckoutRequest {
	r := &ucp.CheckoutRequest{CartRequest: *c.storeContents.request()}
	r.Buyer.Buyer = ucp.Buyer(c.Buyer)
	for _, m := range c.Fulfillment.Methods {
		method := ucp.MethodRequest{DestinationID: m.DestinationID}
		if m.Destinations != nil {
			method.Destinations = []ucp.Destination{}
		}
		for _, d := range m.Destinations {
			method.Destinations = append(method.Destinations, ucp.Destination{ID: d.ID, Address: d.Address})
		}
		for _, g := range m.Groups {
			method.Groups = append(method.Groups, ucp.GroupRequest{OptionID: g.OptionID})
		}
		r.Fulfillment.Methods = append(r.Fulfillment.Methods, method)
	}
	return r
}

type (
	createStoreCheckoutArgs struct {
		Checkout struct {
			CartID string `json:"cart_id,omitempty"`
			storeCheckout
		} `json:"checkout"`
		storeKey
	}
	updateStoreCheckoutArgs struct {
		storeID
		Checkout storeCheckout `json:"checkout"`

		_ struct{} `ignore:"meta"`
	}
	completeAtStoreArgs struct {
		storeID
		Checkout struct {
			Payment struct {
				Instruments []struct {
					ID         string         `json:"id,omitempty"`
					HandlerID  string         `json:"handler_id,omitempty"`
					Type       string         `json:"type,omitempty"`
					Selected   *bool          `json:"selected,omitempty"`
					Credential ucp.Credential `json:"credential,omitempty"`

					_ struct{} `ignore:"display"`
				} `json:"instruments,omitempty" jsonschema:"maxItems=20"`
			} `json:"payment"`
		} `json:"checkout"`
		storeKey
	}
)

func (s *set) createStoreCheckout(ctx context.Context, a createStoreCheckoutArgs) (json.RawMessage, error) {
	return s.purchase(ctx, ucp.CreateCheckout, "", a.Meta.Key, ucp.Request{Checkout: a.Checkout.request(), CartID: a.Checkout.CartID})
}

func (s *set) updateStoreCheckout(ctx context.Context, a updateStoreCheckoutArgs) (json.RawMessage, error) {
	return s.purchase(ctx, ucp.UpdateCheckout, "", "", ucp.Request{ID: a.ID, Checkout: a.Checkout.request()})
}

func (s *set) completeAtStore(ctx context.Context, a completeAtStoreArgs) (json.RawMessage, error) {
	var pay ucp.Completion
	for _, in := range a.Checkout.Payment.Instruments {
		pay.Payment.Instruments = append(pay.Payment.Instruments, ucp.Instrument{ID: in.ID, HandlerID: in.HandlerID, Type: in.Type, Selected: in.Selected, Credential: in.Credential})
	}
	return s.purchase(ctx, ucp.CompleteCheckout, "", a.Meta.Key, ucp.Request{ID: a.ID, Pay: &pay})
}
