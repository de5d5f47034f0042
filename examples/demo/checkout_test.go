package main

import (
	"log/slog"
	"maps"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/internal/testutil"
)

var buyerForm = url.Values{
	"email": {"sam@example.com"}, "first_name": {"Sam"}, "last_name": {"Lee"}, "street": {"1 Main Street"},
	"city": {"Albany"}, "region": {"NY"}, "postal_code": {"12207"}, "country": {"US"},
}

// submit sends the checkout form of a page, with some fields changed. It pays if
// they name a card.
func (v *visitor) submit(p page, changes url.Values) page {
	v.t.Helper()
	form := maps.Clone(buyerForm)
	maps.Copy(form, changes)
	form.Set("id", p.field("id"))
	if form.Has("card") {
		form.Set("pay", "1")
		form.Set("quote", p.field("quote"))
	}
	return v.post(p.url.String(), form)
}

func paying(card string) url.Values { return url.Values{"card": {card}} }

// readyToPay adds a hoodie to the cart, and fills the checkout form in.
func (v *visitor) readyToPay() page {
	v.t.Helper()
	v.add(purpleHoodie, "1")
	return v.submit(v.get("/checkout"), nil).shows(200, "Pay $")
}

// buy checks the visitor's cart out.
func (v *visitor) buy() {
	v.t.Helper()
	v.submit(v.submit(v.get("/checkout"), nil), paying("test_approve")).shows(200, "<h1>Order #")
}

func TestCheckoutPage(t *testing.T) {
	d := start(t)
	v := d.visitor(t)
	v.get("/checkout").shows(200, "Your cart is empty")
	v.add(variantID("trail-hoodie", "Purple / XL"), "1")

	p := v.get("/checkout").shows(200, "Continue to payment", "Trail Hoodie (Purple / XL)")
	p = v.submit(p, url.Values{"country": {"FR"}}).shows(200, `role="alert"`, "Continue to payment")
	p = v.submit(p, url.Values{"codes": {"SUMMER15"}}).shows(200, "has expired", "Pay $87.12") // 78 + 6 + 4% of 78
	d.visitor(t).get(p.url.String()).shows(200, "Trail Hoodie").lacks("Albany")
	p = v.submit(p, paying("test_decline")).shows(200, "declined", "Pay $87.12")

	// A change that the buyer has not seen priced is not charged.
	changed := url.Values{"card": {"test_approve"}, "option": {"express"}, "codes": {"welcome10"}}
	p = v.submit(p, changed).shows(200, "Nothing was charged", "Pay $91.01") // 70.20 + 18 + 4% of 70.20
	placed := v.submit(p, changed).shows(200, "Order #1004", "$91.01", "sam@example.com", "Albany")
	v.submit(p, changed).shows(200, "Order #1004")                            // a double click
	v.get(p.url.String()).shows(200, "This has been paid for", "order #1004") // Back
	d.visitor(t).get(p.url.String()).shows(200, "has been checked out").lacks("1004")

	v.get("/cart").shows(200, "Your cart is empty")
	v.get("/products/trail-hoodie?variant="+variantID("trail-hoodie", "Purple / XL")).shows(200, "Only 2 left")
	d.visitor(t).get(placed.url.String()).shows(200, "Order #1004")
}

func TestCheckoutPageSettlesATimeout(t *testing.T) {
	v := start(t).visitor(t)
	v.signIn()
	v.add(variantID("gift-card", "$50"), "1")
	p := v.submit(v.get("/checkout").shows(200, "robin@example.com"), nil).shows(200, "Pay $50.00")
	v.submit(p, paying("test_timeout")).shows(200, "Order #1004")
	v.get("/account/orders").shows(200, "Order #1004", "Gift Card ($50)")
}

func TestOrderHistoryIsPaged(t *testing.T) {
	v := start(t).visitor(t)
	v.signIn()
	for range 19 {
		v.add(variantID("gift-card", "$25"), "1")
		v.buy()
	}
	_, older, _ := strings.Cut(v.get("/account/orders").shows(200, "Order #1022", "Order #1002").html, `rel="next" href="`)
	older, _, _ = strings.Cut(older, `"`)
	if rest := v.get("/account/orders"+older).shows(200, "Order #1001"); strings.Count(rest.html, "Order #") != 1 {
		t.Error("the second page repeats orders")
	}
}

