package support

import (
	"context"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const afterSaleDescription = "Start a return, refund, cancellation or change of an order, or report a problem with one. " +
	"The first call gives a question for the customer. Call again with their answer to get the outcome. " +
	"It sends nothing and changes no order: pass each reply on with send_message."

type afterSaleArgs struct {
	IssueType    conversation.Issue `json:"issueType" jsonschema:"enum=returnRefund,enum=cancelOrder,enum=issueOrder,enum=editOrder" jsonschema_description:"What the customer wants. issueOrder is for a damaged, wrong or missing order."`
	CustomerData struct {
		OrderNumber  string `json:"orderNumber,omitempty" jsonschema:"maxLength=200"`
		IssueDetails string `json:"issueDetails,omitempty" jsonschema:"maxLength=10000"`
		Email        string `json:"email,omitempty" jsonschema:"maxLength=500"`
	} `json:"customerData,omitzero" jsonschema_description:"What the customer has told you so far, so that they are not asked again."`
	IsConfirmed        bool `json:"isConfirmed,omitempty" jsonschema_description:"True once the customer has clearly agreed."`
	IsDeclined         bool `json:"isDeclined,omitempty" jsonschema_description:"True once the customer has clearly refused."`
	IsSubstantiveQuery bool `json:"isSubstantiveQuery,omitempty" jsonschema:"default=true" jsonschema_description:"False for a mere greeting or thanks."`
}

const handoverDescription = "Hand the conversation over to a person. The first call, with isConfirmed false, gives a question for the customer. " +
	"Call again with their answer to learn whether someone is there now. It sends nothing: pass each reply on with send_message."

type handoverArgs struct {
	TriggerType        string `json:"triggerType" jsonschema:"enum=customer_request,enum=ai_cannot_answer,enum=repeated_question,enum=negative_sentiment,enum=intent_rule" jsonschema_description:"Why a person was first needed. Keep it the same on the second call."`
	CustomerRequest    string `json:"customerRequest,omitempty" jsonschema:"maxLength=10000" jsonschema_description:"How the customer asked for a person, in their words."`
	MatchedIntentRule  string `json:"matchedIntentRule,omitempty" jsonschema:"maxLength=500" jsonschema_description:"For intent_rule, the rule's name."`
	IsConfirmed        bool   `json:"isConfirmed,omitempty" jsonschema:"default=false" jsonschema_description:"False at first. True once the customer has agreed."`
	IsDeclined         bool   `json:"isDeclined,omitempty" jsonschema:"default=false" jsonschema_description:"True if the customer was asked and said no."`
	IsSubstantiveQuery bool   `json:"isSubstantiveQuery,omitempty" jsonschema:"default=true" jsonschema_description:"False for small talk that asks for nobody."`
}

type flowResult struct {
	IssueType         conversation.Issue `json:"issueType,omitempty"`
	TriggerType       string             `json:"triggerType,omitempty"`
	CustomerRequest   string             `json:"customerRequest,omitempty"`
	MatchedIntentRule string             `json:"matchedIntentRule,omitempty"`

	Status conversation.Status `json:"status"`
	Reply  string              `json:"reply"`
	Next   string              `json:"next"`

	TransferMethod      conversation.Method  `json:"transferMethod,omitempty"`
	Contact             string               `json:"contact,omitempty"`
	FormFields          []conversation.Field `json:"formFields,omitempty"`
	WithinBusinessHours *bool                `json:"withinBusinessHours,omitempty"`
	NextOpening         time.Time            `json:"nextOpening,omitzero"`
	AvailableMemberIDs  []string             `json:"availableMemberIds,omitempty"`
}

func runAfterSale(ctx context.Context, s *storetools.Store, a afterSaleArgs) (*flowResult, error) {
	r := &flowResult{IssueType: a.IssueType}
	req := conversation.Request{Issue: a.IssueType, Details: map[string]string{
		"orderNumber": a.CustomerData.OrderNumber, "issueDetails": a.CustomerData.IssueDetails, "email": a.CustomerData.Email,
	}}
	return r, r.run(ctx, s.Conversations(), req, a.IsConfirmed, a.IsDeclined, a.IsSubstantiveQuery)
}

func runHandover(ctx context.Context, s *storetools.Store, a handoverArgs) (*flowResult, error) {
	r := &flowResult{TriggerType: a.TriggerType, CustomerRequest: a.CustomerRequest, MatchedIntentRule: a.MatchedIntentRule}
	return r, r.run(ctx, s.Conversations(), conversation.Request{}, a.IsConfirmed, a.IsDeclined, a.IsSubstantiveQuery)
}

func (r *flowResult) run(ctx context.Context, desk *conversation.Desk, req conversation.Request, confirmed, declined, substantive bool) error {
	const send = "Send the reply with send_message."
	r.Next = tool.Mention(ctx, send)
	switch {
	case confirmed && declined:
		return tool.Errorf("isConfirmed and isDeclined cannot both be true.")
	case confirmed:
		req.Answer = conversation.Yes
	case declined:
		req.Answer = conversation.No
	case !substantive:
		r.Status, r.Reply = "no_request", "I'm here if you need anything."
		return nil
	}
	reply, err := desk.Respond(ctx, req)
	if err != nil {
		return err
	}
	if r.Status, r.Reply = reply.Status, reply.Text; reply.Status == conversation.Declined {
		return nil
	}
	r.TransferMethod, r.Contact, r.FormFields = reply.Method, reply.Contact, reply.Fields
	r.WithinBusinessHours, r.NextOpening = &reply.Open, reply.Opens
	switch {
	case reply.Status == conversation.NeedsConfirmation:
		r.Next += " When the customer answers, call this again with isConfirmed or isDeclined."
	case reply.Method == conversation.ByChat, reply.Method == conversation.ByForm:
		r.Next += tool.Mention(ctx, " The team has not been told yet: record the request with add_note, and pass the conversation on with assign_member.")
		for _, m := range toolset.First(reply.Available, 20) {
			r.AvailableMemberIDs = append(r.AvailableMemberIDs, m.ID)
		}
	}
	return nil
}
