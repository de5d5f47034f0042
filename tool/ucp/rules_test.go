package ucp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/idempotency"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/testutil"
	docs "github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/internal/ucp/ucptest"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/tool/ucp"
)

func TestAStatedUnitIsCompared(t *testing.T) {
	s := open(t)
	lines := func(unit string) string {
		return fmt.Sprintf(`"line_items":[{"item":{"id":%q,"quantity_unit":%s},"quantity":5}]`, ucptest.Variant(21), unit)
	}
	kilos := lines(`{"unit":"KGM","scale":1,"display_text":"kg"}`)
	s.call("create_cart", `"cart":{%s}`, kilos).Want("ucp.status", "error", "messages.*.severity", "recoverable")
	s.call("create_checkout", `"checkout":{%s}`, kilos).Want("ucp.status", "error")
	s.call("create_cart", `"cart":{%s}`, lines(`{"unit":"C62","display_text":"each","increment":1}`)).Want("line_items.*.quantity", "5")
}

func TestARejectedUpdateChangesNothing(t *testing.T) {
	s := open(t)
	id := s.ready(21)
	before := s.call("get_checkout", `"id":%q`, id)
	for _, update := range []string{
		ucptest.Lines(21, 2) + `,"fulfillment":{"methods":[{"selected_destination_id":"elsewhere"}]}`,
		ucptest.Lines(21, 2) + `,"fulfillment":{"methods":[{"type":"pickup"}]}`,
		ucptest.Lines(999, 1),
	} {
		rejected := s.call("update_checkout", `"id":%q,"checkout":{%s}`, id, update).Want("messages.*.type", "error", "messages.*.severity", "recoverable")
		for _, c := range []ucptest.Doc{rejected, s.call("get_checkout", `"id":%q`, id)} {
			c.Want("status", "ready_for_complete", "fulfillment", before.At("fulfillment"), "buyer", before.At("buyer"), "totals", before.At("totals"))
		}
	}
}

func TestARepeatedKeyGetsTheDecline(t *testing.T) {
	s, key := open(t), uuid.NewString()
	id := s.ready(21)
	const pay = `"id":%q,"checkout":%s`
	first := s.callWithKey(key, "complete_checkout", pay, id, ucptest.Pay(paytest.Decline))
	status, _ := s.raw("complete_checkout", s.meta(key)+","+fmt.Sprintf(pay, id, ucptest.Pay(paytest.Approve)))
	testutil.Equal(t, "the status for another card", http.StatusConflict, status)
	s.call("complete_checkout", pay, id, ucptest.Pay(paytest.Approve)).Want("status", "completed")
	testutil.Equal(t, "the repeat", first.Text, s.callWithKey(key, "complete_checkout", pay, id, ucptest.Pay(paytest.Decline)).Text)
}

// direct calls get_cart as a caller, and returns the HTTP status that it would get.
func direct(t *testing.T, tools *tool.Registry, caller tool.Caller, profile string) int {
	_, err := tools.Call(tool.WithCaller(t.Context(), caller), "get_cart", fmt.Appendf(nil, `{"id":"x","meta":{"ucp-agent":{"profile":%q}}}`, profile))
	if e, ok := errors.AsType[*tool.Error](err); ok {
		return e.Status
	}
	testutil.Check(t, err)
	return http.StatusOK
}

func TestAProfileIsItsCallers(t *testing.T) {
	s := open(t)
	profile := testutil.Must(json.Marshal(docs.NewProfile("", everything)))(t)
	tools := tooltest.Registry(t, ucp.Tools(s.store, &ucp.Options{
		AllowLoopback: true,
		Agents:        map[string]json.RawMessage{"urn:a": profile, "urn:b": profile},
		ProfileOf: func(ctx context.Context) (string, error) {
			return map[string]string{"a": "urn:a"}[tool.CallerFrom(ctx).ID], nil
		},
	})...)
	for _, test := range []struct {
		id, header, profile string
		want                int
	}{
		{"a", "", "urn:a", 200},
		{"a", `v=1, profile="urn:a";version="2026-08-25"`, "urn:a", 200},
		{"a", `profile="urn:b"`, "urn:a", 400},
		{"a", "", "urn:b", 403},
		{"a", "", s.agent, 403},
		{"", "", "urn:a", 403},
		{"", "", s.agent, 200},
	} {
		caller := tool.Caller{ID: test.id, Header: http.Header{"Ucp-Agent": {test.header}}}
		testutil.Equal(t, fmt.Sprint(test), test.want, direct(t, tools, caller, test.profile))
	}
}

func TestJunkProfilesCountAgainstTheirCaller(t *testing.T) {
	s := open(t)
	tools := tooltest.Registry(t, ucp.Tools(s.store, &ucp.Options{AllowLoopback: true})...)
	noisy, honest := tool.Caller{Addr: "192.0.2.1:1"}, tool.Caller{Addr: "192.0.2.2:1"}
	statuses := map[int]int{}
	for i := range 400 {
		statuses[direct(t, tools, noisy, fmt.Sprint(s.url, "/junk/", i))]++
	}
	testutil.Equal(t, "statuses", map[int]int{424: 30, 429: 370}, statuses)
	testutil.Equal(t, "another caller", 200, direct(t, tools, honest, s.agent))
	testutil.Equal(t, "a profile that is known to work", 200, direct(t, tools, noisy, s.agent))
}

