package catalog

import "strings"

// A SellingPlan is a way to buy a variant other than once and outright, such as
// a monthly subscription. Only a platform that holds its own carts can sell one.
type SellingPlan struct {
	ID    string
	Name  string // such as "Every month, 10% off"
	Price Money  // of one unit under the plan
}

const planSeparator = "?selling_plan="

// PlanVariantID returns the id that stands for a variant on a selling plan. A cart
// takes it wherever it takes a variant's id, so no tool needs an argument for plans.
func PlanVariantID(variantID, planID string) string {
	return variantID + planSeparator + ShortID(planID)
}

// SplitPlanVariantID undoes [PlanVariantID]. The plan is empty for any other id.
func SplitPlanVariantID(id string) (variantID, planID string) {
	variantID, planID, _ = strings.Cut(id, planSeparator)
	return variantID, planID
}

// Plan returns the variant's selling plan with this id, long or short, or nil.
func (v *Variant) Plan(id string) *SellingPlan {
	for i := range v.Plans {
		if ShortID(v.Plans[i].ID) == ShortID(id) {
			return &v.Plans[i]
		}
	}
	return nil
}
