package ucp

import "encoding/json"

// The statuses of a checkout.
const (
	Incomplete         = "incomplete"
	RequiresEscalation = "requires_escalation"
	Ready              = "ready_for_complete"
	InProgress         = "complete_in_progress"
	Completed          = "completed"
	Canceled           = "canceled"
)

// A Resource is the response to a cart or checkout operation: a cart, a checkout,
// which is a cart with more members, or the [Failure] that stands for either.
// Change one from [ParseResource] only through its methods.
type Resource struct {
	UCP         Envelope      `json:"ucp"`
	ID          string        `json:"id"`
	Status      string        `json:"status,omitempty"`
	Currency    string        `json:"currency"`
	LineItems   []Line        `json:"line_items"`
	Buyer       *Buyer        `json:"buyer,omitempty"`
	Context     *Context      `json:"context,omitempty"`
	Fulfillment *Fulfillment  `json:"fulfillment,omitempty"`
	Discounts   *Discounts    `json:"discounts,omitempty"`
	Totals      []Total       `json:"totals"`
	Messages    []Message     `json:"messages,omitempty"`
	Links       []Link        `json:"links"`
	Order       *Confirmation `json:"order,omitempty"`
	ContinueURL string        `json:"continue_url,omitempty"`
	ExpiresAt   string        `json:"expires_at,omitempty"`
	Note        string        `json:"note,omitempty"`
	Next        []string      `json:"next,omitempty"`

	source json.RawMessage // that it was parsed from, if any
	edits  map[string]any  // to the source's members
	added  []Message       // to the source's messages
}

// A Line is some units of an item, with what they cost.
type Line struct {
	ID       string  `json:"id,omitempty"`
	Item     Item    `json:"item"`
	Quantity int     `json:"quantity"`
	Totals   []Total `json:"totals,omitempty"`

	Attributes map[string]string `json:"attributes,omitempty"`
	Plan       string            `json:"plan,omitempty"` // the name of its selling plan
}

// An Item is the variant on a line.
type Item struct {
	ID       string `json:"id,omitempty"`
	Title    string `json:"title"`
	Price    int64  `json:"price"`
	ImageURL string `json:"image_url,omitempty"`
	Unit     *Unit  `json:"quantity_unit,omitempty"`
}

// A Total is a row of a bill.
type Total struct {
	Type   string `json:"type"`
	Text   string `json:"display_text,omitempty"`
	Amount int64  `json:"amount"`
}

// Fulfillment is how a checkout's lines are delivered.
type Fulfillment struct {
	Methods []Method `json:"methods"`
}

// A Method is a kind of delivery for some lines.
type Method struct {
	ID            string        `json:"id"`
	Type          string        `json:"type"`
	LineItemIDs   []string      `json:"line_item_ids"`
	Destinations  []Destination `json:"destinations,omitempty"`
	DestinationID string        `json:"selected_destination_id,omitempty"`
	Groups        []Group       `json:"groups,omitempty"`
}

// A Group is the lines that travel together.
type Group struct {
	ID          string     `json:"id"`
	LineItemIDs []string   `json:"line_item_ids"`
	Options     []Delivery `json:"options,omitempty"`
	OptionID    string     `json:"selected_option_id,omitempty"`
}

// A Delivery is an option for a group.
type Delivery struct {
	ID          string  `json:"id"`
	Title       string  `json:"title"`
	Description *Text   `json:"description,omitempty"`
	Carrier     string  `json:"carrier,omitempty"`
	Totals      []Total `json:"totals"`
}

// Discounts are the codes that were given, and the offers that apply.
type Discounts struct {
	Codes   []string   `json:"codes"`
	Applied []Discount `json:"applied,omitempty"`
}

// A Discount is an offer that applies.
type Discount struct {
	Code      string `json:"code,omitempty"`
	Title     string `json:"title"`
	Amount    int64  `json:"amount"`
	Automatic bool   `json:"automatic,omitempty"`
}

// A Confirmation names the order of a completed checkout.
type Confirmation struct {
	ID    string `json:"id"`
	Label string `json:"label,omitempty"`
	URL   string `json:"permalink_url"`
}
