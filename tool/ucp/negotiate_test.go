package ucp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/refdata"
	docs "github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/internal/ucp/ucptest"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/tool/ucp"
)

func (s *shop) profile(etag string) (response, string) {
	req, _ := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.url+"/.well-known/ucp", nil)
	req.Header.Set("If-None-Match", etag)
	return s.do(req)
}

func TestProfile(t *testing.T) {
	refdata.Path(t, "data/ucp") // says so when no document of this package is validated
	s := open(t)
	resp, text := s.profile("")
	ucptest.Parse(t, text).Valid("profile.json#/$defs/business_schema")
	for _, want := range append([]string{s.url + "/ucp/mcp", "example.storetools.test"}, everything...) {
		if !strings.Contains(text, `"`+want+`"`) {
			t.Errorf("the profile lacks %s: %s", want, text)
		}
	}
	if got := resp.Header.Get("Cache-Control"); got != "public, max-age=300" {
		t.Errorf("Cache-Control is %q", got)
	}
	if again, _ := s.profile(resp.Header.Get("ETag")); again.StatusCode != http.StatusNotModified {
		t.Errorf("a conditional request got status %d", again.StatusCode)
	}
	if own, err := ucp.NewProfile(s.store, nil).Profile(t.Context()); err != nil || string(own) != text {
		t.Errorf("Profile gives %s, %v, and not what is served", own, err)
	}
}

func TestOffersOnlyWhatTheStoreCanDo(t *testing.T) {
	s := open(t)
	s.store.Carts, s.store.Payments, s.store.Knowledge = s.store.CartService().Carts, nil, nil
	_, list := s.post("tools/list", "{}")
	list.Want("result.tools.*.name", "cancel_cart,create_cart,get_cart,get_product,lookup_catalog,search_catalog,update_cart")
	_, text := s.profile("")
	for _, word := range []string{"checkout", "fulfillment", "discount", "dev.ucp.common", "storetools.test"} {
		if strings.Contains(text, word) {
			t.Errorf("the profile mentions %s: %s", word, text)
		}
	}
}

func TestDiscoveryErrors(t *testing.T) {
	serve := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/.well-known/ucp")
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	s := open(t)
	for _, test := range []struct {
		why     string
		profile http.Handler
		args    string // in place of a good meta
		status  int
		code    string
	}{
		{why: "no meta", args: `"id":"x"`, status: 400, code: "invalid_profile_url"},
		{why: "no agent", args: `"id":"x","meta":{}`, status: 400, code: "invalid_profile_url"},
		{why: "no profile", args: `"id":"x","meta":{"ucp-agent":{}}`, status: 400, code: "invalid_profile_url"},
		{why: "no URL", args: `"id":"x","meta":{"ucp-agent":{"profile":"my agent"}}`, status: 400, code: "invalid_profile_url"},
		{why: "not there", profile: serve(404, ""), status: 424, code: "profile_unreachable"},
		{why: "a redirect is not followed", profile: serve(302, ""), status: 424, code: "profile_unreachable"},
		{why: "not JSON", profile: serve(200, "<html>"), status: 422, code: "profile_malformed"},
		{why: "no version", profile: serve(200, "{}"), status: 422, code: "profile_malformed"},
		{why: "too large", profile: serve(200, strings.Repeat(" ", 1<<20)), status: 422, code: "profile_malformed"},
		{why: "an older version, whose capabilities are a list", profile: serve(200, `{"ucp":{"capabilities":[{"name":"x"}],"version":"2026-01-11"}}`), status: 422, code: "version_unsupported"},
		{why: "our version in another shape", profile: serve(200, `{"ucp":{"capabilities":[],"version":"2026-08-25"}}`), status: 422, code: "profile_malformed"},
		{why: "another version", profile: serve(200, `{"ucp":{"version":"2026-01-11"}}`), status: 422, code: "version_unsupported"},
	} {
		if test.profile != nil {
			s.become(test.profile)
			test.args = s.meta(uuid.NewString()) + `,"id":"x"`
		}
		status, reply := s.raw("get_cart", test.args)
		if status != test.status || reply.At("error.code") != "-32001" || reply.At("error.data.code") != test.code {
			t.Errorf("%s: got status %d and %s, want %d and %s", test.why, status, reply.Text, test.status, test.code)
		}
		reply.Want("error.data.continue_url", s.url)
	}
}

