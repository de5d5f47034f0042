package checkout

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The most characters in a text.
const (
	maxText = 255
	maxNote = 5000
)

// A text is one of the strings in a checkout's details.
type text struct {
	value *string
	part  Part
	index int
	field Field
}

func (d *Details) texts() []text {
	b := &d.Buyer
	texts := []text{
		{&b.Email, PartEmail, -1, FieldEmail},
		{&b.FirstName, PartBuyer, -1, FieldFirstName},
		{&b.LastName, PartBuyer, -1, FieldLastName},
		{&b.Phone, PartBuyer, -1, FieldPhone},
		{&d.DestinationID, PartDestination, -1, ""},
		{&d.OptionID, PartOption, -1, ""},
		{&d.Note, PartNote, -1, ""},
	}
	for i := range d.Destinations {
		a := &d.Destinations[i]
		of := func(value *string, field Field) text { return text{value, PartDestination, i, field} }
		texts = append(texts, of(&a.ID, ""), of(&a.FirstName, FieldFirstName), of(&a.LastName, FieldLastName),
			of(&a.Street, FieldStreet), of(&a.Extended, FieldExtended), of(&a.City, FieldCity), of(&a.Region, FieldRegion),
			of(&a.PostalCode, FieldPostalCode), of(&a.Country, FieldCountry), of(&a.Phone, FieldPhone))
	}
	for i := range d.Codes {
		texts = append(texts, text{&d.Codes[i], PartCode, i, ""})
	}
	return texts
}

func (t text) limit() int {
	if t.part == PartNote {
		return maxNote
	}
	return maxText
}

// tidy trims a text, and replaces the characters that do not belong in one, which
// would also take six bytes each in a record.
func (t text) tidy() {
	*t.value = strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case t.part == PartNote && r == '\n':
		case t.part == PartNote && r == '\r':
			return -1
		case unicode.IsControl(r) || r == '\u2028' || r == '\u2029':
			return ' '
		}
		return r
	}, *t.value))
}

// clip returns the first n characters of s.
func clip(s string, n int) string {
	for i := range s {
		if n--; n < 0 {
			return s[:i]
		}
	}
	return s
}

func (c *Checkout) checkLengths() {
	for _, t := range c.texts() {
		if utf8.RuneCountInString(*t.value) > t.limit() {
			name := strings.ReplaceAll(cmp.Or(string(t.field), string(t.part)), "_", " ")
			m := c.block(CodeTooLong, t.part, t.index, "The %s field has more than %d characters. Give a shorter one.", name, t.limit())
			m.Field, m.Limit = t.field, t.limit()
		}
	}
}
