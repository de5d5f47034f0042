package support

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
)

// attributes are advertised as "key:value, key:value", and also read from an
// object or from an array of {attribute, value}. A value with no key has the
// empty name.
type attributes []catalog.Attribute

func (attributes) JSONSchema() *jsonschema.Schema { return &jsonschema.Schema{Type: "string"} }

const maxAttributes = 4000 // bytes of JSON

var errAttributes = tool.Errorf(`must be like "color:red, size:M", an object, or an array of {attribute, value}`)

func (as *attributes) UnmarshalJSON(data []byte) error {
	if len(data) > maxAttributes {
		return tool.Errorf("must be at most %d bytes long", maxAttributes)
	}
	var value any
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if err := dec.Decode(&value); err != nil {
		return errAttributes
	}
	return as.read(value)
}

func (as *attributes) read(value any) error {
	switch v := value.(type) {
	case nil:
	case json.Number:
		as.parse(v.String())
	case string:
		if text := []byte(strings.TrimSpace(v)); json.Valid(text) && (text[0] == '{' || text[0] == '[') {
			return as.UnmarshalJSON(text)
		}
		as.parse(v)
	case []any:
		for _, item := range v {
			if err := as.read(item); err != nil {
				return err
			}
		}
	case map[string]any:
		for _, key := range []string{"attribute", "name", "key"} {
			if name, ok := v[key].(string); ok && (key == "attribute" || v["value"] != nil) {
				return as.add(name, v["value"])
			}
		}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if err := as.add(name, v[name]); err != nil {
				return err
			}
		}
	default:
		return errAttributes
	}
	return nil
}

// usualKey finds where a pair starts in text that has no commas, or has "=" for ":".
var usualKey = regexp.MustCompile(`(?i)(^|[\s,;])(colou?r|size|brand|material|style|pattern|gender|features|product_?(?:name|type))\s*[:=]`)

// parse reads "color:red, blue, size:M", where blue is a second color.
func (as *attributes) parse(text string) {
	name := ""
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
		if at := usualKey.FindStringIndex(part); at != nil && (strings.TrimSpace(part[:at[0]]) == "" || strings.Contains(part[:at[0]], ":")) {
			part = usualKey.ReplaceAllString(part, "\n$2:") // but "frame size:54" is one pair
		}
		for pair := range strings.Lines(part) {
			if key, value, ok := strings.Cut(pair, ":"); ok {
				name, pair = key, value
			}
			as.addText(name, pair)
		}
	}
}

func (as *attributes) add(name string, value any) error {
	switch v := value.(type) {
	case nil:
	case map[string]any:
		return errAttributes
	case []any:
		for _, item := range v {
			if err := as.add(name, item); err != nil {
				return err
			}
		}
	case bool:
		if v { // {"waterproof": true}
			as.addText("features", name)
		}
	default:
		as.addText(name, fmt.Sprint(v))
	}
	return nil
}

// placeholders are what a model writes for a key that the customer left open.
var placeholders = []string{"any", "all", "n/a", "null", "unknown", "unspecified"}

func (as *attributes) addText(name, value string) {
	name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
	if value == "" || name != "" && slices.Contains(placeholders, strings.ToLower(value)) {
		return
	}
	if first, rest, ok := strings.Cut(value, " or "); ok && slices.Contains([]string{"color", "colour", "size", "material"}, name) {
		as.addText(name, first)
		as.addText(name, rest)
		return
	}
	if i := slices.IndexFunc(*as, func(a catalog.Attribute) bool { return a.Name == name }); i >= 0 {
		(*as)[i].Values = append((*as)[i].Values, value)
	} else {
		*as = append(*as, catalog.Attribute{Name: name, Values: []string{value}})
	}
}
