package storefront

import (
	"fmt"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool/internal/toolset"
)

type cartResult struct {
	ID         string    `json:"id"`
	ItemCount  int       `json:"item_count"`
	TotalPrice money     `json:"total_price"`
	Currency   string    `json:"currency"`
	LineItems  []line    `json:"line_items"`
	Codes      []string  `json:"discount_codes,omitempty"`
	Note       string    `json:"note,omitempty"`
	Messages   []message `json:"messages"`
}

type line struct {
	ID         string            `json:"id"`
	Quantity   int               `json:"quantity"`
	LinePrice  money             `json:"line_price"`
	Item       lineItem          `json:"item"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Plan       string            `json:"plan,omitempty"`
}

type lineItem struct {
	ID           string         `json:"id"`
	Title        string         `json:"title"`
	VariantTitle string         `json:"variant_title"`
	Handle       string         `json:"handle"`
	URL          string         `json:"url,omitempty"`
	Image        string         `json:"image,omitempty"`
	UnitPrice    money          `json:"unit_price"`
	Fields       map[string]any `json:"fields,omitempty"`
}

type message struct {
	Type    string `json:"type"`
	Code    string `json:"code"`
	Content string `json:"content"`
}

// A line with its links takes about 700 characters, so this many fit a result.
const maxLinesWithLinks = 30

// newCartResult lists every line of a cart that update_cart can replace, even
// past the usual size of a result: a line that the agent did not see, it would remove.
func newCartResult(shop *catalog.Shop, c *cart.Cart) *cartResult {
	lines := toolset.First(c.Lines, cart.MaxReplace)
	result := &cartResult{
		ID:         c.ID,
		ItemCount:  c.Count(),
		TotalPrice: newMoney(c.Total),
		Currency:   c.Total.Currency,
		LineItems:  make([]line, len(lines)),
		Codes:      c.Codes,
		Note:       toolset.Clip(c.Note, 1000),
		Messages:   newMessages(c),
	}
	for i := range lines {
		l := &lines[i]
		p, v := l.Item.Product, &l.Item.Variant
		it := lineItem{ID: l.VariantID, Title: p.Title, VariantTitle: v.Title, Handle: p.Handle, UnitPrice: newMoney(v.Price)}
		if l.PlanID != "" { // so that an agent which sends the line back keeps its plan
			it.ID = catalog.PlanVariantID(l.VariantID, l.PlanID)
		}
		if i < maxLinesWithLinks && p.Handle != "" {
			it.URL, it.Image, it.Fields = shop.VariantURL(p, v), shop.Absolute(l.Item.Image().URL), briefFields(v.Fields)
		}
		result.LineItems[i] = line{l.LineID, l.Quantity, newMoney(l.Total), it, l.Attributes.Map(), l.PlanID}
		if plan := v.Plan(l.PlanID); plan != nil {
			result.LineItems[i].Plan, result.LineItems[i].Item.UnitPrice = plan.Name, newMoney(plan.Price)
		}
	}
	if len(lines) > maxLinesWithLinks {
		result.Messages = append(result.Messages, message{"info", "links_left_out",
			fmt.Sprintf("For size, only the first %d lines have a URL and an image. Get the product for the others.", maxLinesWithLinks)})
	}
	if left := len(c.Lines) - len(lines); left > 0 {
		result.Messages = append(result.Messages, message{"warning", "lines_left_out",
			fmt.Sprintf("%d more lines are not shown, but count in the totals. The shopper can see them on the site.", left)})
	}
	return result
}

func newMessages(c *cart.Cart) []message {
	messages := make([]message, len(c.Messages))
	for i, m := range c.Messages {
		messages[i] = message{m.Type, m.Code, m.Text}
	}
	return messages
}
