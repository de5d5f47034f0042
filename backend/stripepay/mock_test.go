package stripepay_test

import (
	"bufio"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/internal/testutil"
)

// startMock runs Stripe's own mock server on loopback, and returns its URL.
func startMock(t *testing.T, flags ...string) string {
	path, err := exec.LookPath("stripe-mock")
	if err != nil {
		t.Skip("needs stripe-mock on the PATH: go install github.com/stripe/stripe-mock@v0.208.0")
	}
	cmd := exec.CommandContext(t.Context(), path, append(flags, "-http-addr", "127.0.0.1:0", "-https-addr", "127.0.0.1:0")...)
	out := testutil.Must(cmd.StdoutPipe())(t)
	testutil.Check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // which reports that it was killed
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "Listening for HTTP at address: "); ok {
			go func() { _, _ = io.Copy(io.Discard, out) }()
			return "http://" + address
		}
	}
	t.Fatal("stripe-mock did not start")
	return ""
}

// The mock keeps no state, so it cannot lead the gateway down each path. The fake
// does, and the mock then checks each request against Stripe's OpenAPI files.
func TestRequestsFitStripesSchema(t *testing.T) {
	stable, preview := startMock(t), startMock(t, "-beta")
	s := newShop(t, secretKey)
	paytest.TestGateway(t, s.provider())
	s.pay(token("spt_1"))
	s.Shop.URL = ""
	testutil.Equal(t, "a challenge with no page to return to", "pi_9_secret_x", s.pay(token("pm_card_threeDSecure2Required")).Challenge.Data)
	s.pay(checkout.Instrument{ID: savedCard, Saved: true})

	kinds, digits := map[string]bool{}, regexp.MustCompile(`\d+`)
	for _, sent := range s.stripe.requests {
		mock := stable
		if strings.HasSuffix(sent.header.Get("Stripe-Version"), ".preview") {
			// Stripe's guide sends a shared token with no type. The schema wants one, and has none for cards.
			mock, sent.body = preview, sent.body+"&payment_method_data[type]=link"
		}
		r := testutil.Must(http.NewRequestWithContext(t.Context(), sent.method, mock+sent.uri, strings.NewReader(sent.body)))(t)
		r.Header = sent.header
		response, err := http.DefaultClient.Do(r)
		testutil.Check(t, err)
		body, _ := io.ReadAll(response.Body)
		if response.Body.Close(); response.StatusCode != http.StatusOK {
			t.Errorf("%s %s with %s: %s", sent.method, sent.uri, sent.body, body)
		}
		kinds[mock+sent.method+digits.ReplaceAllString(r.URL.Path, "")] = true
	}
	testutil.Equal(t, "kinds of request checked", 8, len(kinds))
}
