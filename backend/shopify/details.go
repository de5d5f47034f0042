package shopify

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/record"
)

// stored returns the details that the cart has.
func (r *reading) stored() cart.Details {
	d := cart.Details{Buyer: r.buyer, Note: r.now.Note}
	for _, c := range r.now.DiscountCodes {
		d.Codes = append(d.Codes, c.Code)
	}
	return d
}

// Shopify keeps a buyer's e-mail address and phone number, but neither their name nor
// which shopper gave them. For a signed-in shopper, a record of this kind has those.
// It is ignored once Shopify has another address or number.
const buyerKind = "shopify-buyer"

func (w *wireCart) contact() cart.Buyer {
	return cart.Buyer{Email: w.BuyerIdentity.Email, Phone: w.BuyerIdentity.Phone}
}

func (s *shop) buyerOf(ctx context.Context, w *wireCart) (cart.Buyer, error) {
	contact, db := w.contact(), s.records(ctx)
	if contact == (cart.Buyer{}) || db == nil {
		return contact, nil
	}
	b, _, err := record.Load[cart.Buyer](ctx, db, cartKey(buyerKind, w.ID))
	if b.Email != contact.Email || b.Phone != contact.Phone {
		b = contact
	}
	return b, err
}

// keepBuyer records who gave the contact that the cart now has. The cart has been
// changed by then, so a failure is only logged.
func (w *write) keepBuyer(ctx context.Context) {
	b, contact, db := w.details.Buyer, w.now.contact(), w.records(ctx)
	if b == w.buyer {
		return
	}
	if w.buyer = contact; db == nil || contact == (cart.Buyer{}) {
		return
	}
	b.Email, b.Phone = contact.Email, contact.Phone // as Shopify spells them
	err := db.Update(ctx, func(tx record.Tx) error {
		if b.Shopper == "" {
			tx.Delete(cartKey(buyerKind, w.now.ID))
			return nil
		}
		return record.Save(tx, cartKey(buyerKind, w.now.ID), b, cart.IdleLimit)
	})
	if err != nil {
		w.store.Log().Warn("shopify: who gave a cart's contact could not be recorded", "error", err)
	} else if b.Shopper != "" {
		w.buyer = b
	}
}

// buyerInput returns what changes a cart's contact and country to these. Shopify
// leaves alone what an input does not name, and clears what it gives as null.
func buyerInput(now *wireCart, b cart.Buyer, country string) vars {
	in := vars{}
	if !strings.EqualFold(b.Email, now.BuyerIdentity.Email) {
		in["email"] = optional(b.Email)
	}
	if b.Phone != now.BuyerIdentity.Phone {
		in["phone"] = optional(b.Phone)
	}
	if country != "" {
		in["countryCode"] = country
	}
	return in
}

// sendDetails gives the cart these details, and this country unless it is empty.
func (w *write) sendDetails(ctx context.Context, d cart.Details, country string) error {
	have, buyer := w.stored(), buyerInput(w.now, d.Buyer, country)
	setsCodes, setsNote := !slices.Equal(d.Codes, have.Codes), d.Note != have.Note
	if len(buyer) == 0 && !setsCodes && !setsNote {
		return nil
	}
	err := w.apply(ctx, "ChangeDetails", vars{
		"id":    w.now.ID,
		"buyer": buyer, "setsBuyer": len(buyer) > 0,
		"codes": append([]string{}, d.Codes...), "setsCodes": setsCodes,
		"note": d.Note, "setsNote": setsNote,
	})
	if err != nil {
		return err
	}
	return w.fetchLines(ctx, w.now)
}

// changeDetails sends the details and then runs changeLines. If either is
// declined, the details are put back.
func (w *write) changeDetails(ctx context.Context, changeLines func(context.Context) error) error {
	before, country := w.stored(), ""
	if len(w.have) == 0 && len(w.want) > 0 { // an empty cart has nothing to lose by moving
		country, w.asked = w.asked, ""
	}
	old := w.now
	err := w.sendDetails(ctx, w.details, country)
	declined := errors.As(err, new(*userError))
	if f, failed := errors.AsType[*failure](err); failed && f.outcome != unknown {
		return err
	} else if err != nil && !declined {
		return unconfirmed(err)
	}
	sent := w.now != old
	if declined { // the request's other mutations have run
		if failed := w.reread(ctx); failed != nil {
			return unconfirmed(failed)
		}
	} else if err = changeLines(ctx); err == nil || !sent {
		return err
	} else if !errors.As(err, new(*userError)) {
		return unconfirmed(err)
	}
	if failed := w.sendDetails(ctx, before, ""); failed != nil {
		return unconfirmed(failed)
	}
	return err
}
