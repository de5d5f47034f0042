package site

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/examples/demo/sample"
)

type checkoutPage struct {
	*checkout.Checkout
	Open, Payable bool
	Declined      bool
	Outdated      bool     // the visitor's cart has changed since this checkout was made from it
	Contact       []*field // the fields above the shipping option
	Extras        []*field // and those below it
}

// A field is a text input of the checkout form.
type field struct {
	Name, Label, Type, Autocomplete string
	Whole, Required                 bool

	Value, Problem string
	Focus          bool // it is the first with a problem, so the browser scrolls to it
}

func newCheckoutPage(v *visit, c *checkout.Checkout) *checkoutPage {
	p := &checkoutPage{Checkout: c, Open: isOpen(c), Payable: true, Declined: has(c, checkout.CodePaymentFailed)}
	if !p.Open {
		return p
	}
	// The account only fills the form in. Whoever sent the link can read the
	// checkout, so nothing is saved to it until the buyer says so.
	email, to := c.Buyer.Email, order.Address{Country: "US"}
	if v.signedIn {
		email, to = cmp.Or(email, sample.Shopper.Email), sample.Address
	}
	for _, d := range c.Destinations {
		if d.ID == c.DestinationID && d.Address != (order.Address{Country: d.Country}) {
			to = d.Address
		}
	}
	p.Contact = []*field{{Name: "email", Label: "E-mail", Type: "email", Autocomplete: "email", Whole: true, Required: true, Value: email}}
	if c.NeedsShipping() {
		p.Contact = append(p.Contact, addressFields(to, c.Buyer)...)
	}
	p.Extras = []*field{{Name: "codes", Label: "Discount code (optional)", Autocomplete: "off", Whole: true, Value: strings.Join(c.Codes, ", ")}}
	if c.Note != "" {
		p.Extras = append(p.Extras, &field{Name: "note", Label: "Note for the store", Autocomplete: "off", Whole: true, Value: c.Note})
	}

	for _, m := range c.Messages {
		if m.Type == "error" && m.Part != checkout.PartPayment {
			p.Payable = false
		}
		switch f := p.field(fieldOf(m)); {
		case m.Code == checkout.CodeMissing && (f == nil || f.Value != "" || to.Street == ""): // the buyer has not got that far
		case f == nil:
			v.tell(wordCheckout(m))
		default:
			p.blame(f, wordCheckout(m))
		}
	}
	return p
}

func addressFields(to order.Address, buyer order.Contact) []*field {
	return []*field{
		{Name: "first_name", Label: "First name", Autocomplete: "given-name", Value: cmp.Or(to.FirstName, buyer.FirstName)},
		{Name: "last_name", Label: "Last name", Autocomplete: "family-name", Value: cmp.Or(to.LastName, buyer.LastName)},
		{Name: "street", Label: "Street", Autocomplete: "address-line1", Whole: true, Required: true, Value: to.Street},
		{Name: "extended", Label: "Apartment (optional)", Autocomplete: "address-line2", Value: to.Extended},
		{Name: "city", Label: "City", Autocomplete: "address-level2", Required: true, Value: to.City},
		{Name: "region", Label: "State or region", Autocomplete: "address-level1", Value: to.Region},
		{Name: "postal_code", Label: "Postal code", Autocomplete: "postal-code", Value: to.PostalCode},
		{Name: "country", Label: "Country code", Autocomplete: "country", Required: true, Value: to.Country},
		{Name: "phone", Label: "Phone (optional)", Type: "tel", Autocomplete: "tel", Value: cmp.Or(to.Phone, buyer.Phone)},
	}
}

// fieldOf returns the name of the field that a message is about, or "".
func fieldOf(m checkout.Message) string {
	switch {
	case m.Code == checkout.CodeUndeliverable:
		return "country"
	case m.Part == checkout.PartCode:
		return "codes"
	case m.Part == checkout.PartNote:
		return "note"
	}
	return string(m.Field)
}

func (p *checkoutPage) fields() []*field { return slices.Concat(p.Contact, p.Extras) }

func (p *checkoutPage) field(name string) *field {
	for _, f := range p.fields() {
		if f.Name == name {
			return f
		}
	}
	return nil
}

func (p *checkoutPage) blame(f *field, problem string) {
	if !strings.Contains(f.Problem, problem) {
		f.Problem = strings.TrimSpace(f.Problem + " " + problem)
	}
	found := false
	for _, f := range p.fields() {
		f.Focus = f.Problem != "" && !found
		found = found || f.Focus
	}
}

// refuseForm shows a form that could not be saved, as it was typed. Any other
// fault is saved with a message, so it has too many codes.
func (s *site) refuseForm(v *visit, id string) error {
	c, err := s.Store.CheckoutService().Checkout(v.Context(), id)
	if err != nil {
		return err
	}
	p := newCheckoutPage(v, c)
	for _, f := range p.fields() {
		f.Value, f.Problem = v.PostFormValue(f.Name), ""
	}
	if f := p.field("codes"); f != nil {
		p.blame(f, "That is too many codes.")
	}
	v.status = http.StatusUnprocessableEntity
	return s.render(v, "checkout", "Checkout", p)
}

// readDetails copies the posted form into a checkout. It replaces the whole
// contact, so that an order carries nothing that its payer did not see.
func (v *visit) readDetails(d *checkout.Details) {
	value := v.PostFormValue
	d.Buyer = order.Contact{FirstName: value("first_name"), LastName: value("last_name"), Email: value("email"), Phone: value("phone")}
	d.OptionID, d.Note, d.Codes = cmp.Or(value("option"), d.OptionID), value("note"), strings.Split(value("codes"), ",")
	if !v.PostForm.Has("street") { // nothing is shipped
		return
	}
	address := order.Address{
		FirstName: value("first_name"), LastName: value("last_name"), Street: value("street"), Extended: value("extended"),
		City: value("city"), Region: value("region"), PostalCode: value("postal_code"), Country: value("country"), Phone: value("phone"),
	}
	// An address that the agent gave keeps its id, unless the buyer has changed it.
	if !slices.Contains(d.Destinations, checkout.Destination{ID: d.DestinationID, Address: address}) {
		d.Destinations, d.DestinationID = []checkout.Destination{{Address: address}}, ""
	}
}
