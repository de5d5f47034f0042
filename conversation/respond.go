package conversation

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// A Request is a customer's wish to reach the team.
type Request struct {
	Issue   Issue             // empty to hand the conversation over, whatever it is about
	Answer  Answer            // to the flow's prompt
	Details map[string]string // by [Field.Name]

	// Time is when the customer asks, and zero means now. Business hours are read in
	// its location unless [Settings.TimeZone] is set.
	Time time.Time

	// CanFile says that the caller files the request once it is confirmed. Without
	// it, a flow with the method [ByRequest] goes by chat.
	CanFile bool
}

// Answer is what a customer said to a flow's prompt.
type Answer int

// The answers.
const (
	NotAsked Answer = iota
	Yes
	No
)

// A Reply is the next step of a [Flow].
type Reply struct {
	Status  Status
	Text    string // for the customer
	Method  Method
	Contact string
	Fields  []Field

	Open      bool      // it is within business hours
	Opens     time.Time // if not, when they next begin, in the shop's time zone
	Available []Member  // who could take over now
}

// Status is where a [Flow] stands.
type Status string

// The statuses.
const (
	NeedsConfirmation Status = "needs_confirmation"
	Declined          Status = "declined"
	Confirmed         Status = "confirmed"
	NobodyAvailable   Status = "no_agent_available"     // confirmed, but the whole team is away
	OutsideHours      Status = "outside_business_hours" // confirmed, but the shop is closed
)

var issueNames = map[Issue]string{
	ReturnRefund: "your return or refund",
	CancelOrder:  "your cancellation request",
	OrderProblem: "the problem with your order",
	EditOrder:    "the change to your order",
}

var orderFields = []Field{
	{Name: "orderNumber", Label: "order number", Required: true},
	{Name: "email", Label: "e-mail address", Required: true},
	{Name: "issueDetails", Label: "details of the request"},
}

// Respond returns what to tell a customer who wants the team. It changes nothing,
// sends nothing and looks at no order. [Issue.Check] says what an order allows.
func (d *Desk) Respond(ctx context.Context, req Request) (*Reply, error) {
	s, err := d.Settings(ctx)
	if err != nil {
		return nil, err
	}
	flow, prompt := s.Handover, "Would you like me to put you in touch with someone on our team?"
	if req.Issue != "" {
		if err := req.Issue.check(); err != nil {
			return nil, err
		}
		flow, prompt = s.AfterSale[req.Issue], "Would you like our team to help with "+issueNames[req.Issue]+"?"
		if len(flow.Fields) == 0 {
			flow.Fields = slices.Clone(orderFields)
		}
	}
	if flow.Method == ByRequest && !req.CanFile {
		flow.Method, flow.Confirmed = ByChat, ""
	}
	r := &Reply{Method: cmp.Or(flow.Method, ByChat), Contact: flow.Contact, Fields: flow.Fields}
	for i := range r.Fields {
		r.Fields[i].Value = strings.TrimSpace(req.Details[r.Fields[i].Name])
	}
	if r.Open, r.Opens, err = s.openAt(cmp.Or(req.Time, now())); err != nil {
		return nil, err
	}
	if r.Open {
		if r.Available, err = d.Members(ctx); err != nil {
			return nil, err
		}
		r.Available = slices.DeleteFunc(r.Available, func(m Member) bool { return m.Inactive || m.Away })
	}

	switch req.Answer {
	case Yes:
		r.conclude(&flow)
	case No:
		r.Status, r.Text = Declined, cmp.Or(flow.Declined, "No problem. Is there anything else I can help with?")
	default:
		r.Status, r.Text = NeedsConfirmation, cmp.Or(flow.Prompt, prompt)
	}
	return r, nil
}

// conclude gives the outcome of a flow that the customer agreed to.
func (r *Reply) conclude(flow *Flow) {
	var missing []string
	for _, f := range r.Fields {
		if f.Required && f.Value == "" {
			missing = append(missing, cmp.Or(f.Label, f.Name))
		}
	}
	var ask, back string
	if len(missing) > 0 {
		ask = " Please send these details: " + strings.Join(missing, ", ") + "."
	}
	if !r.Open {
		back = " We are closed now, and back on " + r.Opens.Format("Monday at 15:04 MST") + "."
	}

	r.Status = Confirmed
	switch {
	case r.Method == ByEmail:
		r.Text = cmp.Or(flow.Confirmed, "Please write to "+r.Contact+" and our team will take it from there."+back)
	case r.Method == ByLink:
		r.Text = cmp.Or(flow.Confirmed, "You can reach our team about this here: "+r.Contact)
	case r.Method == ByForm:
		r.Text = cmp.Or(flow.Confirmed, "Our team will look into this and get back to you."+back+ask)
	case r.Method == ByRequest:
		r.Text = cmp.Or(flow.Confirmed, "I have passed your request to our team, who will review it."+back)
	case !r.Open:
		r.Status, r.Text = OutsideHours, cmp.Or(flow.Closed, "Our team will answer you here."+back+ask)
	case len(r.Available) == 0:
		r.Status, r.Text = NobodyAvailable, cmp.Or(flow.Busy, "Nobody on our team is free right now. They will answer you here as soon as they can."+ask)
	default:
		r.Text = cmp.Or(flow.Confirmed, "Someone from our team will join this chat shortly."+ask)
	}
}
