package ucp

import (
	"bytes"
	"encoding/json"

	"github.com/invopop/jsonschema"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

// A Request holds the arguments of a cart or checkout operation, without meta.
type Request struct {
	ID       string
	Cart     *CartRequest
	Checkout *CheckoutRequest
	Pay      *Completion
	CartID   string  // that a new checkout is made from
	Note     *string // if set, replaces the cart's note; only a store in this process takes one
}

// MarshalJSON returns the arguments as the operation's tool takes them.
func (r Request) MarshalJSON() ([]byte, error) {
	args := map[string]any{}
	if r.ID != "" {
		args["id"] = r.ID
	}
	if r.Note != nil {
		args["note"] = r.Note
	}
	switch {
	case r.Cart != nil:
		args["cart"] = r.Cart
	case r.Checkout != nil:
		args["checkout"] = NewCheckout{*r.Checkout, r.CartID}
	case r.Pay != nil:
		args["checkout"] = r.Pay
	}
	return json.Marshal(args)
}

// Hints returns the places in the request that tell of the shopper.
func (r Request) Hints() (*Context, *Signals) {
	switch {
	case r.Cart != nil:
		return &r.Cart.Context, &r.Cart.Signals
	case r.Checkout != nil:
		return &r.Checkout.Context, &r.Checkout.Signals
	case r.Pay != nil:
		return &Context{}, &r.Pay.Signals
	}
	return &Context{}, &Signals{}
}

// WithoutSignals returns a copy of the request that has none.
func (r Request) WithoutSignals() Request {
	switch {
	case r.Cart != nil:
		r.Cart = new(*r.Cart)
	case r.Checkout != nil:
		r.Checkout = new(*r.Checkout)
	case r.Pay != nil:
		r.Pay = new(*r.Pay)
	}
	_, signals := r.Hints()
	*signals = Signals{}
	return r
}

// WithID is in the arguments of every operation on a cart or checkout that exists.
type WithID struct {
	ID string `json:"id" jsonschema:"minLength=1,maxLength=1000" jsonschema_description:"Exactly as it was returned."`
}

// A CartRequest is the whole of a cart, as its caller wants it.
type CartRequest struct {
	LineItems []LineRequest `json:"line_items" jsonschema:"maxItems=100" jsonschema_description:"Every line, not only those that change."`
	Buyer     BuyerRequest  `json:"buyer,omitzero" jsonschema_extras:"additionalProperties=true"`
	Discounts struct {
		Codes []string `json:"codes,omitzero" jsonschema:"maxItems=20,maxLength=255"`

		_ struct{} `ignore:"applied"`
	} `json:"discounts,omitzero"`
	Hints

	_ struct{} `ignore:"ucp,id,status,currency,totals,links,policies,messages,actions,attribution,payment,order,continue_url,expires_at,next"`
}

// A CheckoutRequest is the whole of a checkout, as its caller wants it.
type CheckoutRequest struct {
	CartRequest
	Fulfillment struct {
		Methods []MethodRequest `json:"methods,omitempty" jsonschema:"maxItems=20"`

		_ struct{} `ignore:"available_methods"`
	} `json:"fulfillment,omitzero" jsonschema_description:"Delivery. Send a destination to get the options, and then select one."`
}

// A NewCheckout is the request of create_checkout.
type NewCheckout struct {
	CheckoutRequest
	CartID string `json:"cart_id,omitempty" jsonschema_description:"A cart whose lines to take in place of line_items, which may then be empty."`
}

// A LineRequest is some units of a variant.
type LineRequest struct {
	ID   string `json:"id,omitempty" jsonschema_description:"Of an existing line."`
	Item struct {
		ID   string `json:"id" jsonschema_description:"A variant id."`
		Unit *Unit  `json:"quantity_unit,omitempty"`

		_ struct{} `ignore:"title,price,image_url,unit_price"`
	} `json:"item"`
	Quantity   int               `json:"quantity" jsonschema:"minimum=1"`
	Attributes map[string]string `json:"attributes,omitempty"`

	_ struct{} `ignore:"totals,parent_id,plan"`
}

// A Unit is what a quantity counts: steps of 10^-Scale of a UN/CEFACT unit.
type Unit struct {
	Code  string `json:"unit"`
	Scale int    `json:"scale,omitempty"`
	Text  string `json:"display_text,omitempty"`

	_ struct{} `ignore:"increment"`
}

// Each reports whether the unit is the default, which counts whole items.
func (u *Unit) Each() bool { return u == nil || u.Code == "C62" && u.Scale == 0 }

// A Buyer is who is buying.
type Buyer struct {
	FirstName string `json:"first_name,omitempty" jsonschema:"maxLength=255"`
	LastName  string `json:"last_name,omitempty" jsonschema:"maxLength=255"`
	Email     string `json:"email,omitempty" jsonschema:"maxLength=255"`
	Phone     string `json:"phone_number,omitempty" jsonschema:"maxLength=255"`
}

// A BuyerRequest is a buyer as a request gives it. Extensions can add members.
type BuyerRequest struct {
	Buyer
	Unknown []string `json:"-" unknown:"keys"`
}

// IsZero reports whether none of the known members is set.
func (r BuyerRequest) IsZero() bool { return r.Buyer == Buyer{} }

// A MethodRequest says how lines are to be delivered.
type MethodRequest struct {
	ID            string         `json:"id,omitempty"`
	Type          string         `json:"type,omitempty" jsonschema_description:"Such as \"shipping\"."`
	LineItemIDs   []string       `json:"line_item_ids,omitempty"`
	Destinations  []Destination  `json:"destinations,omitzero" jsonschema:"maxItems=20"`
	DestinationID string         `json:"selected_destination_id,omitempty"`
	Groups        []GroupRequest `json:"groups,omitempty"`
}

// A GroupRequest selects how some lines travel.
type GroupRequest struct {
	ID       string `json:"id,omitempty"`
	OptionID string `json:"selected_option_id,omitempty"`

	_ struct{} `ignore:"line_item_ids,options"`
}

// A Destination is an address that can be selected.
type Destination struct {
	ID   string `json:"id,omitempty"`
	Type string `json:"type,omitempty"`
	Address
}

// An Address is a postal address. It converts to and from [order.Address].
type Address struct {
	FirstName  string `json:"first_name,omitempty"`
	LastName   string `json:"last_name,omitempty"`
	Street     string `json:"street_address,omitempty"`
	Extended   string `json:"extended_address,omitempty"`
	City       string `json:"address_locality,omitempty" jsonschema_description:"City."`
	Region     string `json:"address_region,omitempty" jsonschema_description:"Such as \"CA\"."`
	PostalCode string `json:"postal_code,omitempty"`
	Country    string `json:"address_country,omitempty" jsonschema_description:"Such as \"US\"."`
	Phone      string `json:"phone_number,omitempty"`
}

// ShipTo returns an address as a destination.
func ShipTo(id string, a order.Address) Destination {
	return Destination{ID: id, Type: "shipping_address", Address: Address(a)}
}

// A Completion is the request of complete_checkout.
type Completion struct {
	Payment struct {
		Instruments []Instrument `json:"instruments,omitempty" jsonschema:"maxItems=20"`
	} `json:"payment"`
	Signals Signals `json:"signals,omitzero" jsonschema_extras:"additionalProperties=true"`

	Quote string `json:"-"` // of the checkout that the shopper has confirmed, if they were asked
}

// An Instrument is a way to pay.
type Instrument struct {
	ID         string     `json:"id,omitempty"`
	HandlerID  string     `json:"handler_id,omitempty" jsonschema_description:"An id from the checkout's ucp.payment_handlers."`
	Type       string     `json:"type,omitempty" jsonschema_description:"Such as \"card\"."`
	Selected   *bool      `json:"selected,omitempty"`
	Credential Credential `json:"credential,omitempty"`
	Billing    Address    `json:"billing_address,omitzero"`

	Saved bool     `json:"-"` // it is known to be in the caller's account
	_     struct{} `ignore:"display"`
}

// A Credential authorizes a payment. Each handler has its own members.
type Credential map[string]any

// JSONSchema names the usual members, for models that can fill in no others.
func (Credential) JSONSchema() *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), AdditionalProperties: jsonschema.TrueSchema}
	s.Description = "In the form that the payment handler specifies."
	s.Properties.Set("type", &jsonschema.Schema{Type: "string"})
	s.Properties.Set("token", &jsonschema.Schema{Type: "string"})
	return s
}

// UnmarshalJSON keeps every member, and every digit of a number.
func (c *Credential) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		data = []byte(text) // an object sent inside a string
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	if len(data) > 0 && d.Decode((*map[string]any)(c)) != nil {
		return catalog.Errorf(catalog.CodeInvalid, "must be an object")
	}
	return nil
}
