package site

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/storetools/storetools/cart/approval"
	"github.com/storetools/storetools/catalog"
)

// ApprovalsPath is the folder of the pages on which a shopper approves spending.
const ApprovalsPath = "/account/approvals"

type approvalPage struct {
	*approval.Approval
	Card string
}

func (s *site) approval(v *visit) error {
	if !v.signedIn {
		return v.askToSignIn()
	}
	a, err := s.Approvals.Approval(v.Context(), v.shopper, v.PathValue("id"))
	if err != nil {
		return err
	}
	account, err := s.Accounts.Account(v.Context(), v.shopper)
	if err != nil {
		return err
	}
	page := approvalPage{Approval: a}
	for _, card := range account.Instruments {
		if card.ID == a.Terms.InstrumentID {
			page.Card = fmt.Sprintf("Your card ending in %s", card.LastDigits)
		}
	}
	return s.render(v, "approval", "Your agent asks to spend", page)
}

// decide passes on the revision that the form showed, so the shopper cannot
// approve terms that changed while they were reading.
func (s *site) decide(v *visit) error {
	if !v.signedIn {
		return v.askToSignIn()
	}
	revision, _ := strconv.Atoi(v.PostFormValue("revision"))
	_, err := s.Approvals.Decide(v.Context(), v.shopper, v.PathValue("id"), revision, v.PostFormValue("answer") == "approve")
	if err == nil {
		return v.redirect(v.URL.RequestURI())
	}
	if code := catalog.CodeOf(err); code == "" || code == catalog.CodeNotFound {
		return err
	}
	v.status = http.StatusUnprocessableEntity
	v.tell("This request changed while you were reading it, so your answer was not saved.")
	return s.approval(v)
}
