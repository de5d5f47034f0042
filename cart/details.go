package cart

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// The limits on what a cart holds besides its lines.
const (
	maxCodes      = 20
	maxField      = 255   // characters in a code, or in a part of the buyer
	maxNote       = 5000  // characters
	maxAttributes = 2_000 // bytes on a line
)

// Details is what a cart holds besides its lines. A checkout that is made from the
// cart takes over its codes and its note.
type Details struct {
	Buyer Buyer    `json:"buyer,omitzero"`
	Codes []string `json:"codes,omitempty"` // discount codes as they were given, which may not be valid
	Note  string   `json:"note,omitempty"`  // the shopper's note to the merchant
}

func (d Details) equal(other Details) bool {
	return d.Buyer == other.Buyer && d.Note == other.Note && slices.Equal(d.Codes, other.Codes)
}

// A Buyer is the name and the contact details that were given for a cart. Anyone who
// has the cart's id can set them and read the cart, so pass a Buyer through
// [Buyer.For] before you show or use it.
//
// The country, language and currency of a request are in a catalog.Buyer instead.
type Buyer struct {
	FirstName string `json:"firstName,omitempty"`
	LastName  string `json:"lastName,omitempty"`
	Email     string `json:"email,omitempty"`
	Phone     string `json:"phone,omitempty"`

	Shopper string `json:"shopper,omitempty"` // the ID of the signed-in shopper who gave these details; empty for a guest
}

// For returns b if the signed-in shopper with this ID gave it, and otherwise the
// zero Buyer. Guests cannot be told apart, so a Buyer that a guest gave is never
// returned.
func (b Buyer) For(shopper string) Buyer {
	if shopper == "" || shopper != b.Shopper {
		return Buyer{}
	}
	return b
}

// WithBuyer returns an edit that also sets the cart's buyer.
func (e Edit) WithBuyer(b Buyer) Edit { e.details.buyer = &b; return e }

// WithCodes returns an edit that also replaces the cart's discount codes. Blank codes
// are left out, and so are repeats, whatever their case. With no codes it removes
// those that the cart has.
func (e Edit) WithCodes(codes ...string) Edit {
	var kept []string
	for _, code := range codes {
		code = strings.TrimSpace(code)
		if code != "" && len(kept) <= maxCodes && !hasCode(kept, code) {
			kept = append(kept, code)
		}
	}
	e.details.codes = &kept
	return e
}

// WithNote returns an edit that also sets the cart's note.
func (e Edit) WithNote(note string) Edit { e.details.note = &note; return e }

func hasCode(codes []string, code string) bool {
	return slices.ContainsFunc(codes, func(c string) bool { return strings.EqualFold(c, code) })
}

// A detailsEdit sets the details for which it is not nil.
type detailsEdit struct {
	buyer *Buyer
	codes *[]string
	note  *string
}

func (e detailsEdit) apply(d Details) Details {
	if e.buyer != nil {
		d.Buyer = *e.buyer
	}
	if e.codes != nil {
		d.Codes = *e.codes
	}
	if e.note != nil {
		d.Note = *e.note
	}
	return d
}

func (e detailsEdit) check() *Refusal {
	d := e.apply(Details{})
	if len(d.Codes) > maxCodes {
		return refuse(CodeTooLong, "A cart holds at most %d discount codes.", maxCodes).limited(maxCodes)
	}
	if utf8.RuneCountInString(d.Note) > maxNote {
		return refuse(CodeTooLong, "A cart's note has at most %d characters.", maxNote).limited(maxNote)
	}
	for _, text := range append([]string{d.Buyer.FirstName, d.Buyer.LastName, d.Buyer.Email, d.Buyer.Phone}, d.Codes...) {
		if utf8.RuneCountInString(text) > maxField {
			return refuse(CodeTooLong, "A code, a name or a contact has at most %d characters.", maxField).limited(maxField)
		}
	}
	return nil
}

// lost names what the edit set and a cart does not have, since a backend may be
// unable to store it.
func (e detailsEdit) lost(have Details) (names []string) {
	want := e.apply(Details{})
	if want.Buyer.Email != "" && have.Buyer.Email == "" {
		names = append(names, "the buyer")
	}
	if len(want.Codes) > 0 && len(have.Codes) == 0 {
		names = append(names, "the discount codes")
	}
	if want.Note != "" && have.Note == "" {
		names = append(names, "the note")
	}
	return names
}
