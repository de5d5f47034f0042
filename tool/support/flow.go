package support

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/tool"
)

// A status is where a flow stands.
type status string

const (
	noRequest         status = "no_request"
	needsConfirmation status = "needs_confirmation"
	declined          status = "declined"
	confirmed         status = "confirmed"
	nobodyAvailable   status = "no_agent_available"
	outsideHours      status = "outside_business_hours"
	orderNotChecked   status = "order_not_checked"
	notAllowed        status = "not_allowed"
	requestFiled      status = "filed"
	alreadyFiled      status = "already_filed"
)

// statusOf returns the status that the customer's answer alone gives.
func statusOf(isConfirmed, isDeclined, isSubstantive bool) (status, error) {
	switch {
	case isConfirmed && isDeclined:
		return "", tool.Errorf("isConfirmed and isDeclined cannot both be true.")
	case isConfirmed:
		return confirmed, nil
	case isDeclined:
		return declined, nil
	case !isSubstantive:
		return noRequest, nil
	}
	return needsConfirmation, nil
}

// A step is what both flows return: a reply for the customer, and how the team is reached.
type step struct {
	Status status `json:"status"`
	Reply  string `json:"reply"`
	Next   string `json:"next,omitempty"`

	TransferMethod      conversation.Method `json:"transferMethod,omitempty"`
	Contact             string              `json:"contact,omitempty"`
	FormFields          []formField         `json:"formFields,omitempty"`
	WithinBusinessHours *bool               `json:"withinBusinessHours,omitempty"`
	NextOpening         time.Time           `json:"nextOpening,omitzero"`
	AvailableMemberIDs  []string            `json:"availableMemberIds,omitempty"`
}

type formField struct {
	conversation.Field
	Value string `json:"value,omitempty"`
}

const (
	sendReply = "Send the reply with send_message."
	askAgain  = "When the customer answers, call this again with isConfirmed or isDeclined."
	tellTeam  = "The team has not been told yet: record the request with add_note, and pass the conversation on with assign_member."
)

// newStep words a flow's step for a status from [statusOf]. Given holds the values of
// the form's fields, by name.
func newStep(ctx context.Context, s *storetools.Store, settings *conversation.Settings, flow *conversation.Flow, at status, given map[string]string) (step, error) {
	r := step{Status: at, Next: tool.Mention(ctx, sendReply)}
	switch at {
	case noRequest:
		r.Reply = "I'm here if you need anything."
		return r, nil
	case declined:
		r.Reply = cmp.Or(flow.Declined, "No problem. Is there anything else I can help with?")
		return r, nil
	}
	open, opens, err := settings.OpenAt(s.Shop.Local(time.Now().UTC()))
	if err != nil {
		return r, err
	}
	r.TransferMethod, r.Contact, r.WithinBusinessHours, r.NextOpening = cmp.Or(flow.Method, conversation.ByChat), flow.Contact, &open, opens
	for _, f := range flow.Fields {
		r.FormFields = append(r.FormFields, formField{f, strings.TrimSpace(given[f.Name])})
	}
	if at == needsConfirmation {
		r.Reply, r.Next = flow.Prompt, words(r.Next, askAgain)
		return r, nil
	}
	if r.TransferMethod == conversation.ByChat || r.TransferMethod == conversation.ByForm {
		r.Next = words(r.Next, tool.Mention(ctx, tellTeam))
		if open {
			r.AvailableMemberIDs, err = availableMembers(ctx, s)
		}
	}
	r.conclude(flow, open)
	return r, err
}

func availableMembers(ctx context.Context, s *storetools.Store) (ids []string, err error) {
	team, err := s.Conversations().Members(ctx)
	for _, m := range team {
		if !m.Inactive && !m.Away && len(ids) < 20 {
			ids = append(ids, m.ID)
		}
	}
	return ids, err
}

// conclude gives the outcome of a flow that the customer agreed to.
func (r *step) conclude(flow *conversation.Flow, open bool) {
	var missing []string
	for _, f := range r.FormFields {
		if f.Required && f.Value == "" {
			missing = append(missing, cmp.Or(f.Label, f.Name))
		}
	}
	var ask, back string
	if len(missing) > 0 {
		ask = " Please send these details: " + strings.Join(missing, ", ") + "."
	}
	if !open {
		back = " We are closed now, and back on " + r.NextOpening.Format("Monday at 15:04 MST") + "."
	}

	switch method := r.TransferMethod; {
	case method == conversation.ByEmail:
		r.Reply = cmp.Or(flow.Confirmed, "Please write to "+r.Contact+" and our team will take it from there."+back)
	case method == conversation.ByLink:
		r.Reply = cmp.Or(flow.Confirmed, "You can reach our team about this here: "+r.Contact)
	case method == conversation.ByForm:
		r.Reply = cmp.Or(flow.Confirmed, "Our team will look into this and get back to you."+back+ask)
	case method == conversation.ByRequest:
		r.Reply = cmp.Or(flow.Confirmed, "I have passed your request to our team, who will review it."+back)
	case !open:
		r.Status, r.Reply = outsideHours, cmp.Or(flow.Closed, "Our team will answer you here."+back+ask)
	case len(r.AvailableMemberIDs) == 0:
		r.Status, r.Reply = nobodyAvailable, cmp.Or(flow.Busy, "Nobody on our team is free right now. They will answer you here as soon as they can."+ask)
	default:
		r.Reply = cmp.Or(flow.Confirmed, "Someone from our team will join this chat shortly."+ask)
	}
}
