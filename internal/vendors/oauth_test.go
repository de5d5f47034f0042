package vendors

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/transport"
	"github.com/storetools/storetools/transport/oauth"
)

// withAccessClaims gives mockoidc's access tokens the two claims of RFC 9068 that
// they lack: the resource that the client asked for, and the scopes of its session.
func withAccessClaims(t *testing.T, issuer *mockoidc.MockOIDC) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != mockoidc.TokenEndpoint {
				next.ServeHTTP(w, r)
				return
			}
			issued := httptest.NewRecorder()
			next.ServeHTTP(issued, r)
			response := recode[map[string]any](t, json.RawMessage(issued.Body.Bytes()))
			token := testutil.Must(issuer.Keypair.VerifyJWT(fmt.Sprint(response["access_token"]), issuer.Now))(t)
			claims := token.Claims.(jwt.MapClaims)
			claims["aud"] = r.FormValue("resource")
			claims["scope"] = strings.Join(testutil.Must(issuer.SessionStore.GetSessionByToken(token))(t).Scopes, " ")
			response["access_token"], response["expires_in"] = testutil.Must(issuer.Keypair.SignJWT(claims))(t), 600
			w.Header().Set("Content-Type", "application/json")
			testutil.Check(t, json.NewEncoder(w).Encode(response))
		})
	}
}

func whoami(name string, opts ...tool.Option) *tool.Tool {
	return tool.New(name, "Name the caller.", func(ctx context.Context, _ struct{}) (tool.Text, error) {
		caller := tool.CallerFrom(ctx)
		return tool.Text(fmt.Sprint(caller.ID, slices.Sorted(slices.Values(caller.Scopes)))), nil
	}, opts...)
}

func TestSignInAndStepUp(t *testing.T) {
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		issuer := testutil.Must(mockoidc.NewServer(nil))(t)
		testutil.Check(t, issuer.AddMiddleware(withAccessClaims(t, issuer)))
		testutil.Check(t, issuer.Start(testutil.Must(net.Listen("tcp", "127.0.0.1:0"))(t), nil))
		t.Cleanup(func() { _ = issuer.Shutdown() })

		mux := http.NewServeMux()
		server := httptest.NewServer(mux)
		t.Cleanup(server.Close)
		bearer := testutil.Must(oauth.Protect(t.Context(), mux, oauth.Config{Issuer: issuer.Issuer(), URL: server.URL + "/mcp", Scopes: []string{"profile"}}))(t)
		tools := tooltest.Registry(t, whoami("browse"), whoami("account", tool.SignIn()), whoami("contact", tool.SignIn("email")))
		mux.Handle("/mcp", transport.Handler(tools, &transport.Options{Bearer: bearer}))

		signIns := 0
		browser := func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			signIns++
			resp := testutil.Must(http.DefaultTransport.RoundTrip(testutil.Must(http.NewRequestWithContext(ctx, http.MethodGet, args.URL, nil))(t)))(t) //nolint:bodyclose // it is, on the next line
			defer resp.Body.Close()
			back := testutil.Must(resp.Location())(t).Query()
			return &auth.AuthorizationResult{Code: back.Get("code"), State: back.Get("state")}, nil
		}
		signIn := testutil.Must(auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
			PreregisteredClient:      &oauthex.ClientCredentials{ClientID: issuer.ClientID, ClientSecretAuth: &oauthex.ClientSecretAuth{ClientSecret: issuer.ClientSecret}},
			RedirectURL:              server.URL + "/callback",
			AuthorizationCodeFetcher: browser,
		}))(t)
		session := testutil.Must(mcp.NewClient(&mcp.Implementation{Name: "chat"}, nil).Connect(t.Context(),
			&mcp.StreamableClientTransport{Endpoint: server.URL + "/mcp", OAuthHandler: signIn, DisableStandaloneSSE: true}, &mcp.ClientSessionOptions{ProtocolVersion: version}))(t)
		t.Cleanup(func() { session.Close() })

		var got []string
		for _, name := range []string{"browse", "account", "contact", "account"} {
			res := testutil.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: name}))(t)
			got = append(got, fmt.Sprint(res.Content[0].(*mcp.TextContent).Text, " after ", signIns))
		}
		user := mockoidc.DefaultUser().Subject
		testutil.Equal(t, version, []string{"[] after 0", user + "[profile] after 1", user + "[email profile] after 2", user + "[email profile] after 2"}, got)
	}
}

// An offline issuer is mockoidc with no network, so that it can keep synctest's time.
type offlineIssuer struct {
	*mockoidc.MockOIDC
	down    bool
	fetches int
}

