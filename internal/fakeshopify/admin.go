package fakeshopify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/storetools/storetools/catalog"
)

func (e *execution) admin() object {
	return object{
		"discountNodes": func(args arguments) any {
			q := parseQuery(args.text("query"))
			return connection(args, slices.DeleteFunc(slices.Clone(e.discounts), func(d catalog.Discount) bool {
				return !q.holds(func(t term) bool { return discountHas(&d, t) })
			}), e.discount)
		},
		"codeDiscountNodeByCode": func(args arguments) any {
			for _, d := range e.discounts {
				if d.Code != "" && strings.EqualFold(d.Code, args.text("code")) {
					return e.discount(d)
				}
			}
			return nil
		},
		"orders": e.findOrders,
		"shop":   object{"orderNumberFormatPrefix": e.orderPrefix(), "orderNumberFormatSuffix": "", "ianaTimezone": cmp.Or(e.rules.TimeZone, "UTC")},
	}
}

func running(d *catalog.Discount) bool {
	return time.Since(d.Starts) >= 0 && (d.Ends.IsZero() || time.Until(d.Ends) > 0)
}

func discountHas(d *catalog.Discount, t term) bool {
	switch t.field {
	case "status":
		return running(d) == (t.value == "active")
	case "method":
		return (d.Code == "") == (t.value == "automatic")
	case "tag":
		return d.Public && t.value == "public"
	}
	return true
}

func (e *execution) discount(d catalog.Discount) object {
	items := object{"__typename": "AllDiscountItems"}
	if len(d.ProductIDs) > 0 {
		items = object{"__typename": "DiscountProducts", "products": paged(d.ProductIDs, field("id")), "productVariants": paged(nil, field("id"))}
	} else if len(d.Collections) > 0 {
		items = object{"__typename": "DiscountCollections", "collections": paged(d.Collections, field("handle"))}
	}
	o := object{
		"title": d.Title, "summary": d.Summary, "startsAt": d.Starts, "endsAt": orNull(d.Ends),
		"context": object{"__typename": "DiscountBuyerSelectionAll"}, "tags": []string{}, "asyncUsageCount": 0,
		"codes": paged([]string{d.Code}, field("code")), "customerBuys": object{"items": items},
	}
	if d.Public {
		o["tags"] = []string{"public"}
	}
	if d.MinQuantity > 0 {
		o["minimumRequirement"] = object{"__typename": "DiscountMinimumQuantity", "greaterThanOrEqualToQuantity": strconv.Itoa(d.MinQuantity)}
	} else if d.MinSubtotal.Amount > 0 {
		o["minimumRequirement"] = object{"__typename": "DiscountMinimumSubtotal", "greaterThanOrEqualToSubtotal": money(d.MinSubtotal)}
	}

	method, kind, gets := "DiscountCode", "Basic", object{"items": items}
	if d.Code == "" {
		method = "DiscountAutomatic"
	}
	switch {
	case slices.Contains(e.rules.AppDiscounts, d.Title):
		kind = "App"
	case d.FreeShipping:
		kind = "FreeShipping"
	case d.Percent > 0:
		gets["value"] = object{"__typename": "DiscountPercentage", "percentage": d.Percent / 100}
	case d.Amount.Amount > 0:
		gets["value"] = object{"__typename": "DiscountAmount", "amount": money(d.Amount), "appliesOnEachItem": false}
	default:
		kind = "Bxgy"
	}
	o["__typename"], o["customerGets"] = method+kind, gets
	return object{"id": cmp.Or(d.ID, catalog.StableID(method+"Node", d.Title, d.Code)), "discount": o, "codeDiscount": o}
}
