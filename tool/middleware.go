package tool

import (
	"context"
	"encoding/json"
	"slices"
)

// A Handler runs one call of a tool. Its results are as for [Registry.Call].
type Handler func(ctx context.Context, t *Tool, args json.RawMessage) (*Result, error)

// A Middleware wraps every call of a tool that is switched on. It sees the arguments as
// they were sent, and can decode them with [Arguments]. It may refuse a call by returning
// an error, which is treated like one from the tool.
type Middleware func(next Handler) Handler

// Use adds middleware. The first one added is the outermost.
//
// Each call of Use rebuilds the chain, and so calls every Middleware again. State that
// must last, such as a counter, should therefore be created outside the Middleware function.
func (r *Registry) Use(middleware ...Middleware) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.middleware = append(r.middleware, middleware...)
	h := r.settled(invoke)
	for _, m := range slices.Backward(r.middleware) {
		h = r.settled(m(h))
	}
	r.handler.Store(&h)
}

// Arguments lets middleware read the arguments of a call as t will get them: checked,
// repaired and with their defaults. A is as for [Before]. If the arguments do not fit the
// schema, the error is the [*Error] with which the call would fail.
func Arguments[A any](t *Tool, args json.RawMessage) (A, error) {
	var none A
	if t.decode == nil {
		return none, t.err
	}
	decoded, _, err := t.decode(args, t.harmless())
	if err != nil {
		return none, t.rewordError(err)
	}
	return argumentsAs[A](decoded)
}
