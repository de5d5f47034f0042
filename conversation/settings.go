package conversation

import (
	"context"
	"maps"
	"slices"

	"github.com/storetools/storetools/cart/record"
)

// Settings say what a shop's bot may do, and how it answers. The zero Settings
// are those of a new shop.
type Settings struct {
	Plan     Plan               `json:"plan,omitempty"`
	Plans    map[Plan][]Feature `json:"plans,omitempty"`    // the app's own plans, with all that each includes
	Switches map[Feature]bool   `json:"switches,omitempty"` // a feature left out has its default

	TimeZone string  `json:"timeZone,omitempty"` // an IANA name; empty means Shop.TimeZone, or else UTC
	Hours    []Hours `json:"hours,omitempty"`    // when the team works; none means always

	AfterSale map[Issue]Flow `json:"afterSale,omitempty"`
	Handover  Flow           `json:"handover,omitzero"`
}

// Plan names what a shop pays for. It is a key of [Settings.Plans], one of the three
// below, or empty. The empty Plan, for an app that sells none, includes every feature.
type Plan string

// The plans of Chatty's reference, from the lowest. [Settings.Plans] can redefine them.
const (
	Free  Plan = "free"
	Basic Plan = "basic"
	Pro   Plan = "pro"
)

// Feature is a group of support tools that one switch turns on.
type Feature string

// The features, with their defaults and the plans that they need.
const (
	Products      Feature = "products"      // off; product search, product FAQs and carts
	Collections   Feature = "collections"   // off
	Discounts     Feature = "discounts"     // off
	SizeGuide     Feature = "sizeGuide"     // off; Pro
	OrderTracking Feature = "orderTracking" // on; Basic
	AfterSale     Feature = "afterSale"     // on
	Handover      Feature = "handover"      // on
)

var (
	plans    = []Plan{Free, Basic, Pro, ""}
	features = map[Feature]struct {
		on   bool
		plan Plan
	}{
		Products:      {false, Free},
		Collections:   {false, Free},
		Discounts:     {false, Free},
		SizeGuide:     {false, Pro},
		OrderTracking: {true, Basic},
		AfterSale:     {true, Free},
		Handover:      {true, Free},
	}
)

// On reports whether a feature is switched on and included in the plan.
func (s *Settings) On(f Feature) bool {
	on, set := s.Switches[f]
	if !set {
		on = features[f].on
	}
	if included, own := s.Plans[s.Plan]; own {
		return on && slices.Contains(included, f)
	}
	return on && slices.Index(plans, s.Plan) >= slices.Index(plans, features[f].plan)
}

// Enable switches features on.
func (s *Settings) Enable(features ...Feature) { s.set(features, true) }

// Disable switches features off.
func (s *Settings) Disable(features ...Feature) { s.set(features, false) }

func (s *Settings) set(features []Feature, on bool) {
	if s.Switches == nil {
		s.Switches = map[Feature]bool{}
	}
	for _, f := range features {
		s.Switches[f] = on
	}
}

func (d *Desk) settingsKey() string { return record.Key("support-settings", d.shopID) }

// Settings returns the shop's settings as they are now.
func (d *Desk) Settings(ctx context.Context) (*Settings, error) {
	s, _, err := record.Load[Settings](ctx, d.db, d.settingsKey())
	if err != nil {
		return nil, err
	}
	return &s, nil
}

// UpdateSettings runs fn on the shop's settings, perhaps more than once, and
// stores the result if it is valid. It takes effect with the next request. The maps
// AfterSale and Plans are never nil when fn is called.
func (d *Desk) UpdateSettings(ctx context.Context, fn func(*Settings)) error {
	return d.db.Update(ctx, func(tx record.Tx) error {
		return record.Change(ctx, tx, d.settingsKey(), 0, func(s *Settings) error {
			if s.AfterSale == nil {
				s.AfterSale = map[Issue]Flow{}
			}
			if s.Plans == nil {
				s.Plans = map[Plan][]Feature{}
			}
			fn(s)
			return s.check()
		})
	})
}

func (s *Settings) check() error {
	if _, own := s.Plans[s.Plan]; !own && !slices.Contains(plans, s.Plan) {
		return invalid("There is no plan %q. List its features in Plans.", s.Plan)
	}
	named := slices.Collect(maps.Keys(s.Switches))
	for _, included := range s.Plans {
		named = append(named, included...)
	}
	for _, f := range named {
		if _, ok := features[f]; !ok {
			return invalid("There is no feature %q.", f)
		}
	}
	for issue, flow := range s.AfterSale {
		if err := issue.check(); err != nil {
			return err
		}
		if err := flow.check(); err != nil {
			return err
		}
	}
	if _, _, err := s.openAt(now()); err != nil {
		return err
	}
	if s.Handover.Method == ByRequest {
		return invalid("A handover is about no order, so it cannot file a request.")
	}
	return s.Handover.check()
}
