package fakeshopify

import (
	"regexp"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

func (e *execution) storefront() object {
	collections, documents := e.collections, e.documents
	policies := object{}
	for _, d := range documents {
		if name := policyField(d); name != "" {
			policies[name] = e.document(d)
		}
	}
	return object{
		"shop":         policies,
		"localization": object{"country": object{"isoCode": e.market.country, "currency": object{"isoCode": e.market.currency}}},
		"collections":  paged(collections, e.collection),
		"pages":        paged(ofType(documents, "PAGE"), e.document),
		"articles":     paged(reversed(ofType(documents, "ARTICLE")), e.document),
		"products":     func(args arguments) any { return e.list(args, "") },
		"collection": func(args arguments) any {
			if i := slices.IndexFunc(collections, func(c catalog.Collection) bool { return c.Handle == args.text("handle") }); i >= 0 {
				return e.collection(collections[i])
			}
			return nil
		},
		"product": func(args arguments) any {
			return e.withProduct(args.text("id"), args.text("handle"), func(p *catalog.Product) any { return e.product(p) })
		},
		"productRecommendations": e.recommendations,
		"nodes":                  e.nodes,
		"search":                 e.search,
		"predictiveSearch":       e.predictiveSearch,
		"cart":                   e.readCart,
	}
}

func ofType(documents []catalog.Document, searchType string) []catalog.Document {
	return slices.DeleteFunc(slices.Clone(documents), func(d catalog.Document) bool {
		return !d.Kind.Published() || policyField(d) != "" || (d.Kind == catalog.KindArticle) != (searchType == "ARTICLE")
	})
}

var idPattern = regexp.MustCompile(`^gid://shopify/\w+/[\w=.-]+(\?\w+=[\w=.-]+)?$`)

func checkID(id string) *problem {
	if !idPattern.MatchString(id) {
		return misuse("argumentLiteralsIncompatible", "Invalid global id '%s'", id)
	}
	return nil
}

func (e *execution) withProduct(id, handle string, then func(*catalog.Product) any) any {
	if (id == "") == (handle == "") {
		return misuse("INVALID_FIELD_ARGUMENTS", "Either an id or a handle must be given.")
	}
	if p := checkID(id); id != "" && p != nil {
		return p
	}
	for _, p := range e.products {
		if p.ID == id || handle != "" && strings.EqualFold(p.Handle, handle) {
			return then(p.Product)
		}
	}
	return nil
}

func (e *execution) nodes(args arguments) any {
	nodes := make([]object, len(args.list("ids")))
	for i, id := range args.list("ids") {
		if p := checkID(id.(string)); p != nil {
			return p
		}
		if item, ok := e.variants[id.(string)]; ok {
			nodes[i] = e.variant(item)
		}
	}
	return nodes
}
