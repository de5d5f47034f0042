package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

// Bearer configures optional sign-in with OAuth bearer tokens.
//
// A request with no Authorization header is a guest's. One with the header must
// hold a good token, or it is refused with the standard challenge: a bad token
// is never a guest. A tool turns a guest away with [tool.SignIn] or
// [tool.ErrSignIn], and the transport adds the challenge that tells the client
// where to sign in.
//
// For tokens from an OpenID Connect or OAuth issuer, package
// [github.com/storetools/storetools/transport/oauth] makes a Bearer that checks
// them in full. A Verifier of your own must check that a token was issued for this server.
//
// To refuse guests altogether, wrap the handler in [auth.RequireBearerToken].
type Bearer struct {
	// Verifier checks a token, and names its user in the UserID of the result.
	// For a bad token it returns an error that wraps [auth.ErrInvalidToken]. Any
	// other error is logged, and answered with status 500. It is required: [Handler]
	// and [ServerHandler] panic if it is nil.
	Verifier auth.TokenVerifier

	// ResourceMetadataURL is where the app serves its
	// [auth.ProtectedResourceMetadataHandler].
	ResourceMetadataURL string

	// Scopes are those that every token must have.
	Scopes []string

	// AllowMissingExpiration accepts tokens for which Verifier gives no
	// expiration.
	AllowMissingExpiration bool
}

// wrap checks the token, if there is one, before it calls next.
func (b *Bearer) wrap(next http.Handler, logger func() *slog.Logger) http.Handler {
	if b == nil {
		return next
	}
	verifier := b.Verifier
	if verifier == nil {
		panic("transport: Bearer has no Verifier")
	}
	// go-sdk sends the text of the verifier's error to the client.
	verify := func(ctx context.Context, token string, r *http.Request) (*auth.TokenInfo, error) {
		info, err := verifier(ctx, token, r)
		switch {
		case err == nil:
			return info, nil
		case errors.Is(err, auth.ErrInvalidToken):
			return nil, auth.ErrInvalidToken
		case errors.Is(err, auth.ErrOAuth):
			return nil, auth.ErrOAuth
		}
		logger().ErrorContext(ctx, "checking a bearer token failed", "error", strings.ReplaceAll(err.Error(), token, "[token]"))
		return nil, errors.New("the token could not be checked")
	}
	signedIn := auth.RequireBearerToken(verify, &auth.RequireBearerTokenOptions{
		ResourceMetadataURL:    b.ResourceMetadataURL,
		Scopes:                 b.Scopes,
		AllowMissingExpiration: b.AllowMissingExpiration,
	})(next)
	challenge := b.challenge("", nil)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, ok := r.Header["Authorization"]; !ok {
			next.ServeHTTP(w, r)
			return
		}
		if fields := strings.Fields(r.Header.Get("Authorization")); len(fields) != 2 || !strings.EqualFold(fields[0], "Bearer") {
			// go-sdk would send no challenge here when it has no parameter for one.
			w.Header().Set("WWW-Authenticate", challenge)
			http.Error(w, "the Authorization header holds no bearer token", http.StatusUnauthorized)
			return
		}
		signedIn.ServeHTTP(w, r)
	})
}

// challenge returns a WWW-Authenticate value (RFC 6750, section 3, and RFC 9728,
// section 5.1) that asks for scopes, beside those that every token needs.
func (b *Bearer) challenge(errorCode string, scopes []string) string {
	b = cmp.Or(b, &Bearer{})
	scopes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(b.Scopes, scopes))))
	var params []string
	for _, p := range [][2]string{{"error", errorCode}, {"resource_metadata", b.ResourceMetadataURL}, {"scope", strings.Join(scopes, " ")}} {
		if p[1] != "" {
			params = append(params, fmt.Sprintf("%s=%q", p[0], p[1]))
		}
	}
	return strings.TrimSpace("Bearer " + strings.Join(params, ", "))
}
