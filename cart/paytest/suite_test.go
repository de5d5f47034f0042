package paytest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/internal/testutil"
)

func provider(gateway *paytest.Gateway) paytest.Provider {
	return paytest.Provider{
		Gateway: gateway, Challenges: gateway, Refunds: gateway,
		Approve:   func() checkout.Instrument { return paytest.Instrument(paytest.Approve) },
		Decline:   func() checkout.Instrument { return paytest.Instrument(paytest.Decline) },
		Challenge: func() checkout.Instrument { return paytest.Instrument(paytest.Challenge) },
		Confirm: func(ctx context.Context, chargeID string, _ *checkout.Challenge, pass bool) error {
			_, err := gateway.Confirm(ctx, chargeID, pass)
			return err
		},
	}
}

func TestTheTestGateway(t *testing.T) {
	paytest.TestGateway(t, provider(paytest.NewGateway(memory.NewRecords())))
}

type complaints struct {
	*testing.T
	text strings.Builder
}

func (c *complaints) Errorf(format string, args ...any) { fmt.Fprintf(&c.text, format+"\n", args...) }

// neverVoids declines what has not gone through, and leaves it open.
type neverVoids struct{ *paytest.Gateway }

func (g neverVoids) Settle(ctx context.Context, id string) (string, error) {
	if paymentID, err := g.Check(ctx, id); err == nil {
		return paymentID, nil
	}
	return "", &checkout.Decline{}
}

type checkVoids struct{ *paytest.Gateway }

func (g checkVoids) Check(ctx context.Context, id string) (string, error) { return g.Settle(ctx, id) }

type refundsTwice struct{ *paytest.Gateway }

func (g refundsTwice) Refund(ctx context.Context, c checkout.Credit) (string, error) {
	c.ID = uuid.NewString()
	return g.Gateway.Refund(ctx, c)
}

func TestTheSuiteFindsBrokenGateways(t *testing.T) {
	g := paytest.NewGateway(memory.NewRecords())
	for want, spoil := range map[string]func(*paytest.Provider){
		"went through after Settle had declined": func(p *paytest.Provider) { p.Gateway = neverVoids{g} },
		"left open: Settle ended with a success": func(p *paytest.Provider) { p.Gateway = neverVoids{g} },
		"Check before the buyer has acted":       func(p *paytest.Provider) { p.Challenges = checkVoids{g} },
		"a repeat must not have used up":         func(p *paytest.Provider) { p.Refunds = refundsTwice{g} },
	} {
		p, heard := provider(g), &complaints{T: t}
		spoil(&p)
		paytest.TestGateway(heard, p)
		testutil.Contains(t, heard.text.String(), want)
	}
}
