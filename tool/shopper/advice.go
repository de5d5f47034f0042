package shopper

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/business"
)

func nextSteps(operation string, g business.Gist) []string {
	switch {
	case ucp.CapabilityOf(operation) == ucp.CapCart:
		return []string{"To buy, call create_checkout with this shop, these line_items and this id as cart_id, or give the shopper continue_url."}
	case g.Status == checkout.Completed:
		return []string{"The order is placed. Give the shopper order.permalink_url."}
	case g.Status == checkout.InProgress:
		return []string{"Call get_checkout in a few seconds to learn the outcome.", "Do not complete it again."}
	case g.Status == checkout.Canceled:
		return []string{"To buy these items, start again with create_checkout."}
	case g.Says("price_changed"):
		return []string{"Call get_checkout, and ask the shopper about the new total before you complete."}
	case g.Status == checkout.RequiresEscalation:
		return []string{"Give the shopper continue_url to finish on the merchant's site."}
	case g.Status == checkout.Ready && g.Says("payment_failed"):
		return []string{"Ask the shopper for another way to pay and call complete_checkout, or give them continue_url."}
	case g.Status == checkout.Ready:
		return []string{"Show the shopper the lines, the delivery and the total. Once they agree, call complete_checkout."}
	}
	return []string{"Resolve the errors in messages with update_checkout, and send the whole checkout again."}
}

// withNext adds "next" to a document, in place of any that a merchant wrote:
// that advice is ours alone.
func withNext(doc json.RawMessage, next []string) (json.RawMessage, error) {
	sentences, err := json.Marshal(next)
	if err != nil {
		return nil, err
	}
	doc = bytes.TrimSpace(doc)
	if len(doc) > 2 && doc[0] == '{' && !bytes.Contains(doc, []byte(`"next"`)) {
		return slices.Concat(doc[:len(doc)-1], []byte(`,"next":`), sentences, []byte("}")), nil
	}
	members := map[string]json.RawMessage{}
	if err := json.Unmarshal(doc, &members); err != nil || members == nil {
		return nil, errors.New("shopper: a merchant's response is not an object")
	}
	members["next"] = sentences
	return json.Marshal(members)
}

// advice returns the sentences of a document's "next".
func advice(ctx context.Context, sentences ...string) []string {
	for i, s := range sentences {
		sentences[i] = tool.Mention(ctx, s)
	}
	return sentences
}

const (
	chooseVariant = "Call get_product to see a product's options and choose a variant."
	buyVariant    = "To buy, pass a variant's id, and its seller.domain as shop, to create_cart or create_checkout."
)
