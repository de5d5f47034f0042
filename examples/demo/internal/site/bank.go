package site

// BankPath is the page that stands in for the buyer's bank. A real store has
// none: its gateway's challenges lead to the payment provider.
const BankPath = "/bank"

func (s *site) bank(v *visit) error {
	confirmation, err := s.Bank.Confirmation(v.Context(), v.FormValue("charge"))
	if err != nil {
		return err
	}
	return s.render(v, "bank", "Confirm your payment", confirmation)
}

// answerBank returns to the checkout, and reading that settles the payment.
func (s *site) answerBank(v *visit) error {
	returnURL, err := s.Bank.Confirm(v.Context(), v.FormValue("charge"), v.PostFormValue("answer") == "confirm")
	if err != nil {
		return err
	}
	return v.redirect(returnURL)
}
