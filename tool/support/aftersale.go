package support

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/tool"
)

const afterSaleDescription = "Start a return, refund, cancellation or change of an order, or report a problem with one. " +
	"The first call gives a question for the customer. Call again with their answer to get the outcome. " +
	"With the order number and its e-mail address, the result says what the order's state allows. " +
	"It changes no order, but some stores have it file the request for their team. It sends nothing: pass each reply on with send_message."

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

type afterSaleResult struct {
	IssueType conversation.Issue `json:"issueType"`
	step
	OrderChecked *bool        `json:"orderChecked,omitempty"`
	Order        *orderState  `json:"order,omitempty"`
	Request      *requestView `json:"request,omitempty"`
	Note         string       `json:"note,omitempty"`
}

type orderState struct {
	OrderNumber string               `json:"orderNumber"`
	Status      order.Status         `json:"status"`
	Allows      []conversation.Issue `json:"allows"`
}

type requestView struct {
	RequestID   string                    `json:"requestId"`
	IssueType   conversation.Issue        `json:"issueType"`
	OrderNumber string                    `json:"orderNumber"`
	State       conversation.RequestState `json:"state"`
}

func showRequest(r *conversation.Request) requestView {
	return requestView{r.ID, r.Issue, r.OrderNumber, r.State}
}

var (
	issues     = []conversation.Issue{conversation.ReturnRefund, conversation.CancelOrder, conversation.OrderProblem, conversation.EditOrder}
	issueNames = map[conversation.Issue]string{
		conversation.ReturnRefund: "your return or refund",
		conversation.CancelOrder:  "your cancellation request",
		conversation.OrderProblem: "the problem with your order",
		conversation.EditOrder:    "the change to your order",
	}
	orderFields = []conversation.Field{
		{Name: "orderNumber", Label: "order number", Required: true},
		{Name: "email", Label: "e-mail address", Required: true},
		{Name: "issueDetails", Label: "details of the request"},
	}
)

func runAfterSale(ctx context.Context, s *storetools.Store, a afterSaleArgs) (*afterSaleResult, error) {
	at, err := statusOf(a.IsConfirmed, a.IsDeclined, a.IsSubstantiveQuery)
	if err != nil {
		return nil, err
	}
	settings, err := s.Conversations().Settings(ctx)
	if err != nil {
		return nil, err
	}
	flow, given := settings.AfterSale[a.IssueType], a.CustomerData
	flow.Prompt = cmp.Or(flow.Prompt, "Would you like our team to help with "+issueNames[a.IssueType]+"?")
	if len(flow.Fields) == 0 {
		flow.Fields = orderFields
	}
	if flow.Method == conversation.ByRequest && !s.Can(storetools.OrderLookup) {
		flow.Method, flow.Confirmed = conversation.ByChat, "" // no order could ever be verified
	}
	r := &afterSaleResult{IssueType: a.IssueType}
	r.step, err = newStep(ctx, s, settings, &flow, at, map[string]string{"orderNumber": given.OrderNumber, "issueDetails": given.IssueDetails, "email": given.Email})
	if err != nil || at == declined || at == noRequest {
		return r, err
	}

	files := flow.Method == conversation.ByRequest
	o, why := (*order.Order)(nil), noLookups
	if files || s.Can(storetools.OrderLookup) && settings.On(conversation.OrderTracking) {
		o, why = verifyOrder(ctx, s, order.Claim{Number: orderNumber(given.OrderNumber), Email: strings.TrimSpace(given.Email)})
	}
	if r.OrderChecked = new(o != nil); o == nil {
		r.unverified(ctx, why, at == confirmed && files)
		return r, nil
	}
	r.Order = &orderState{OrderNumber: o.Number, Status: o.Status}
	for _, issue := range issues {
		if issue.Check(o) == nil {
			r.Order.Allows = append(r.Order.Allows, issue)
		}
	}
	if at == confirmed && files {
		err = r.file(ctx, s, o, given.IssueDetails)
	} else {
		err = a.IssueType.Check(o)
	}
	if catalog.CodeOf(err) == conversation.CodeNotAllowed {
		r.step = step{Status: notAllowed, Reply: err.Error(), Next: words(tool.Mention(ctx, sendReply), "The order's state allows only the issue types in order.allows.")}
		return r, nil
	}
	return r, err
}

// An obstacle is why an order was not checked. None says whether the order exists.
type obstacle struct {
	note  string // for the bot
	reply string // for the customer, if they gave details
}

var (
	noLookups = obstacle{note: "the store's orders cannot be looked up here."}
	noDetails = obstacle{note: "that takes both orderNumber and email."}
	noMatch   = obstacle{"no order matches this number together with this e-mail address.", "I could not check your order, because that number and e-mail address do not match one. Please check them."}
	noAnswer  = obstacle{"the lookup is not available now. Try again in 15 minutes.", "I could not check your order just now."}
)

// verifyOrder returns the order that a claim proves to be the customer's, or else why
// there is none. An outage is such a reason, since it must not keep them from the team.
func verifyOrder(ctx context.Context, s *storetools.Store, c order.Claim) (*order.Order, obstacle) {
	if c.Number == "" || c.Email == "" {
		return nil, noDetails
	}
	o, verified, err := track(ctx, s, c)
	switch {
	case err == nil && verified:
		return o, obstacle{}
	case err == nil, errors.Is(err, catalog.ErrNotFound):
		return nil, noMatch
	case catalog.CodeOf(err) == "" && ctx.Err() == nil:
		s.Log().ErrorContext(ctx, "support: an order could not be checked", "error", err)
	}
	return nil, noAnswer
}

// unverified says that the order was not checked. A flow that was about to file a
// request stops there, and any other goes on to the team.
func (r *afterSaleResult) unverified(ctx context.Context, why obstacle, filing bool) {
	r.Note = "The order was not checked: " + why.note + " Promise nothing about it."
	switch {
	case filing:
		r.Status = orderNotChecked
		r.Reply = cmp.Or(why.reply, "Please send your order number and the e-mail address that you ordered with.") + " Your request has not been filed yet."
		r.Next = words(tool.Mention(ctx, sendReply), "Nothing was filed. Call this again with isConfirmed once you have the right orderNumber and email.")
	case why.reply != "" && r.Status != needsConfirmation:
		if r.Reply = why.reply + " " + r.Reply; r.Status == confirmed {
			r.Status = orderNotChecked
		}
	}
}

var requestReplies = map[conversation.RequestState]string{
	conversation.Pending:   "Our team already has this request, and will review it.",
	conversation.Refunding: "Our team has accepted this request, and the refund is under way.",
	conversation.Accepted:  "Our team has already accepted this request.",
	conversation.Declined:  "Our team has already reviewed this request, and could not accept it.",
}

func (r *afterSaleResult) file(ctx context.Context, s *storetools.Store, o *order.Order, details string) error {
	request, created, err := s.RequestService().File(ctx, o, conversation.Request{Issue: r.IssueType, ConversationID: currentConversation(ctx), Details: details})
	if err != nil {
		return err
	}
	r.Status, r.Request = requestFiled, new(showRequest(request))
	if !created {
		r.Status, r.Reply = alreadyFiled, requestReplies[request.State]
	}
	if request.State == conversation.Pending {
		r.Next = words(r.Next, "The team has the request and has not decided yet, so promise no outcome.")
	}
	if request.Details != strings.TrimSpace(details) {
		r.Note = "The request keeps the details that it was filed with." + tool.Mention(ctx, " Use add_note for anything new.")
	}
	return nil
}