func TestPayChargesOnlyWhatWasShown(t *testing.T) {
	d := start(t)
	for code, why := range map[string]string{"WELCOM10": "is not one of our codes", "SUMMER15": "has expired", "CAMP20": "“CAMP20”"} {
		v := d.visitor(t)
		v.submit(v.readyToPay(), url.Values{"card": {"test_approve"}, "codes": {code}}).
			shows(200, "Nothing was charged", why, "Pay $87.12").speaksToShoppers()
	}

	v := d.visitor(t)
	line := v.add(variantID("cedar-smoke-candle", ""), "1").field("line")
	p := v.readyToPay()
	v.post("/cart", url.Values{"line": {line}, "remove": {"1"}}) // in another tab
	p = v.submit(p, paying("test_approve")).shows(200, "Nothing was charged, because Cedar Smoke Candle was removed", "Albany", "Pay $87.12")

	v.post("/cart", url.Values{"line": {v.get("/cart").field("line")}, "remove": {"1"}})
	v.submit(p, paying("test_approve")).shows(200, "Nothing was charged", "Your cart is empty")
	v.signIn().lacks("#1004")
}

func TestCheckoutFormKeepsWhatWasTyped(t *testing.T) {
	d := start(t)
	var tooMany []string
	for c := 'A'; c <= 'Z'; c++ {
		tooMany = append(tooMany, string(c))
	}
	for _, test := range []struct{ field, value, want string }{
		{"region", "", "Please fill this in."},
		{"postal_code", "", "Please fill this in."},
		{"postal_code", "banana", "a postal code like 12345"},
		{"email", "sam@example", "like name@example.com"},
		{"first_name", strings.Repeat("x", 300), "up to 255 characters"},
		{"codes", strings.Join(tooMany, ","), "too many codes"},
	} {
		v := d.visitor(t)
		v.add(purpleHoodie, "1")
		p := v.submit(v.get("/checkout").lacks("aria-invalid"), url.Values{test.field: {test.value}}).speaksToShoppers()
		testutil.Contains(t, p.html, `autofocus aria-invalid="true" aria-describedby="`+test.field+`-problem"`, test.want, "1 Main Street", "Albany")
		v.submit(p, nil).shows(200, "Pay $87.12").lacks("aria-invalid")
	}
}

func TestFormOfAnOlderTabIsKept(t *testing.T) {
	v := start(t).visitor(t)
	v.add(purpleHoodie, "1")
	older := v.get("/checkout")
	v.add(purpleHoodie, "1")
	v.get("/checkout")
	v.submit(older, nil).shows(200, "Albany", "2 × $78.00", "Pay $")
}

func TestGuestOrdersAreClaimedAtSignIn(t *testing.T) {
	d := start(t)
	v, stranger := d.visitor(t), d.visitor(t)
	p := v.readyToPay()
	placed := v.submit(p, paying("test_approve")).shows(200, "Order #1004")

	// Neither the order's link nor the checkout's id makes it another browser's.
	stranger.get(placed.url.String())
	stranger.submit(p, paying("test_approve"))
	stranger.signIn().lacks("#1004")

	v.signIn().shows(200, "Order #1004", "Order #1002")
	v.post("/account/logout", nil)
	v.get(p.url.String()).lacks("1004")
}

func TestSigningInDuringCheckout(t *testing.T) {
	v := start(t).visitor(t)
	v.add(purpleHoodie, "1")
	login := v.submit(v.get("/checkout"), url.Values{"codes": {"FRIENDS25"}, "sign_in": {"1"}}).shows(200, "<h1>Sign in")
	p := v.post("/account/login", url.Values{"return_to": {login.field("return_to")}}).
		shows(200, "<h1>Checkout", "sam@example.com", "Albany", "FRIENDS25", "Pay $66.84") // 58.50 + 6 + 4% of 58.50
	v.submit(p, url.Values{"codes": {"FRIENDS25"}, "card": {"test_approve"}}).shows(200, "Order #1004")
	v.get("/account/orders").shows(200, "Order #1004")
}