func (i *offlineIssuer) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	switch {
	case i.down:
		w.WriteHeader(http.StatusBadGateway)
	case r.URL.Path == mockoidc.DiscoveryEndpoint:
		i.Discovery(w, r)
	case r.URL.Path == mockoidc.JWKSEndpoint:
		i.fetches++
		i.JWKS(w, r)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	return w.Result(), nil
}

const shopURL = "https://shop.example/mcp"

// protect returns an issuer, and a function that says how a token fares: its
// signer, and the claims in which it differs from a good one.
func protect(t *testing.T) (*offlineIssuer, func(*mockoidc.Keypair, jwt.MapClaims) string) {
	issuer := &offlineIssuer{MockOIDC: testutil.Must(mockoidc.NewServer(nil))(t)}
	issuer.Server = &http.Server{Addr: "localhost"}
	bearer := testutil.Must(oauth.Protect(t.Context(), http.NewServeMux(), oauth.Config{
		Issuer: issuer.Issuer(), URL: shopURL, Client: &http.Client{Transport: issuer}, Logger: slog.New(slog.DiscardHandler),
	}))(t)
	return issuer, func(signer *mockoidc.Keypair, changes jwt.MapClaims) string {
		claims := jwt.MapClaims{"iss": issuer.Issuer(), "aud": shopURL, "sub": "ada", "exp": time.Now().Add(time.Minute).Unix()}
		maps.Copy(claims, changes)
		maps.DeleteFunc(claims, func(_ string, v any) bool { return v == nil })
		token := testutil.Must(jwt.NewWithClaims(jwt.SigningMethodNone, claims).SignedString(jwt.UnsafeAllowNoneSignatureType))(t)
		if signer != nil {
			token = testutil.Must(signer.SignJWT(claims))(t)
		}
		info, err := bearer.Verifier(t.Context(), token, nil)
		if errors.Is(err, auth.ErrInvalidToken) {
			return "refused"
		}
		testutil.Check(t, err)
		return fmt.Sprint(info.UserID, info.Scopes)
	}
}

func TestTokens(t *testing.T) {
	issuer, try := protect(t)
	for _, c := range []struct {
		claims jwt.MapClaims
		want   string
	}{
		{nil, "ada[]"},
		{jwt.MapClaims{"scope": "a b"}, "ada[a b]"},
		{jwt.MapClaims{"scp": []string{"a", "b"}}, "ada[a b]"},
		{jwt.MapClaims{"aud": []string{"other", shopURL + "/"}}, "ada[]"},
		{jwt.MapClaims{"aud": "https://shop.example/other"}, "refused"},
		{jwt.MapClaims{"aud": "https://shop.example"}, "refused"},
		{jwt.MapClaims{"aud": issuer.ClientID}, "refused"},
		{jwt.MapClaims{"aud": nil}, "refused"},
		{jwt.MapClaims{"iss": "https://other.example"}, "refused"},
		{jwt.MapClaims{"exp": time.Now().Add(-time.Minute).Unix()}, "refused"},
		{jwt.MapClaims{"exp": nil}, "refused"},
		{jwt.MapClaims{"nbf": time.Now().Add(time.Hour).Unix()}, "refused"},
		{jwt.MapClaims{"sub": nil}, "refused"},
	} {
		testutil.Equal(t, fmt.Sprint(c.claims), c.want, try(issuer.Keypair, c.claims))
	}
	testutil.Equal(t, "with no signature", "refused", try(nil, nil))
}

func TestKeysChange(t *testing.T) {
	next := testutil.Must(mockoidc.RandomKeypair(2048))(t)
	synctest.Test(t, func(t *testing.T) {
		issuer, try := protect(t)
		first := issuer.Keypair
		for range 20 {
			testutil.Equal(t, "another key", "refused", try(next, nil))
		}
		testutil.Equal(t, "fetches", 1, issuer.fetches)

		issuer.Keypair = next
		time.Sleep(6 * time.Second)
		testutil.Equal(t, "a new key", "ada[]", try(next, nil))

		issuer.down = true
		time.Sleep(time.Hour)
		testutil.Equal(t, "while the issuer is down", "ada[]", try(next, nil))

		issuer.down, issuer.Keypair = false, first
		time.Sleep(16 * time.Minute)
		testutil.Equal(t, "a withdrawn key", "refused", try(next, nil))
	})
}

func TestProtectRefusesPlainHTTP(t *testing.T) {
	client := &http.Client{Transport: &offlineIssuer{down: true}}
	for _, c := range []oauth.Config{{}, {Issuer: "http://login.example", URL: shopURL}, {Issuer: "https://login.example", URL: "http://shop.example"}} {
		c.Client = client
		_, err := oauth.Protect(t.Context(), http.NewServeMux(), c)
		testutil.Contains(t, fmt.Sprint(err), "must be an HTTPS address")
	}
}
