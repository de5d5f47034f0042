package shopify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/storetools/storetools/internal/plaintext"
)

var metafieldPattern = regexp.MustCompile(`^([\w$:-]{1,255})\.([\w-]{1,64})$`)

// identifiers writes metafields' names, which Options.complete has checked, as a GraphQL list.
func identifiers(names ...string) string {
	var list []string
	for _, name := range names {
		namespace, key, _ := strings.Cut(name, ".")
		list = append(list, fmt.Sprintf("{namespace: %q, key: %q}", namespace, key))
	}
	return "[" + strings.Join(list, " ") + "]"
}

// A fieldSet is the metafields that an app has named, in the order of the request.
type fieldSet struct{ names, metafields []string }

func newFieldSet(byName map[string]string) fieldSet {
	f := fieldSet{names: slices.Sorted(maps.Keys(byName))}
	for _, name := range f.names {
		f.metafields = append(f.metafields, byName[name])
	}
	return f
}

// values names Shopify's answers, which have a null for each metafield that is unset or private.
func (f fieldSet) values(answers []wireMetafield) (fields map[string]any) {
	for i := range min(len(answers), len(f.names)) {
		if v := answers[i].value(); v != nil {
			if fields == nil {
				fields = map[string]any{}
			}
			fields[f.names[i]] = v
		}
	}
	return fields
}

// A wireMetafield is also a metaobject's field, whose references are not followed.
type wireMetafield struct {
	Key, Type, Value string
	Reference        *wireReference
	References       connection[wireReference]
}

type wireReference struct {
	Fields           []wireMetafield // of a metaobject
	Body, Title, URL string
	Image            wireImage
}

// value returns what a reader can use in place of Shopify's string, or nil.
func (w *wireMetafield) value() any {
	switch {
	case w.Reference != nil:
		return w.Reference.value()
	case strings.HasSuffix(w.Type, "_reference"): // its ids say nothing, and may be those of drafts
		var list []any
		for i := range w.References.Nodes {
			if v := w.References.Nodes[i].value(); v != nil {
				list = append(list, v)
			}
		}
		if list == nil {
			return nil
		}
		return list
	case w.Value == "":
		return nil
	case w.Type == "rich_text_field":
		var root richText
		if json.Unmarshal([]byte(w.Value), &root) == nil {
			return strings.TrimSpace(root.text())
		}
	case strings.HasPrefix(w.Type, "list.") || !slices.Contains(textTypes, w.Type):
		var v any
		decoder := json.NewDecoder(strings.NewReader(w.Value))
		decoder.UseNumber()
		if json.Valid([]byte(w.Value)) && decoder.Decode(&v) == nil {
			return v
		}
	}
	return w.Value
}

// textTypes are those whose value is text even if it looks like JSON.
var textTypes = []string{"single_line_text_field", "multi_line_text_field", "id", "string"}

func (w *wireReference) value() any {
	fields := map[string]any{}
	for i := range w.Fields {
		if v := w.Fields[i].value(); v != nil {
			fields[w.Fields[i].Key] = v
		}
	}
	if len(fields) > 0 {
		return fields
	}
	return optional(cmp.Or(plaintext.FromHTML(w.Body), w.Title, w.URL, w.Image.URL))
}

type richText struct {
	Type, Value string
	Children    []richText
}

// text has the form of a catalog.Document's.
func (r *richText) text() string {
	var b strings.Builder
	if r.Type == "heading" {
		b.WriteString("# ")
	}
	b.WriteString(r.Value)
	for i := range r.Children {
		b.WriteString(r.Children[i].text())
	}
	if r.Type == "heading" || r.Type == "paragraph" || r.Type == "list-item" {
		b.WriteByte('\n')
	}
	return b.String()
}
