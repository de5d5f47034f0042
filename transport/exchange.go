package transport

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/storetools/storetools/tool"
)

// An exchange passes state between one of our entry points and the mounted
// tools, as go-sdk has no place for it. It spans one HTTP request, or the whole of a stdio session.
type exchange struct {
	// ctx ends when nobody waits for the answer. Before protocol 2026-07-28,
	// go-sdk does not pass that on to handlers.
	ctx    context.Context
	caller tool.Caller

	// response is the zero value on stdio.
	response response
	// bearer says where a guest can sign in, if anywhere.
	bearer *Bearer

	// ran reports that the direct path has made the call. Its result or its error
	// is then sent, in place of running the tool again.
	ran    bool
	result *tool.Result
	err    error

	// protocolError is set by a call whose error decides the HTTP status.
	protocolError atomic.Pointer[tool.Error]
}

type exchangeKey struct{}

func (ex *exchange) attach(ctx context.Context) context.Context {
	return context.WithValue(tool.WithCaller(ctx, ex.caller), exchangeKey{}, ex)
}

// exchangeFrom returns nil when the app serves its server by other means.
func exchangeFrom(ctx context.Context) *exchange {
	ex, _ := ctx.Value(exchangeKey{}).(*exchange)
	return ex
}

// wantsSignIn reports whether a failed result should go out as a challenge.
func (ex *exchange) wantsSignIn(res *tool.Result, caller tool.Caller) bool {
	return ex.bearer != nil && res.Err != nil && !caller.SignedIn() && errors.Is(res.Err, tool.ErrSignIn)
}
