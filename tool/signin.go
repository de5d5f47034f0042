package tool

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
)

// ErrSignIn reports that a call needs a signed-in caller. A tool that serves guests only at
// times wraps it when it refuses one:
//
//	return nil, &tool.Error{Message: "Sign in to use a cart.", Err: tool.ErrSignIn}
//
// A transport that has bearer tokens configured answers with status 401 and a challenge,
// upon which the client starts sign-in. Otherwise the model reads it as any other failure.
// For a tool that always needs sign-in, use [SignIn].
var ErrSignIn error = publicError("You must sign in to use this tool.")

// codeRefused is the JSON-RPC code for an error of the server's own.
const codeRefused = -32000

// SignIn makes a tool need a caller who has signed in, and who has all of the
// given OAuth scopes in [Caller.Scopes]. The tool stays listed.
//
// A call is refused with a protocol error, before any check of [Require] runs.
// Over HTTP a guest gets status 401, and a caller who lacks a scope gets 403. Each
// comes with the challenge that tells the client which scopes to ask for.
//
// The scopes come from the caller's bearer token. A caller whom the app identifies in
// another way has none, unless the app's middleware sets them with [WithCaller].
func SignIn(scopes ...string) Option {
	return optionFunc(func(s *settings) {
		s.signIn, s.scopes = true, slices.Concat(s.scopes, scopes)
		for _, scope := range scopes {
			if !validScope.MatchString(scope) {
				s.mistake = errors.Join(s.mistake, fmt.Errorf("%q is not one OAuth scope", scope))
			}
		}
	})
}

// validScope is the scope-token of RFC 6749, section 3.3.
var validScope = regexp.MustCompile(`^[!#-\[\]-~]+$`)

// admit applies the tool's SignIn options.
func (t *Tool) admit(c Caller) error {
	if !c.SignedIn() {
		return &Error{Code: codeRefused, Status: http.StatusUnauthorized, Message: ErrSignIn.Error(), Scopes: slices.Clone(t.scopes), Err: ErrSignIn}
	}
	for _, scope := range t.scopes {
		if !slices.Contains(c.Scopes, scope) {
			message := fmt.Sprintf("This tool needs the scope %q, which has not been granted.", scope)
			return &Error{Code: codeRefused, Status: http.StatusForbidden, Message: message, Scopes: slices.Clone(t.scopes)}
		}
	}
	return nil
}