func TestProfilesAreFetchedOnceAndOnlyIfAllowed(t *testing.T) {
	var fetches atomic.Int64
	counted := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fetches.Add(1)
		docs.NewProfile("", everything).ServeHTTP(w, r)
	})
	guarded := openWith(t, nil)
	guarded.become(counted)
	_, reply := guarded.raw("get_cart", guarded.meta(uuid.NewString())+`,"id":"x"`)
	reply.Want("error.data.code", "invalid_profile_url")

	s := open(t)
	s.become(counted)
	for range 3 {
		s.call("get_cart", `"id":"x"`).Want("messages.0.code", "not_found")
	}
	if n := fetches.Load(); n != 1 {
		t.Errorf("the profile was fetched %d times, want once", n)
	}
}

func TestKnownAgents(t *testing.T) {
	// As in Shopify's own, the capability has neither spec nor schema.
	known := json.RawMessage(`{"ucp":{"version":"2026-08-25","capabilities":{"dev.ucp.shopping.catalog.search":[{"version":"2026-08-25"}]}}}`)
	s := openWith(t, &ucp.Options{Agents: map[string]json.RawMessage{"urn:known": known}, OnlyKnownAgents: true, AllowLoopback: true})
	if status, _ := s.raw("get_cart", s.meta(uuid.NewString())+`,"id":"x"`); status != http.StatusForbidden {
		t.Errorf("a stranger got status %d", status)
	}
	s.agent = "urn:known"
	s.call("search_catalog", `"catalog":{"query":"mug"}`).Want("products.*.title", "Café Mug")
	s.call("get_cart", `"id":"x"`).Want("messages.*.code", "capabilities_incompatible")
}

func TestExtensionsNeedBothSides(t *testing.T) {
	s := open(t)
	s.become(docs.NewProfile("", []string{docs.CapCheckout}))
	s.call("create_checkout", `"checkout":{%s,%s,"discounts":{"codes":["STAFF40"]}}`, ucptest.Lines(21, 1), ucptest.Details).Want(
		"ucp.capabilities", `{"dev.ucp.shopping.checkout":[{"version":"2026-08-25"}]}`,
		"status", "requires_escalation", "fulfillment", "", "discounts", "",
		"messages.*.code", "shipping_on_site,discount_code_not_applicable")
}

type brokenProducts struct{ catalog.Products }

func (brokenProducts) ListProducts(context.Context, catalog.Query) (*catalog.Page, error) {
	return nil, errors.New("password is hunter2")
}

func TestOtherFailures(t *testing.T) {
	s := open(t)
	_, reply := s.raw("cancel_cart", `"id":"x","meta":{"ucp-agent":{"profile":"`+s.agent+`"}}`)
	reply.Want("result.isError", "true")
	ucptest.Response(t, "cancel_cart", reply.At("result.content.0.text")).Want("messages.*.code", "missing")

	s.store.Products = brokenProducts{s.store.Products}
	status, reply := s.raw("search_catalog", s.meta(uuid.NewString())+`,"catalog":{"query":"hat"}`)
	if reply.Want("error.code", "-32603"); status != http.StatusInternalServerError || strings.Contains(reply.Text, "hunter2") {
		t.Errorf("got status %d and %s", status, reply.Text)
	}
}

func TestDefinitions(t *testing.T) {
	tooltest.Snapshot(t, tooltest.Registry(t, ucp.Tools(open(t).store, nil)...), "testdata/tools.json")
}
