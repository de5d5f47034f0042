package fakeshopify

import (
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// An object's fields are values, or resolvers that work them out.
type object map[string]any

// A resolver returns a field's value, or a *problem.
type resolver = func(arguments) any

type arguments map[string]any

func (a arguments) text(name string) string { s, _ := a[name].(string); return s }
func (a arguments) list(name string) []any  { l, _ := a[name].([]any); return l }

func (a arguments) input(name string) arguments { m, _ := a[name].(map[string]any); return m }

func (a arguments) number(name string) float64 {
	if n, ok := a[name].(int64); ok {
		return float64(n)
	}
	n, _ := a[name].(float64)
	return n
}

// A problem is an error in a response.
type problem struct {
	code, message string
	misuse        bool // a correct client would not have caused it
}

func misuse(code, format string, args ...any) *problem {
	return &problem{code, fmt.Sprintf(format, args...), true}
}

// An execution is one run of an operation.
type execution struct {
	*Server
	*operation
	hasToken bool
	market   market
	language string
	errors   []object
	refusal  Fault // the answer in place of the response, if any
}

func (s *Server) execute(op *operation, hasToken bool) (response object, refusal Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := &execution{Server: s, operation: op, hasToken: hasToken}
	var inContext arguments
	if d := op.Directives.ForName("inContext"); d != nil {
		inContext = d.ArgumentMap(op.vars)
	}
	e.market, e.language = e.marketFor(inContext.text("country")), inContext.text("language")

	root := e.storefront()
	if op.api == adminAPI {
		root = e.admin()
	} else if op.Operation == ast.Mutation {
		root = e.mutations()
	}
	response = object{"data": e.object(root, op.root().Name, op.SelectionSet, nil)}
	if e.errors != nil {
		response["errors"] = e.errors
	}
	return response, e.refusal
}

// object returns nil if a field that may not be null is.
func (e *execution) object(o object, typeName string, set ast.SelectionSet, path []any) any {
	if name, ok := o["__typename"].(string); ok {
		typeName = name
	}
	result := object{}
	for _, group := range e.fields(set, typeName) {
		f := group[0]
		if f.Name == "__typename" {
			result[f.Alias] = typeName
			continue
		}
		errorsBefore, path := len(e.errors), append(slices.Clip(path), f.Alias)
		result[f.Alias] = e.complete(e.resolve(o, f), f.Definition.Type, subselections(group), path)
		if result[f.Alias] == nil && f.Definition.Type.NonNull {
			if len(e.errors) == errorsBefore {
				e.report("fakeshopify: %s.%s is not implemented", typeName, f.Name)
			}
			return nil
		}
	}
	return result
}

func (e *execution) resolve(o object, f *ast.Field) any {
	needsToken := slices.Contains([]string{"quantityAvailable", "totalInventory", "metafield", "metafields"}, f.Name)
	if slices.Contains(e.rules.Denied, f.Name) || needsToken && !e.hasToken {
		return &problem{code: "ACCESS_DENIED", message: "Access denied for " + f.Name + " field. Required access: `read_" + f.Name + "` access scope."}
	}
	if slices.Contains(e.rules.Protected, f.Name) {
		return &problem{code: "ACCESS_DENIED", message: "This app is not approved to use the " + f.Name + " field."}
	}
	if f.Definition.Directives.ForName("deprecated") != nil {
		e.report("fakeshopify: %s is deprecated", f.Name)
	}
	r, ok := o[f.Name].(resolver)
	if !ok {
		return o[f.Name]
	}
	args := f.ArgumentMap(e.vars)
	if n := longestList(args); n > maxPage {
		return misuse("MAX_INPUT_SIZE_EXCEEDED", "The input array size of %d is greater than the maximum allowed of 250.", n)
	}
	return r(args)
}

func longestList(value any) (n int) {
	switch v := value.(type) {
	case []any:
		return len(v)
	case map[string]any:
		for _, item := range v {
			n = max(n, longestList(item))
		}
	}
	return n
}

func (e *execution) complete(value any, t *ast.Type, set ast.SelectionSet, path []any) any {
	switch v := value.(type) {
	case nil:
		return nil
	case *problem:
		if v.misuse {
			e.report("fakeshopify: %s: %v: %s", e.Name, path, v.message)
		}
		e.errors = append(e.errors, object{"message": v.message, "path": path, "extensions": object{"code": v.code}})
		return nil
	case object:
		if v == nil {
			return nil
		}
		return e.object(v, t.Name(), set, path)
	}
	if t.Elem == nil {
		return value
	}
	items := reflect.ValueOf(value)
	list := make([]any, items.Len())
	for i := range list {
		if list[i] = e.complete(items.Index(i).Interface(), t.Elem, set, append(slices.Clip(path), i)); list[i] == nil && t.Elem.NonNull {
			return nil
		}
	}
	return list
}

const (
	maxPage  = 250
	maxDepth = 25_000
)

// connection returns the page of items that args asks for. A cursor holds only
// for the arguments that it was given with.
func connection[T any](args arguments, items []T, node func(T) object) any {
	first := int(args.number("first"))
	if first < 1 || first > maxPage {
		return misuse("INVALID_FIELD_ARGUMENTS", "first must be within 1..250")
	}
	others := maps.Clone(args)
	delete(others, "first")
	delete(others, "after")
	maps.DeleteFunc(others, func(_ string, v any) bool { return v == nil })
	hash := fnv.New32()
	fmt.Fprint(hash, others)
	prefix := fmt.Sprint(hash.Sum32(), ":")

	start := 0
	if args["after"] != nil {
		text, _ := base64.StdEncoding.DecodeString(args.text("after"))
		n, err := strconv.Atoi(strings.TrimPrefix(string(text), prefix))
		if err != nil {
			return misuse("INVALID_FIELD_ARGUMENTS", "Invalid cursor for current pagination sort.")
		}
		start = min(n, len(items))
	}
	if start+first > maxDepth {
		return misuse("INVALID_FIELD_ARGUMENTS", "Platform limit for pagination (25000 items) exceeded.")
	}
	end := min(start+first, len(items))
	pageInfo := object{"hasNextPage": end < len(items)}
	edges := make([]object, end-start)
	for i := range edges {
		cursor := base64.StdEncoding.EncodeToString([]byte(prefix + strconv.Itoa(start+i+1)))
		edges[i], pageInfo["endCursor"] = object{"cursor": cursor}, cursor
	}
	return object{"edges": edges, "pageInfo": pageInfo, "nodes": func(arguments) any { return each(items[start:end], node) }}
}

// paged is the resolver of a connection over a fixed list.
func paged[T any](items []T, node func(T) object) resolver {
	return func(args arguments) any {
		items := items
		if args["reverse"] == true {
			items = reversed(items)
		}
		return connection(args, items, node)
	}
}

func reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

func each[T any](items []T, node func(T) object) []object {
	objects := make([]object, len(items))
	for i, item := range items {
		objects[i] = node(item)
	}
	return objects
}

// field returns a function that wraps a string in an object.
func field(name string) func(string) object {
	return func(value string) object { return object{name: value} }
}

// orNull turns a zero value into null.
func orNull[T comparable](v T) any {
	if v == *new(T) {
		return nil
	}
	return v
}

// must is for calls that have no way to fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
