// Package sample is Fernhollow Supply, the made-up store that the demo serves.
//
//	store, err := memory.New(sample.Data("http://127.0.0.1:8080"))
package sample

import (
	"context"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/catalog"
)

// Data returns the store's catalog, for a site at this URL. The site must serve
// [Picture] below /pictures/.
func Data(url string) memory.Data {
	data := Around(url, "USD", nil)
	for n, p := range products {
		data.Products = append(data.Products, p.expand(n))
	}
	data.Collections, data.SizeGuides = collections(), sizeGuides()
	data.Documents = append(data.Documents, productFAQs()...)
	data.Discounts = append(data.Discounts, catalog.Discount{
		ID: "camp", Title: "$20 off camping gear over $150", Code: "CAMP20", Public: true,
		Amount: usd(2000), MinSubtotal: usd(15000), Collections: []string{"camping"},
	})
	return data
}

// Around returns a store that sells other products, with those parts of the
// sample that suit any.
func Around(url, currency string, products []*catalog.Product) memory.Data {
	return memory.Data{
		// The id is fixed so that replicas and restarts share their records on any address.
		Shop:      catalog.Shop{ID: "demo", Name: "Fernhollow Supply", URL: url},
		Currency:  currency,
		Products:  products,
		Documents: documents(currency),
		Discounts: discounts(currency),
	}
}

// Seed adds the sample account, orders, support team and conversations. It adds
// nothing twice, so every start of every replica can call it.
func Seed(ctx context.Context, store *storetools.Store, accounts *account.Book) error {
	if err := addAccount(ctx, accounts); err != nil {
		return err
	}
	if err := addOrders(ctx, store); err != nil {
		return err
	}
	return addSupport(ctx, store.Conversations())
}

func productIDs(handles ...string) []string {
	ids := make([]string, len(handles))
	for i, handle := range handles {
		ids[i] = catalog.StableID("Product", handle)
	}
	return ids
}

func collections() []catalog.Collection {
	tagged := func(tag, title, description, drawing, color string) catalog.Collection {
		return catalog.Collection{
			Title: title, Description: description,
			Image: catalog.Image{URL: picturePath(drawing, color)},
			Rule:  catalog.Rule{Tags: []string{tag}},
		}
	}
	return []catalog.Collection{
		tagged("clothing", "Clothing", "Layers for the trail and for the town at the end of it.", "flannel", "Red"),
		tagged("footwear", "Footwear", "Boots, shoes and the socks that go in them.", "sneakers", "Teal"),
		tagged("accessories", "Accessories", "Hats, scarves and other answers to the weather.", "cap", "Navy"),
		tagged("bags", "Bags", "For an afternoon, a weekend or the weekly shop.", "duffel", "Moss"),
		tagged("camp", "Camping", "Shelter, light and somewhere to sit.", "hammock", "Orange"),
		tagged("kitchen", "Kitchen", "Cook and brew, indoors or out.", "dripper", "Lake"),
		tagged("home", "Home", "A little of the cabin for the other fifty weeks.", "planter", "Rust"),
		tagged("gift", "Gifts", "Presents that get used.", "gift-card", "Forest"),
		tagged("sale", "Sale", "Last season's colors at lower prices.", "vest", "Orange"),
	}
}

func discounts(currency string) []catalog.Discount {
	threshold := catalog.Money{Amount: freeShippingFrom, Currency: currency}
	return []catalog.Discount{
		{ID: "welcome", Title: "10% off your order", Code: "WELCOME10", Public: true, Percent: 10},
		{ID: "shipping", Title: "Free shipping from " + threshold.String(), FreeShipping: true, MinSubtotal: threshold},
		{ID: "friends", Title: "Friends and family", Code: "FRIENDS25", Percent: 25},
		{ID: "once", Title: "15% off everything", Code: "ONCE15", Percent: 15, Limit: 1},
		{ID: "summer", Title: "Summer 2025 sale", Code: "SUMMER15", Public: true, Percent: 15,
			Ends: time.Date(2025, time.September, 1, 0, 0, 0, 0, time.UTC)},
	}
}

func sizeGuides() []catalog.SizeGuide {
	return []catalog.SizeGuide{{
		Title:        "Tops and shorts",
		Columns:      []string{"Size", "Chest (in)", "Waist (in)"},
		Rows:         [][]string{{"S", "35–37", "28–30"}, {"M", "38–40", "31–33"}, {"L", "41–43", "34–36"}, {"XL", "44–47", "37–40"}},
		Measurements: []catalog.Measurement{{Key: "chest", Label: "Chest", Unit: "in"}, {Key: "waist", Label: "Waist", Unit: "in"}},
		Collections:  []string{"clothing"},
	}, {
		Title:        "Pants",
		Columns:      []string{"Size", "Waist (in)", "Inseam (in)"},
		Rows:         [][]string{{"28", "28–29", "30"}, {"30", "30–31", "31"}, {"32", "32–33", "32"}, {"34", "34–35", "32"}, {"36", "36–37", "33"}},
		Measurements: []catalog.Measurement{{Key: "waist", Label: "Waist", Unit: "in"}},
		ProductIDs:   productIDs("scramble-hiking-pants"),
	}, {
		Title:        "Shoes",
		Columns:      []string{"US", "EU", "Foot length (cm)"},
		Rows:         [][]string{{"7", "40", "25"}, {"8", "41", "26"}, {"9", "42", "27"}, {"10", "43", "28"}, {"11", "44.5", "29"}, {"12", "46", "30"}},
		Measurements: []catalog.Measurement{{Key: "foot_length", Label: "Foot length", Unit: "cm"}},
		ProductIDs:   productIDs("switchback-hiking-boots", "boardwalk-canvas-sneakers"),
	}}
}
