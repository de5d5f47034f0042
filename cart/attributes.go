package cart

import (
	"encoding/json"
)

// Attributes are the app's own fields on a line, such as an engraving. Units of a
// variant with different attributes go on different lines. The zero value has none.
// Attributes can be compared with ==.
type Attributes struct {
	object string // JSON with sorted keys, which keeps an Entry comparable
}

// NewAttributes returns the attributes with these names and values.
func NewAttributes(values map[string]string) Attributes {
	if len(values) == 0 {
		return Attributes{}
	}
	object, _ := json.Marshal(values) // strings always encode
	return Attributes{string(object)}
}

// Map returns the attributes in a new map, which is nil if there are none.
func (a Attributes) Map() (values map[string]string) {
	_ = json.Unmarshal([]byte(a.object), &values) // it fails only for the zero value
	return values
}

// Equal reports whether a and b have the same names and values.
func (a Attributes) Equal(b Attributes) bool { return a == b }

// MarshalJSON encodes the attributes as an object.
func (a Attributes) MarshalJSON() ([]byte, error) {
	if a.object == "" {
		return []byte("{}"), nil
	}
	return []byte(a.object), nil
}

// UnmarshalJSON decodes an object of strings.
func (a *Attributes) UnmarshalJSON(data []byte) error {
	var values map[string]string
	err := json.Unmarshal(data, &values)
	*a = NewAttributes(values)
	return err
}
