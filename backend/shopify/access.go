package shopify

import (
	"encoding/json"
	"log/slog"
	"maps"
	"regexp"
	"sync"
	"time"
)

// An extra is an optional part of an operation. In the .graphql files, each of its
// lines ends in a comment that names it.
type extra string

const (
	extraTags          extra = "tags"
	extraStock         extra = "stock"
	extraPlans         extra = "plans"
	extraPlanRequired  extra = "planRequired"
	extraCostly        extra = "costly" // would exceed the cost limit of a request without a token
	extraFields        extra = "fields"
	extraVariantFields extra = "variantFields"
	extraSizeGuide     extra = "sizeGuide"
	extraFAQs          extra = "faqs"
	extraStatusPage    extra = "statusPage"
)

// A permission is what a field needs, if a store can do without that field.
type permission struct {
	extra extra  // what is no longer asked for once it is denied, if anything
	needs string // for the log
}

const customerData = "approval for protected customer data"

// The permissions of each API, by the field's name in a response.
var (
	storefrontPermissions = map[string]permission{
		"tags":                   {extraTags, "the scope unauthenticated_read_product_tags"},
		"quantityAvailable":      {extraStock, "the scope unauthenticated_read_product_inventory"},
		"currentlyNotInStock":    {extraStock, "the scope unauthenticated_read_product_inventory"},
		"sellingPlanAllocations": {extraPlans, "the scope unauthenticated_read_selling_plans"},
		"requiresSellingPlan":    {extraPlanRequired, "the scope unauthenticated_read_selling_plans"},
		"reference":              {needs: "the scopes unauthenticated_read_metaobjects and unauthenticated_read_content"},
		"references":             {needs: "the scopes unauthenticated_read_metaobjects and unauthenticated_read_content"},
		"email":                  {needs: customerData},
		"phone":                  {needs: customerData},
	}
	adminPermissions = map[string]permission{
		"statusPageUrl": {extraStatusPage, customerData},
		"email":         {needs: customerData}, "phone": {needs: customerData},
		"firstName": {needs: customerData}, "lastName": {needs: customerData},
		"billingAddress": {needs: customerData}, "shippingAddress": {needs: customerData},
		"address1": {needs: customerData}, "address2": {needs: customerData},
		"city": {needs: customerData}, "zip": {needs: customerData},
		"provinceCode": {needs: customerData}, "countryCodeV2": {needs: customerData},
		"product": {needs: "the scope read_products"}, "variant": {needs: "the scope read_products"},
	}
)

// deniedFor is how long a denied field is left out. It is then asked for again, so
// that a scope which the merchant adds takes effect without a restart.
const deniedFor = time.Hour

// An access keeps an API's operations in step with what Shopify lets it read.
type access struct {
	source      string
	wanted      map[extra]string
	permissions map[string]permission
	log         func() *slog.Logger

	mu        sync.Mutex
	denied    map[string]bool // by field
	since     time.Time       // of the first denial
	documents map[string]string
}

// document returns an operation, with the extras that have not been denied.
func (a *access) document(operation string) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.denied != nil && time.Since(a.since) > deniedFor {
		a.denied, a.documents = nil, nil
	}
	if a.documents == nil {
		extras := maps.Clone(a.wanted)
		for field := range a.denied {
			delete(extras, a.permissions[field].extra)
		}
		a.documents = operations(a.source, extras)
	}
	return a.documents[operation]
}

// deny notes that Shopify denied a field, and reports whether a store can do without it.
func (a *access) deny(field string) bool {
	p, ok := a.permissions[field]
	if !ok {
		return false
	}
	a.mu.Lock()
	known := a.denied[field]
	if a.denied == nil {
		a.denied, a.since = map[string]bool{}, time.Now()
	}
	if !known {
		a.denied[field], a.documents = true, nil
	}
	a.mu.Unlock()
	if !known {
		a.log().Warn("shopify: a field is denied, and is left out", "field", field, "needs", p.needs)
	}
	return true
}

func (a *access) denies(field string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.denied[field]
}

var deniedPattern = regexp.MustCompile(`(?i)^(?:access denied|this app is not approved)(?: (?:for|to use the) (\w+) field)?`)

// deniedField reports whether p is a denial, and names its field if p does.
func (p problem) deniedField() (field string, denied bool) {
	m := deniedPattern.FindStringSubmatch(p.Message)
	switch {
	case m == nil && p.Extensions.Code != "ACCESS_DENIED":
		return "", false
	case len(p.Path) > 0:
		field, _ = p.Path[len(p.Path)-1].(string)
	case m != nil:
		field = m[1]
	}
	return field, true
}

// onlyLacks reports whether data is complete but for the fields that the problems
// name. If a failed field may not be null, GraphQL also drops its parent.
func onlyLacks(data json.RawMessage, list []problem) bool {
	var root any
	if json.Unmarshal(data, &root) != nil {
		return false
	}
	for _, p := range list {
		if len(p.Path) == 0 {
			return false
		}
		at := root
		for _, step := range p.Path[:len(p.Path)-1] {
			object, _ := at.(map[string]any)
			items, _ := at.([]any)
			if i, ok := step.(float64); ok && 0 <= i && int(i) < len(items) {
				at = items[int(i)]
			} else {
				name, _ := step.(string)
				at = object[name]
			}
		}
		if at == nil {
			return false
		}
	}
	return true
}
