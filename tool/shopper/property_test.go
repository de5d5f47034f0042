package shopper_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/idempotency"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/internal/ucp/ucptest"
	"github.com/storetools/storetools/tool"
)

// A chat is one person's conversation with their agent. Whatever they say of
// themselves holds their name, so that a leak can be traced.
type chat struct {
	name      string
	caller    tool.Caller
	checkouts []string
	shown     map[string]string // the last total of each checkout
}

// till passes charges on to a gateway, and tells of each.
type till struct {
	*paytest.Gateway
	charged func(checkout.Charge)
}

func (g till) Charge(ctx context.Context, c checkout.Charge) (string, error) {
	g.charged(c)
	return g.Gateway.Charge(ctx, c)
}

const agentProfile = "https://agent.example/profile"

var personal = regexp.MustCompile(`person-\d`)

// Guests and signed-in shoppers, one of them in four chats, share cart ids,
// idempotency keys and network addresses, while the store changes its tax.
func TestNobodyReadsAStrangersDetailsOrPaysAnUnseenTotal(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			atBoth(t, func(t *testing.T, a agent, shop string, store *storetools.Store) {
				interleave(t, rand.New(rand.NewPCG(seed, 1)), a.tools, shop, store)
			})
			t.Run("OneStore", func(t *testing.T) {
				a := newAgent(t, oneStore)
				interleave(t, rand.New(rand.NewPCG(seed, 1)), a.tools, theOneStore, a.home)
			})
			t.Run("AsUCPAgents", func(t *testing.T) {
				store := newAgent(t, nil).home
				interleave(t, rand.New(rand.NewPCG(seed, 1)), ucpTools(t, store), "", store)
			})
		})
	}
}

const theOneStore = "the one store"

