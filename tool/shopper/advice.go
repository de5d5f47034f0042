package shopper

import (
	"context"
	"slices"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
)

// nextSteps returns the advice that goes with a cart or a checkout.
func (s *set) nextSteps(m merchant, operation string, doc *ucp.Resource) (steps []string) {
	if slices.ContainsFunc(doc.Messages, ucp.Message.IsDisclosure) {
		steps = append(steps, showDisclosures)
	}
	refused := slices.ContainsFunc(doc.Messages, func(m ucp.Message) bool { return m.Type == "error" && m.Severity == ucp.Recoverable })
	isCart := ucp.CapabilityOf(operation) == ucp.CapCart
	switch {
	case isCart && slices.ContainsFunc(doc.LineItems, func(l ucp.Line) bool { return l.Plan != "" }):
		return append(steps, "A selling plan is paid for on the merchant's site. Give the shopper continue_url.")
	case isCart && !m.checksOut():
		return append(steps, "To buy, give the shopper continue_url.")
	case isCart && s.OneStore:
		return append(steps, "Call create_checkout with this id as cart_id to buy, or give the shopper continue_url.")
	case isCart:
		return append(steps, "To buy, call create_checkout with this shop, these line_items and this id as cart_id, or give the shopper continue_url.")
	case doc.Status == ucp.Completed:
		return append(steps, "The order is placed. Give the shopper order.permalink_url.")
	case doc.Status == ucp.InProgress:
		return append(steps, "Call get_checkout in a few seconds to learn the outcome.", "Do not complete it again.")
	case doc.Status == ucp.Canceled:
		return append(steps, "To buy these items, start again with create_checkout.")
	case doc.Says(codeBadTotals):
		return append(steps, "Do not complete this checkout. Tell the shopper that its amounts do not add up, and let them review it on the merchant's site.")
	case doc.Says(checkout.CodePriceChanged):
		return append(steps, "Call get_checkout, and ask the shopper about the new total before you complete with a new idempotency key.")
	case doc.Says(checkout.CodeChallenge):
		return append(steps, "The shopper's bank wants them to confirm the payment. Give them continue_url. There is no order yet.",
			"Call get_checkout once they have, to learn the outcome.", "Call complete_checkout again only if they want to pay another way.")
	case doc.Says(checkout.CodeCartChanged), doc.Says(checkout.CodeCartOrdered):
		return append(steps, "This checkout no longer matches its cart. Tell the shopper why, from messages.", "Call create_checkout again if they still want to buy.")
	case doc.Status == ucp.RequiresEscalation:
		return append(steps, "Give the shopper continue_url to finish on the merchant's site.")
	case doc.Status == ucp.Ready && (doc.Says(checkout.CodePaymentFailed) || refused && operation == ucp.CompleteCheckout):
		return append(steps, "Ask the shopper for another way to pay and call complete_checkout with a new idempotency key, or give them continue_url.")
	case doc.Status == ucp.Ready && !refused:
		return append(steps, "Show the shopper the lines, the delivery and the total. Once they agree, call complete_checkout.")
	}
	return append(steps, "Resolve the errors in messages.", "Call update_checkout with the whole checkout.")
}

// aboutProducts returns steps as the advice that goes with products, and adds what
// to do about their disclosures and selling plans.
func aboutProducts(ctx context.Context, products []ucp.Product, messages []ucp.Message, steps ...string) []string {
	discloses := func(p ucp.Product) bool { return slices.ContainsFunc(p.Attached(""), ucp.Message.IsDisclosure) }
	if slices.ContainsFunc(products, func(p ucp.Product) bool { return p.PlanRequired }) {
		steps = append(steps, "A product with plan_required is sold only on a plan. Put one of a variant's plans in a cart by its id, or else give the shopper the product's url.")
	}
	if slices.ContainsFunc(products, discloses) || slices.ContainsFunc(messages, ucp.Message.IsDisclosure) {
		steps = append([]string{showDisclosures}, steps...)
	}
	return advice(ctx, steps...)
}

// advice returns the sentences of a document's "next".
func advice(ctx context.Context, sentences ...string) []string {
	for i, s := range sentences {
		sentences[i] = tool.Mention(ctx, s)
	}
	return slices.DeleteFunc(sentences, func(s string) bool { return s == "" }) // it named a tool that was dropped
}

// buyVariant returns the advice on how to buy.
func (s *set) buyVariant() string {
	if s.OneStore {
		return "To buy, pass a variant's id to create_cart or create_checkout."
	}
	return "To buy, pass a variant's id, and its seller.domain as shop, to create_cart or create_checkout."
}

const (
	showDisclosures = "Show each warning whose presentation is disclosure in full, with its image_url and url, beside what its path points to."
	chooseVariant   = "Call get_product with a product's id to see its options and choose a variant."
)
