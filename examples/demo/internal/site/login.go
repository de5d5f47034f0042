package site

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/examples/demo/sample"
)

const sessionCookie = "demo_session"

// signedIn returns the id of the signed-in shopper, or "" for a guest.
func (s *site) signedIn(r *http.Request) (string, error) {
	cookies := r.CookiesNamed(sessionCookie)
	if len(cookies) == 0 {
		return "", nil
	}
	return s.sessions.Owner(r.Context(), cookies[0].Value)
}

func (v *visit) askToSignIn() error {
	return v.redirect(catalog.WithParam("/account/login", "return_to", v.URL.RequestURI()))
}

func (s *site) signInForm(v *visit) error {
	return s.render(v, "login", "Sign in", map[string]any{"Shopper": sample.Shopper, "ReturnTo": returnTo(v)})
}

// signIn lets anyone be the sample shopper. A real store checks who they are here.
func (s *site) signIn(v *visit) error {
	session, err := s.sessions.Issue(v.Context(), sample.ShopperID)
	if err != nil {
		return err
	}
	next := returnTo(v)
	if !v.signedIn {
		if err := s.claimOrders(v, sample.ShopperID); err != nil {
			return err
		}
		if next, err = s.adoptCart(v, sample.ShopperID, next); err != nil {
			return err
		}
	}
	v.setCookie(sessionCookie, session, int(s.sessions.TTL.Seconds()))
	return v.redirect(next)
}

func (s *site) signOut(v *visit) error {
	for _, cookie := range v.CookiesNamed(sessionCookie) {
		if err := s.sessions.Revoke(v.Context(), cookie.Value); err != nil {
			return err
		}
	}
	if err := s.forgetPurchases(v); err != nil {
		return err
	}
	v.setCookie(sessionCookie, "", -1)
	return v.redirect("/")
}

// returnTo is the page to show after signing in, which is never another site's.
func returnTo(v *visit) string {
	address := v.FormValue("return_to")
	// Browsers read a backslash as a slash, and cleaning the path can move it to the front.
	if _, err := url.Parse(address); err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return "/account/orders"
	}
	return address
}
