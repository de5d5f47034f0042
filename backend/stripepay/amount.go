package stripepay

import (
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/catalog"
)

// amountOf returns money as Stripe counts it. That is ISO 4217's minor unit, but
// for three currencies; see https://docs.stripe.com/currencies. An amount is never
// rounded, since the buyer agreed to exactly this one.
func amountOf(m catalog.Money) (int64, error) {
	switch m.Currency {
	case "ISK", "UGX": // they have lost their decimals, and Stripe still wants two
		return m.Amount * 100, nil
	case "MGA": // it has two, and Stripe wants none
		if m.Amount%100 != 0 {
			return 0, &checkout.Decline{Reason: "The payment provider takes only whole amounts in this currency."}
		}
		return m.Amount / 100, nil
	}
	return m.Amount, nil
}
