package support

import (
	"context"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// The statuses that the tools add to those of package conversation.
const (
	noRequest       conversation.Status = "no_request"
	orderNotChecked conversation.Status = "order_not_checked"
	notAllowed      conversation.Status = "not_allowed"
	requestFiled    conversation.Status = "filed"
	alreadyFiled    conversation.Status = "already_filed"
)

// A step is what customer_support and human_agent_transfer both return: a reply for
// the customer, and how the team is reached.
type step struct {
	Status conversation.Status `json:"status"`
	Reply  string              `json:"reply"`
	Next   string              `json:"next,omitempty"`

	TransferMethod      conversation.Method  `json:"transferMethod,omitempty"`
	Contact             string               `json:"contact,omitempty"`
	FormFields          []conversation.Field `json:"formFields,omitempty"`
	WithinBusinessHours *bool                `json:"withinBusinessHours,omitempty"`
	NextOpening         time.Time            `json:"nextOpening,omitzero"`
	AvailableMemberIDs  []string             `json:"availableMemberIds,omitempty"`
}

const (
	sendReply = "Send the reply with send_message."
	askAgain  = "When the customer answers, call this again with isConfirmed or isDeclined."
	tellTeam  = "The team has not been told yet. Record the request with add_note. Pass the conversation on with assign_member."
)

// respond returns the step that follows the customer's answer.
func respond(ctx context.Context, s *storetools.Store, req conversation.Request, confirmed, declined, substantive bool) (step, error) {
	r := step{Next: tool.Mention(ctx, sendReply)}
	switch {
	case confirmed && declined:
		return r, tool.Errorf("isConfirmed and isDeclined cannot both be true.")
	case confirmed:
		req.Answer = conversation.Yes
	case declined:
		req.Answer = conversation.No
	case !substantive:
		r.Status, r.Reply = noRequest, "I'm here if you need anything."
		return r, nil
	}
	req.Time = s.Shop.Local(time.Now().UTC())
	reply, err := s.Conversations().Respond(ctx, req)
	if err != nil {
		return r, err
	}
	if r.Status, r.Reply = reply.Status, reply.Text; declined {
		return r, nil
	}
	r.TransferMethod, r.Contact, r.FormFields = reply.Method, reply.Contact, reply.Fields
	r.WithinBusinessHours, r.NextOpening = &reply.Open, reply.Opens
	switch {
	case !confirmed:
		r.Next = words(r.Next, askAgain)
	case reply.Method == conversation.ByChat, reply.Method == conversation.ByForm:
		r.Next = words(r.Next, tool.Mention(ctx, tellTeam))
		for _, m := range toolset.First(reply.Available, 20) {
			r.AvailableMemberIDs = append(r.AvailableMemberIDs, m.ID)
		}
	}
	return r, nil
}
