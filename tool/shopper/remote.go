package shopper

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// sells names the merchant as the seller of a remote product. The domain is
// never the business's to choose, since it decides where a purchase goes.
func (m *merchant) sells(p *ucp.Product) {
	for i := range p.Variants {
		seller := m.Seller
		if own := p.Variants[i].Seller; own != nil {
			seller.Name = cmp.Or(toolset.Clip(own.Name, 100), seller.Name)
		}
		p.Variants[i].Seller = &seller
	}
}

// read runs a catalog operation at a remote merchant.
func read[T any](ctx context.Context, m *merchant, operation string, request any) (*T, error) {
	args, err := json.Marshal(map[string]any{"catalog": request})
	if err != nil {
		return nil, err
	}
	doc, err := m.remote.Call(ctx, m.Domain, operation, args, "")
	if err != nil {
		return nil, err
	}
	g, err := business.ReadGist(doc)
	if err != nil {
		return nil, err
	}
	if g.Failed() {
		first := append(g.Messages, ucp.Message{Code: "failed", Content: "It gave no reason."})[0]
		return nil, catalog.Errorf(first.Code, "%s", toolset.Clip(first.Content, 500))
	}
	result := new(T)
	return result, json.Unmarshal(doc, result)
}

// list is read for a search or a lookup.
func (m *merchant) list(ctx context.Context, operation string, request any, f ucp.Filters) (*ucp.Listing, error) {
	list, err := read[ucp.Listing](ctx, m, operation, request)
	if err != nil {
		return nil, err
	}
	list.Products = slices.DeleteFunc(list.Products, func(p ucp.Product) bool { return len(p.Variants) == 0 })
	for i := range list.Products {
		m.sells(&list.Products[i])
	}
	list.Messages = m.relay(list.Messages, f)
	return list, nil
}

// relay returns what the shopper should hear of a remote merchant's catalog
// messages. Those about its own list do not hold for the merged one.
func (m *merchant) relay(messages []ucp.Message, f ucp.Filters) (kept []ucp.Message) {
	for _, message := range messages {
		if message.Type != "info" && len(kept) < 5 {
			message.Path, message.Content = "", m.Domain+": "+toolset.Clip(message.Content, 500)
			kept = append(kept, message)
		}
	}
	if len(f.Attributes) > 0 {
		kept = append(kept, business.NotApplied("%s may not know the attributes filter, so check the options of its products.", m.Domain))
	}
	return kept
}
