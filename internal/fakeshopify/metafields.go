package fakeshopify

import (
	"maps"
	"slices"
	"strings"
)

// A Metafield is a value that a merchant has given a product or a variant, or a
// field of a metaobject.
type Metafield struct {
	Type, Value string
	References  []Reference // for a type such as "page_reference"; none if it is a draft
}

// A Reference is a metaobject, or else a page.
type Reference struct {
	Fields      map[string]Metafield
	Title, Body string
}

func (e *execution) metafields(ownerID string) resolver {
	return func(args arguments) any {
		return each(args.list("identifiers"), func(identifier any) object {
			id := arguments(identifier.(map[string]any))
			if m, ok := e.rules.Metafields[ownerID+" "+id.text("namespace")+"."+id.text("key")]; ok {
				return m.object(id.text("key"))
			}
			return nil
		})
	}
}

func (m Metafield) object(key string) object {
	o := object{"key": key, "type": m.Type, "value": m.Value}
	if strings.HasPrefix(m.Type, "list.") && strings.HasSuffix(m.Type, "_reference") {
		o["references"] = paged(m.References, Reference.object)
	} else if len(m.References) > 0 {
		o["reference"] = m.References[0].object()
	}
	return o
}

func (r Reference) object() object {
	if r.Fields == nil {
		return object{"__typename": "Page", "title": r.Title, "body": r.Body}
	}
	keys := slices.Sorted(maps.Keys(r.Fields))
	return object{"__typename": "Metaobject", "fields": each(keys, func(key string) object { return r.Fields[key].object(key) })}
}