func TestChallenge(t *testing.T) {
	d := start(t)
	// answer presses a button at the bank.
	answer := func(v *visitor, bank page, answer string) page {
		return v.post(bank.url.String(), url.Values{"answer": {answer}})
	}
	run := func(name string, test func(v *visitor, bank, shop page)) {
		t.Run(name, func(t *testing.T) {
			v := d.visitor(t)
			bank := v.submit(v.readyToPay(), paying("test_challenge")).shows(200, "Confirm your payment", "$87.12")
			test(v, bank, v.get("/checkout").shows(200, "Confirm with your bank", "another way", "Cancel this checkout").speaksToShoppers())
		})
	}
	run("confirmed", func(v *visitor, bank, _ page) {
		answer(v, bank, "confirm").shows(200, "Order #1004")
		v.get(bank.url.String()).shows(200, "no longer waiting")
	})
	run("failed, and then paid another way", func(v *visitor, bank, _ page) {
		p := answer(v, bank, "fail").shows(200, "not confirmed", "Nothing was charged", "Albany", "Cancel this checkout").lacks("now differs")
		v.add(purpleHoodie, "1")
		v.get(p.url.String()).shows(200, "Your cart now differs from this checkout", "Pay $87.12")
		v.submit(p, paying("test_approve")).shows(200, "Order #1005")
	})
	run("paid another way, and then confirmed", func(v *visitor, bank, shop page) {
		v.submit(shop, paying("test_approve")).shows(200, "Order #1006")
		answer(v, bank, "confirm").shows(200, "Order #1006")
	})
	run("canceled", func(v *visitor, bank, shop page) {
		v.submit(shop, url.Values{"cancel": {"1"}}).shows(200, "has been canceled")
		answer(v, bank, "confirm").shows(200, "has been canceled")
		v.get("/cart").shows(200, "Trail Hoodie")
	})
	run("confirmed after a sign-in", func(v *visitor, bank, _ page) {
		v.post("/account/login", nil).shows(200, "is under way", "Confirm with your bank")
		answer(v, bank, "confirm").shows(200, "Order #1007")
		v.get("/account/orders").shows(200, "Order #1007")
		v.get("/cart").shows(200, "Your cart is empty")
	})
	d.visitor(t).get("/bank?charge=nope").shows(404)
}

func TestCodeForOneOrder(t *testing.T) {
	d := start(t)
	first, second := d.visitor(t), d.visitor(t)
	code := func(card ...string) url.Values {
		if card == nil {
			return url.Values{"codes": {"ONCE15"}}
		}
		return url.Values{"codes": {"ONCE15"}, "card": card}
	}
	const total = "$74.95" // 66.30 + 6 + 4% of 66.30
	p, late := first.submit(first.readyToPay(), code()).shows(200, total), second.submit(second.readyToPay(), code()).shows(200, total)
	p = first.submit(p, code("test_decline")).shows(200, "declined", total)
	first.submit(p, code("test_approve")).shows(200, "Order #1004", total)
	second.submit(late, code("test_approve")).shows(200, "Nothing was charged", "has been used up", "Pay $87.12")
}

func TestOrdersShowRefunds(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	home := &url.URL{Scheme: "http", Host: server.Listener.Addr().String()}
	a := testutil.Must(newApp(t.Context(), new(flags), home, memory.NewRecords(), slog.New(slog.DiscardHandler)))(t)
	server.Config.Handler = a.mux
	server.Start()
	defer server.Close()

	v := (&demo{url: server.URL}).visitor(t)
	v.signIn()
	v.add(purpleHoodie, "1")
	address := v.submit(v.readyToPay(), paying("test_approve")).shows(200, "Order #1004", "$162.24").lacks("Refunds").url.String()

	checkouts := a.store.CheckoutService()
	testutil.Must(checkouts.Refund(t.Context(), "1004", checkout.RefundRequest{ID: "one", Lines: []order.RefundLine{{Quantity: 1}}}))(t)
	v.get(address).shows(200, "Refunds", "Refunded on", "1 × <bdi>Trail Hoodie", "$81.12")
	v.get("/account/orders").shows(200, "Order #1004", "$81.12 refunded")
	testutil.Must(checkouts.CancelOrder(t.Context(), "1004", ""))(t)
	v.get(address).shows(200, "canceled", "Refunded on", "Canceled on")
}
