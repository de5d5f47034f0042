package shopify

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/storetools/storetools/internal/keylock"
	"github.com/storetools/storetools/internal/wait"
)

// A tokenSource returns the token for a request. If Shopify has just refused one
// of its tokens, it is given that one, and returns another if it can.
type tokenSource func(ctx context.Context, refused string) (string, *failure)

func fixedToken(token string) tokenSource {
	return func(context.Context, string) (string, *failure) { return token, nil }
}

func appToken(source func(context.Context) (string, error)) tokenSource {
	return func(ctx context.Context, _ string) (string, *failure) {
		token, err := source(ctx)
		if token = strings.TrimSpace(token); err != nil || token == "" || !tokenPattern.MatchString(token) {
			f := fail(refused, codeUnauthorized, "The app's shopify.Options.AdminTokenSource gave no token.")
			f.cause = err
			return "", f
		}
		return token, nil
	}
}

// A grant trades an app's client id and secret for Admin tokens.
type grant struct {
	url, form string
	client    *http.Client

	turns            keylock.Locks // guards the fields below, and can be waited for with a context
	current          string
	renewAt, expires time.Time
}

func newGrant(home string, o *Options) *grant {
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {o.ClientID}, "client_secret": {o.ClientSecret}}
	return &grant{url: home + "/admin/oauth/access_token", form: form.Encode(), client: o.HTTPClient}
}

func (g *grant) token(ctx context.Context, refused string) (string, *failure) {
	unlock, err := g.turns.Lock(ctx, "")
	if err != nil {
		return "", unreachable(err)
	}
	defer unlock()
	if g.current == refused {
		g.renewAt, g.expires = time.Time{}, time.Time{}
	}
	if time.Now().Before(g.renewAt) {
		return g.current, nil
	}
	if f := g.renew(ctx); f != nil {
		if !time.Now().Before(g.expires) {
			return "", f
		}
		if g.renewAt = time.Now().Add(time.Minute); g.renewAt.After(g.expires) {
			g.renewAt = g.expires
		}
	}
	return g.current, nil
}

// renew gets a token, which is replaced when a tenth of its life is left.
func (g *grant) renew(ctx context.Context) *failure {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, g.url, strings.NewReader(g.form))
	if err != nil {
		return unreachable(err)
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r, err := send(g.client, req)
	if err != nil {
		return unreachable(err)
	}
	var granted struct {
		Token   string `json:"access_token"`
		Seconds int    `json:"expires_in"`
	}
	switch {
	case r.status == http.StatusBadRequest, r.status == http.StatusUnauthorized, r.status == http.StatusForbidden:
		return fail(refused, codeUnauthorized, "Shopify refused shopify.Options.ClientID and ClientSecret. Check them, and that the app is installed on this shop and belongs to the shop's organization.")
	case r.status != http.StatusOK:
		f := (&api{}).statusFailure(r.status, "") // the body may repeat the secret
		f.wait = wait.RetryAfter(r.header)
		return f
	case json.Unmarshal(r.body, &granted) != nil || granted.Token == "":
		return unreachable(nil)
	}
	life := 24 * time.Hour
	if granted.Seconds > 0 {
		life = time.Duration(granted.Seconds) * time.Second
	}
	g.current, g.renewAt, g.expires = granted.Token, time.Now().Add(life-life/10), time.Now().Add(life)
	return nil
}
