package checkout

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// A chargeRecord leads from a charge's id to its checkout while it has no order,
// and then tells for a while that it failed.
type chargeRecord struct {
	CheckoutID string `json:"checkout,omitempty"`

	Failed bool          `json:"failed,omitempty"`
	Amount catalog.Money `json:"amount,omitzero"`
	Stray  bool          `json:"stray,omitempty"` // it went through all the same, and that has been dealt with
}

func (s *Service) chargeKey(chargeID string) string {
	return record.Key("checkout-charge", s.Shop.ID, chargeID)
}

// SettleCharge settles one charge at once. Call it from the provider's webhook
// when that says that the charge has succeeded or failed. It takes nothing on
// trust, and asks the gateway: with [Challenger.Check], or with [Gateway.Settle] if
// the service has no Challenges.
//
// A charge that is unknown, or already has its order, is no error. If the outcome
// is still unknown, the error says so, and the provider should try again. A charge
// that went through after it was declined is refunded.
func (s *Service) SettleCharge(ctx context.Context, chargeID string) error {
	r, found, err := record.Load[chargeRecord](ctx, s.Records, s.chargeKey(chargeID))
	if !found || r.Stray {
		return err
	}
	if s.Payments == nil {
		return fmt.Errorf("checkout: there is no gateway to settle charge %s", chargeID)
	}
	question := s.Payments.Settle
	if s.Challenges != nil {
		question = s.Challenges.Check
	}
	paymentID, answer := ask(ctx, question, chargeID)
	if !isFinal(answer) {
		return fmt.Errorf("checkout: charge %s has no outcome yet: %w", chargeID, answer)
	}
	if !r.Failed {
		st, err := s.load(ctx, s.Records, r.CheckoutID)
		if err != nil {
			return err
		}
		if st.hasCharge(chargeID) {
			_, err = s.conclude(ctx, st, paymentID, answer)
			return err
		}
	}
	if answer == nil {
		err = s.returnStray(ctx, chargeID, paymentID)
	}
	return err
}

// returnStray refunds a payment if its charge is on record as failed.
func (s *Service) returnStray(ctx context.Context, chargeID, paymentID string) error {
	var t *task
	err := s.Records.Update(ctx, func(tx record.Tx) (err error) {
		t, err = s.queueStray(ctx, tx, chargeID, paymentID)
		return err
	})
	if err == nil && t != nil {
		s.try(ctx, t)
	}
	return err
}

// queueStray returns a nil task if there is nothing to refund.
func (s *Service) queueStray(ctx context.Context, tx record.Tx, chargeID, paymentID string) (*task, error) {
	r, _, err := record.Load[chargeRecord](ctx, tx, s.chargeKey(chargeID))
	if err != nil || !r.Failed || r.Stray || r.Amount.Amount == 0 {
		return nil, err
	}
	r.Stray = true
	if err := record.Save(tx, s.chargeKey(chargeID), r, keepCompleted); err != nil {
		return nil, err
	}
	t := &task{ID: uuid.NewString(), Kind: refundStray, PaymentID: paymentID, Amount: r.Amount}
	return t, s.queue(tx, t)
}

// refundStray gives back a payment that has no order, or tells the app to.
func (s *Service) refundStray(ctx context.Context, t *task) error {
	log := s.log().With("payment", t.PaymentID, "amount", t.Amount.String())
	if s.Refunds == nil {
		log.ErrorContext(ctx, "checkout: the gateway took a payment that has no order: refund it")
		return nil
	}
	switch _, err := s.Refunds.Refund(ctx, Credit{t.ID, t.PaymentID, t.Amount}); {
	case err == nil:
		log.WarnContext(ctx, "checkout: the gateway took a payment that has no order, and it was refunded")
	case isFinal(err):
		log.ErrorContext(ctx, "checkout: the gateway took a payment that has no order, and declined to return it: refund it", "error", err)
	default:
		return err
	}
	return nil
}
