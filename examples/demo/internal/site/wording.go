package site

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/catalog"
)

// The library's messages are worded for agents, and hold ids. This file words
// them for shoppers, from their codes and facts. A translation would go here.

// wordError words an error that has a code.
func wordError(err error) string {
	if r, ok := errors.AsType[*cart.Refusal](err); ok {
		return wordRefusal(r)
	}
	switch catalog.CodeOf(err) {
	case catalog.CodeNotFound:
		return "There is nothing at this address. The link may be mistyped, or too old."
	case catalog.CodeOutOfStock:
		return "These items are sold out."
	case catalog.CodeTooBroad:
		return "That matches too many products. Please narrow it down."
	case catalog.CodeThrottled:
		return "There have been too many tries. Please wait a few minutes."
	case catalog.CodeFull:
		return "The store is very busy. Please sign in, or try again later."
	}
	return "The store could not do that. Please try again in a moment."
}

func wordRefusal(r *cart.Refusal) string {
	switch r.Code {
	case cart.CodeUnknownVariant:
		return "That item is no longer sold."
	case cart.CodeUnknownLine:
		return "That item had already left your cart."
	case cart.CodeInvalidQuantity:
		if r.Limit == 0 {
			return "The quantity must be a whole number."
		}
		return fmt.Sprintf("The quantity must be a whole number, and your cart can hold up to %d of an item.", r.Limit)
	case cart.CodeTooManyLines:
		return fmt.Sprintf("Your cart can hold up to %d different items.", r.Limit)
	case cart.CodeInvalidPlan:
		return "Please choose one of this item's plans."
	}
	return "The store could not make that change to your cart."
}

// wordCart returns "" for a message that a shopper has no use for.
func wordCart(m cart.Message) string {
	name := cmp.Or(m.Name, "An item")
	switch m.Code {
	case cart.CodeNotEnough:
		return fmt.Sprintf("We have only %d of %s, so your cart has %d and not %d.", m.Granted, name, m.Granted, m.Wanted)
	case cart.CodeAdjusted:
		return fmt.Sprintf("The quantity of %s was changed from %d to %d.", name, m.Wanted, m.Granted)
	case cart.CodeOutOfStock:
		return name + " is sold out, so it was not added."
	case cart.CodeUnavailable, cart.CodeStockFell:
		return wordShortage(m)
	}
	if m.Type == "info" {
		return ""
	}
	return "The store has changed your cart. Please check it."
}

func wordShortage(m cart.Message) string {
	if m.Granted == 0 {
		return cmp.Or(m.Name, "An item") + " is no longer available. Please remove it from your cart."
	}
	return fmt.Sprintf("Your cart has %d of %s, and we have only %d left. Please lower the quantity.", m.Wanted, m.Name, m.Granted)
}

// wordCheckout returns "" for a message that the page shows in another way.
func wordCheckout(m checkout.Message) string {
	if m.Part == checkout.PartOption {
		return "Please check the shipping option."
	}
	switch m.Code {
	case checkout.CodeMissing:
		return "Please fill this in."
	case checkout.CodeInvalid:
		return wordInvalid(m)
	case checkout.CodeTooLong:
		return fmt.Sprintf("This can have up to %d characters.", m.Limit)
	case checkout.CodeUndeliverable:
		return "We do not deliver to this address."
	case checkout.CodePriceChanged:
		return fmt.Sprintf("Nothing was charged. Please check your order, which now comes to %s, and pay again.", m.Amount)
	case checkout.CodeCartChanged:
		return fmt.Sprintf("Nothing was charged, because %s was removed from your cart or its quantity was lowered.", m.Name)
	case checkout.CodeCartOrdered:
		return "Nothing was charged, because this cart has already been paid for, or is being paid for."
	case checkout.CodePaymentRequired:
		return "Please choose a way to pay."
	case checkout.CodePaymentFailed:
		return cmp.Or(m.Value, "The payment failed.") + " Nothing was charged."
	case checkout.CodePaymentReturned:
		return "This cart had already been paid for, so this payment is being refunded."
	case checkout.CodeChallenge, checkout.CodePaymentPending, checkout.CodeOrderPending, checkout.CodeExpired, checkout.CodeClosed:
		return ""
	}
	switch {
	case m.Part == checkout.PartCode:
		return wordDiscount(m)
	case m.Part == checkout.PartLine && m.Type == "error":
		return wordShortage(m.Message)
	case m.Part == checkout.PartLine:
		return wordCart(m.Message)
	}
	return "We cannot take this order as it is. Please check your details."
}

func wordInvalid(m checkout.Message) string {
	switch m.Field {
	case checkout.FieldEmail:
		return "Please give an address like name@example.com."
	case checkout.FieldPostalCode:
		return fmt.Sprintf("Please give a postal code like %s.", m.Value)
	case checkout.FieldRegion:
		return "Please give its short code, such as NY."
	case checkout.FieldCountry:
		return "Please give a two-letter code, such as US."
	}
	return "Please check this."
}

func wordDiscount(m checkout.Message) string {
	why := "does not apply to this order"
	switch m.Code {
	case checkout.CodeDiscountThrottled:
		return "Too many codes were tried, so this one was not applied. Please try again in 15 minutes."
	case checkout.CodeDiscountInvalid:
		why = "is not one of our codes"
	case checkout.CodeDiscountExpired:
		why = "has expired"
	case checkout.CodeDiscountRepeated:
		why = "counts only once"
	case checkout.CodeDiscountNotCombined:
		why = "cannot be combined with your other code"
	case checkout.CodeDiscountUsedUp:
		why = "has been used up"
	case checkout.CodeDiscountNeedsSignIn:
		why = "can be used once you have signed in"
	case checkout.CodeDiscountUsedByBuyer:
		why = "cannot be used by you again"
	case checkout.CodeDiscountNotApplicable:
		if m.Amount.Amount > 0 {
			why = fmt.Sprintf("needs %s of the items that it is for", m.Amount)
		} else if m.Limit > 0 {
			why = fmt.Sprintf("needs %d of the items that it is for", m.Limit)
		}
	}
	return fmt.Sprintf("“%s” %s.", m.Value, why)
}

var attributeName = regexp.MustCompile(`^(not )?(?:kind|color|price) `)

// wordConditions lists the conditions of a search. They come as English phrases
// that name their attribute, which a shopper does not need: "color red" is "red".
func wordConditions(conditions []string) string {
	words := make([]string, len(conditions))
	for i, c := range conditions {
		words[i] = attributeName.ReplaceAllString(c, "$1")
	}
	return strings.Join(words, " · ")
}