func TestWhatAKeyStoresIsBounded(t *testing.T) {
	s, key := open(t), uuid.NewString()
	id := s.ready(21)
	text := strings.Repeat("<", 250)
	var destinations []string
	for i := range 20 {
		destinations = append(destinations, fmt.Sprintf(`{"id":"%d","first_name":%[2]q,"last_name":%[2]q,"street_address":%[2]q,"extended_address":%[2]q,"address_locality":%[2]q,"address_region":%[2]q,"phone_number":%[2]q}`, i, text))
	}
	const update = `"id":%q,"checkout":{%s,"fulfillment":{"methods":[{"destinations":[%s]}]}}`
	s.callWithKey(uuid.NewString(), "update_checkout", update, id, ucptest.Lines(21, 1), strings.Join(destinations[:10], ","))
	first := s.callWithKey(key, "update_checkout", update, id, ucptest.Lines(21, 1), strings.Join(destinations, ","))
	s.callWithKey(key, "update_checkout", update, id, ucptest.Lines(21, 1), strings.Join(destinations, ",")).Want("fulfillment", first.At("fulfillment"))
	var stored int
	for _, r := range testutil.Must(s.store.Records.List(t.Context(), record.Range{Prefix: record.Prefix("idempotency")}))(t) {
		stored += len(r.Value)
	}
	if stored > 22_000 { // the smaller answer as it is, and a stub for the larger
		t.Errorf("the keys take %d bytes", stored)
	}
}

func TestACartsDetailsAreTheCarts(t *testing.T) {
	s := open(t)
	id := s.call("create_cart", `"cart":{%s,"discounts":{"codes":["STAFF40"]},"context":{"address_country":"Canada","postal_code":"K1A 0B1","intent":"a gift for Eve"}}`, ucptest.Lines(21, 1)).At("id")
	c := testutil.Must(s.store.CartService().Edit(t.Context(), id, cart.Edit{}.WithNote("Ring twice")))(t)
	testutil.Equal(t, "codes", []string{"STAFF40"}, c.Codes)
	s.call("get_cart", `"id":%q`, id).Want("note", "Ring twice", "context", `{"address_country":"Canada"}`)
	s.call("create_checkout", `"checkout":{"line_items":[],"cart_id":%q,"discounts":{"codes":[]}}`, id).Want("note", "Ring twice", "discounts.applied.0.code", "STAFF40")
}

// The records here are as format 1 wrote them.
func TestOlderRecordsStillCount(t *testing.T) {
	s := open(t)
	tools := tooltest.Registry(t, ucp.Tools(s.store, &ucp.Options{AllowLoopback: true})...)
	key := uuid.NewString()
	call := func(shopper, operation, members string) ucptest.Doc {
		return ucptest.Response(t, operation, tooltest.Call[string](t, tools, operation, "{"+s.meta(key)+","+members+"}", tooltest.As(tool.Caller{ID: shopper})))
	}
	made := s.call("create_cart", `"cart":{%s}`, ucptest.Lines(21, 1))
	id := made.At("id")
	testutil.Check(t, s.store.Records.Update(t.Context(), func(tx record.Tx) error {
		return record.Save(tx, record.Key("ucp-cart", "acme", id), json.RawMessage(`{"buyer":{"email":"ada@example.com"},"shopper":"ada","codes":["STAFF40"]}`), 0)
	}))
	for shopper, email := range map[string]string{"ada": "ada@example.com", "bob": ""} {
		call(shopper, "get_cart", fmt.Sprintf(`"id":%q`, id)).Want("buyer.email", email, "discounts.codes.0", "STAFF40")
		call(shopper, "create_checkout", fmt.Sprintf(`"checkout":{"line_items":[],"cart_id":%q}`, id)).Want("buyer.email", email, "discounts.applied.0.code", "STAFF40")
	}
	call("ada", "update_cart", fmt.Sprintf(`"id":%q,"cart":{%s}`, id, ucptest.Lines(21, 1)))
	call("ada", "get_cart", fmt.Sprintf(`"id":%q`, id)).Want("buyer", "", "discounts", "")

	args := json.RawMessage(`{"cart":{` + ucptest.Lines(21, 1) + `}}`)
	made = s.call("create_cart", `"cart":{%s}`, ucptest.Lines(21, 1))
	for shopper, scope := range map[string][]string{"ada": {"create_cart", "ada"}, "": {"create_cart", "", s.agent, ""}} {
		testutil.Must(idempotency.Do(t.Context(), idempotency.NewBook(s.store.Records, "acme"), idempotency.Call{Scope: scope, Key: key, Args: args},
			func(context.Context, string) (json.RawMessage, idempotency.Outcome, error) {
				return []byte(made.Text), idempotency.Done, nil
			}))(t)
		call(shopper, "create_cart", `"cart":{`+ucptest.Lines(21, 1)+`}`).Want("id", made.At("id"))
	}
}

func TestIgnoredArgumentsAreNamedInMessages(t *testing.T) {
	s := open(t)
	for _, test := range []struct{ operation, arguments, codes, path string }{
		{"search_catalog", `"catalog":{"query":"submarine","sort":"price"}`, "arguments_ignored", "catalog.sort"},
		{"create_cart", `"cart":{"note":"Ring twice",` + ucptest.Lines(21, 1) + `}`, "arguments_ignored", "cart.note"},
		{"get_product", `"catalog":{"id":"nothing","color":"red"}`, "not_found,arguments_ignored", "catalog.color"},
		{"ask_business", `"ask":{"query":"can I return an unused item?","order":"1001"}`, "arguments_ignored", "ask.order"},
	} {
		doc := s.call(test.operation, "%s", test.arguments).Want("messages.*.code", test.codes, "ignored_arguments", "")
		testutil.Contains(t, doc.At("messages.*.content"), test.path+": there is no such argument")
	}
}