// interleave makes calls of the shopper tools at a shop or at theOneStore, or of the
// UCP tools if shop is empty.
func interleave(t *testing.T, random *rand.Rand, tools *tool.Registry, shop string, store *storetools.Store) {
	var chats []*chat
	for i, caller := range []tool.Caller{{}, {}, {}, {ID: "cookie", Anonymous: true}, {ID: "ada"}, {ID: "bob"}} {
		caller.Addr = fmt.Sprint("192.0.2.", i%2)
		chats = append(chats, &chat{name: fmt.Sprint("person-", i), caller: caller, shown: map[string]string{}})
	}
	for range 3 {
		chats = append(chats, &chat{name: chats[4].name, caller: chats[4].caller, shown: map[string]string{}})
	}
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	keys := func() []string {
		return []string{"", "", uuid.NewString(), uuid.NewSHA1(uuid.Nil, []byte("1")).String(), uuid.NewSHA1(uuid.Nil, []byte("2")).String()}
	}

	var (
		mu      sync.Mutex
		charges []checkout.Charge
		paid    int
		carts   = []string{"none"}
	)
	store.Payments = till{store.Payments.(*paytest.Gateway), func(c checkout.Charge) {
		mu.Lock()
		defer mu.Unlock()
		charges = append(charges, c)
	}}
	for step := range 600 {
		c := chats[random.IntN(len(chats))]
		if random.IntN(25) == 0 {
			store.Tax = checkout.TaxRates{"US": float64(5 * random.IntN(3))}
		}
		cartID, id := pick(carts[max(0, len(carts)-3):]...), "none"
		if n := len(c.checkouts); n > 0 {
			id = pick(c.checkouts[max(0, n-2):]...)
		}
		lines := ucptest.Lines(21, 1+random.IntN(2))
		buyer := fmt.Sprintf(`,"buyer":{"email":"%s@example.com","first_name":%[1]q},"context":{"postal_code":%[1]q}`, c.name)
		_, fulfillment, _ := strings.Cut(ucptest.Details, `,"fulfillment"`)
		delivery := `,"fulfillment"` + strings.Replace(fulfillment, "Main", c.name, 1)
		details := pick("", buyer, delivery, buyer+delivery, buyer+delivery, buyer+delivery) + pick("", "", `,"discounts":{"codes":["STAFF40"]}`)
		call := [][2]string{
			{"create_cart", fmt.Sprintf(`"cart":{%s%s}`, lines, pick("", buyer))},
			{"get_cart", fmt.Sprintf(`"id":%q`, cartID)},
			{"update_cart", fmt.Sprintf(`"id":%q,"cart":{%s%s}`, cartID, lines, pick("", buyer))},
			{"create_checkout", fmt.Sprintf(`"checkout":{%s%s}`, lines, details)},
			{"create_checkout", fmt.Sprintf(`"checkout":{%s,"cart_id":%q%s}`, lines, cartID, details)},
			{"get_checkout", fmt.Sprintf(`"id":%q`, id)},
			{"update_checkout", fmt.Sprintf(`"id":%q,"checkout":{%s%s}`, id, lines, details)},
			{"complete_checkout", fmt.Sprintf(`"id":%q,"checkout":%s`, id, ucptest.Pay(pick(paytest.Approve, paytest.Timeout)))},
			{"complete_checkout", fmt.Sprintf(`"id":%q,"checkout":%s`, id, ucptest.Pay(pick(paytest.Approve, paytest.Decline, paytest.Challenge, paytest.Lost)))},
		}[random.IntN(9)]
		key := pick(keys()...)
		if call[0] == "create_checkout" && random.IntN(2) == 0 { // as a model would send it in any chat
			call[1], key = fmt.Sprintf(`"checkout":{%s%s}`, ucptest.Lines(21, 1), buyer+delivery), uuid.NewSHA1(uuid.Nil, fmt.Append(nil, "phase", step/40)).String()
		}
		meta := fmt.Sprintf(`"idempotency-key":%q`, key)
		args := fmt.Sprintf(`{"shop":%q,%s,"meta":{%s}}`, shop, call[1], meta)
		switch shop {
		case theOneStore:
			args = fmt.Sprintf(`{%s,"meta":{%s}}`, call[1], meta)
		case "":
			if kind, reads := strings.CutPrefix(call[0], "get_"); reads && random.IntN(5) == 0 {
				call[0] = "cancel_" + kind
			}
			args = fmt.Sprintf(`{%s,"meta":{%s,"ucp-agent":{"profile":%q}}}`, call[1], strings.Replace(meta, `""`, strconv.Quote(uuid.NewString()), 1), agentProfile)
		}
		result, err := tools.Call(tool.WithCaller(t.Context(), c.caller), call[0], []byte(args))
		if catalog.CodeOf(err) == idempotency.CodeConflict {
			continue
		}
		testutil.Check(t, err)
		what := fmt.Sprintf("step %d, %s by %s with %s\ngave %s", step, call[0], c.name, args, result.Text)
		if result.IsError && errors.Is(result.Err, tool.ErrInternal) {
			t.Fatalf("%s: %v", what, result.Err.Err)
		}
		for _, name := range personal.FindAllString(result.Text, -1) {
			if name != c.name {
				t.Fatalf("the details of %s were read in %s", name, what)
			}
		}
		mu.Lock()
		made := charges
		charges = nil
		mu.Unlock()
		for _, charge := range made {
			if paid++; charge.CheckoutID != id || fmt.Sprint(charge.Amount.Amount) != c.shown[id] {
				t.Fatalf("%v was charged, and %s last shown, in %s", charge.Amount, c.shown[id], what)
			}
			testutil.Equal(t, "the order's contact and address", []string{c.name, c.name}, personal.FindAllString(charge.Buyer.Email+charge.Address.Street, -1))
		}

		switch doc := ucptest.Parse(t, result.Text); {
		case doc.At("ucp.status") == "error":
		case strings.HasSuffix(call[0], "_cart"):
			carts = append(carts, doc.At("id"))
		default:
			for _, other := range chats {
				if other.name != c.name && slices.Contains(other.checkouts, doc.At("id")) {
					t.Fatalf("someone else's checkout was handed out in %s", what)
				}
			}
			amounts := strings.Split(doc.At("totals.*.amount"), ",")
			c.checkouts, c.shown[doc.At("id")] = append(c.checkouts, doc.At("id")), amounts[len(amounts)-1]
		}
	}
	if paid < 5 {
		t.Errorf("only %d charges were made, so the test shows little", paid)
	}
}
