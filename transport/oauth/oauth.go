// Package oauth signs callers in with access tokens from an OAuth or OpenID
// Connect issuer, as MCP's authorization specification describes.
//
//	bearer, err := oauth.Protect(ctx, mux, oauth.Config{
//		Issuer: "https://login.shop.example",
//		URL:    "https://shop.example/mcp",
//	})
//	if err != nil {
//		log.Fatal(err)
//	}
//	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{Bearer: bearer}))
//
// The issuer must make access tokens that are signed JWTs. For opaque tokens, give
// [transport.Bearer] a Verifier of your own. Only programs that import this package
// link [github.com/coreos/go-oidc/v3/oidc], which checks the tokens.
package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/storetools/storetools/transport"
)

// Config names the issuer and the server. Issuer and URL are required, and must
// be HTTPS addresses unless their host is a loopback one.
type Config struct {
	// Issuer is the issuer's identifier, as in the iss claim of its tokens.
	Issuer string

	// URL is the public address of the MCP endpoint, exactly as clients are given it.
	URL string

	// Audience is what a token's aud claim must hold. It defaults to URL, which
	// clients ask for. Set it for an issuer that knows your API by another name.
	// Never set it to a client's id, or that client's ID tokens would be accepted.
	Audience string

	// Scopes are those that every token must have. A tool asks for more with
	// [github.com/storetools/storetools/tool.SignIn].
	Scopes []string

	// Client makes the requests to the issuer. It defaults to [http.DefaultClient].
	Client *http.Client

	// Logger is told when the issuer's keys cannot be fetched again. It defaults to
	// [slog.Default].
	Logger *slog.Logger
}

// A Mux routes requests by their path, as [http.ServeMux] does.
type Mux interface {
	Handle(pattern string, handler http.Handler)
}

// Protect returns a Bearer that accepts only the tokens that the issuer made for
// this server. It also registers on mux the metadata that leads clients to the
// issuer (RFC 9728). That is at /.well-known/oauth-protected-resource followed by
// the path of c.URL, so mux must serve the root of that host.
//
// A token is accepted if all of these hold:
//
//   - One of the issuer's public keys signed it.
//   - Its iss claim is the issuer.
//   - Its aud claim holds the audience. A slash at the end of either is ignored.
//   - It has an exp claim that has not passed, and any nbf claim is at most five
//     minutes ahead.
//   - It has a sub claim, which becomes the caller's ID.
//
// The caller's scopes are those of the scope or the scp claim. All of the claims
// are in the Extra of the request's [auth.TokenInfo].
//
// Protect fetches the issuer's metadata and keys, and fails if it cannot. The
// keys are fetched again every 15 minutes, and for a token that none of them
// signed, but at most every five seconds. While the issuer is down, the last
// keys stay in use.
func Protect(ctx context.Context, mux Mux, c Config) (*transport.Bearer, error) {
	own, err := parseSecure("URL", c.URL)
	if err != nil {
		return nil, err
	}
	if _, err := parseSecure("Issuer", c.Issuer); err != nil {
		return nil, err
	}
	c.Client = cmp.Or(c.Client, http.DefaultClient)
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	issuer, err := auth.GetAuthServerMetadata(ctx, c.Issuer, c.Client)
	if err != nil {
		return nil, fmt.Errorf("oauth: fetching the metadata of %s: %w", c.Issuer, err)
	}
	if issuer == nil {
		return nil, fmt.Errorf("oauth: %s publishes no OAuth or OpenID Connect metadata", c.Issuer)
	}
	if _, err := parseSecure("the issuer's jwks_uri", issuer.JWKSURI); err != nil {
		return nil, err
	}
	keys := &keys{url: issuer.JWKSURI, client: c.Client, logger: c.Logger}
	if err := keys.fetch(ctx); err != nil {
		return nil, fmt.Errorf("oauth: fetching the issuer's keys: %w", err)
	}

	path := "/.well-known/oauth-protected-resource" + strings.TrimSuffix(own.EscapedPath(), "/")
	mux.Handle(path, auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource:               c.URL,
		AuthorizationServers:   []string{issuer.Issuer},
		ScopesSupported:        c.Scopes,
		BearerMethodsSupported: []string{"header"},
	}))
	return &transport.Bearer{
		Verifier:            verifier(issuer.Issuer, cmp.Or(c.Audience, c.URL), keys),
		ResourceMetadataURL: own.Scheme + "://" + own.Host + path,
		Scopes:              c.Scopes,
	}, nil
}

func parseSecure(what, address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err == nil && u.Host != "" && u.Fragment == "" {
		loopback := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
		if u.Scheme == "https" || u.Scheme == "http" && loopback {
			return u, nil
		}
	}
	return nil, fmt.Errorf("oauth: %s must be an HTTPS address with no fragment, not %q", what, address)
}

// maxToken keeps junk from costing more than a real token does.
const maxToken = 16 << 10

func verifier(issuer, audience string, keys oidc.KeySet) auth.TokenVerifier {
	v := oidc.NewVerifier(issuer, keys, &oidc.Config{
		SkipClientIDCheck: true, // The audience is checked below.
		SupportedSigningAlgs: []string{
			oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA,
		},
	})
	return func(ctx context.Context, raw string, _ *http.Request) (*auth.TokenInfo, error) {
		if len(raw) > maxToken {
			return nil, fmt.Errorf("%w: it is longer than 16 KiB", auth.ErrInvalidToken)
		}
		token, err := v.Verify(ctx, raw)
		var claims map[string]any
		switch {
		case err != nil:
		case !oauthex.MatchesResource(token.Audience, audience):
			err = errors.New("it was issued for another server")
		case token.Subject == "":
			err = errors.New("it has no subject")
		default:
			err = token.Claims(&claims)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %w", auth.ErrInvalidToken, err)
		}
		scopes := slices.Concat(scopesIn(claims["scope"]), scopesIn(claims["scp"]))
		return &auth.TokenInfo{UserID: token.Subject, Scopes: scopes, Expiration: token.Expiry, Extra: claims}, nil
	}
}

// scopesIn reads a claim that is a string of scopes (RFC 9068) or a list of them.
func scopesIn(claim any) (scopes []string) {
	switch claim := claim.(type) {
	case string:
		return strings.Fields(claim)
	case []any:
		for _, item := range claim {
			scopes = append(scopes, scopesIn(item)...)
		}
	}
	return scopes
}
