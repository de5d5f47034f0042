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
	"It sends nothing and changes no order. Pass each reply on with send_message."

const filingDescription = " If the status is filed, it has passed the request to the team."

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

func showRequest(r *conversation.FiledRequest) requestView {
	return requestView{r.ID, r.Issue, r.OrderNumber, r.State}
}

var issues = []conversation.Issue{conversation.ReturnRefund, conversation.CancelOrder, conversation.OrderProblem, conversation.EditOrder}

func (opts Options) runAfterSale(ctx context.Context, s *storetools.Store, a afterSaleArgs) (*afterSaleResult, error) {
	given, r := a.CustomerData, &afterSaleResult{IssueType: a.IssueType}
	req := conversation.Request{
		Issue: a.IssueType, CanFile: opts.FileRequests && s.Can(storetools.OrderLookup),
		Details: map[string]string{"orderNumber": given.OrderNumber, "issueDetails": given.IssueDetails, "email": given.Email},
	}
	settings, err := s.Conversations().Settings(ctx)
	if err != nil {
		return nil, err
	}
	if settings.AfterSale[a.IssueType].Method == conversation.ByRequest && !req.CanFile {
		s.Log().WarnContext(ctx, "support: a flow goes by chat, since filing needs Options.FileRequests and a store that can look orders up", "issue", a.IssueType)
	}
	r.step, err = respond(ctx, s, req, a.IsConfirmed, a.IsDeclined, a.IsSubstantiveQuery)
	if err != nil || a.IsDeclined || r.Status == noRequest {
		return r, err
	}

	files := r.TransferMethod == conversation.ByRequest
	o, why := (*order.Order)(nil), noLookups
	if files || s.Can(storetools.OrderLookup) && settings.On(conversation.OrderTracking) {
		o, why = verifyOrder(ctx, s, order.Claim{Number: orderNumber(given.OrderNumber), Email: strings.TrimSpace(given.Email)})
	}
	if r.OrderChecked = new(o != nil); o == nil {
		r.unverified(ctx, why, a.IsConfirmed && files)
		return r, nil
	}
	r.Order = &orderState{OrderNumber: o.Number, Status: o.Status}
	for _, issue := range issues {
		if issue.Check(o) == nil {
			r.Order.Allows = append(r.Order.Allows, issue)
		}
	}
	if a.IsConfirmed && files {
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

// An obstacle is why an order was not checked. It never reveals whether the order exists.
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

// verifyOrder returns the customer's order, or else why it could not be checked. An
// outage is logged and not returned, so that the customer can still reach the team.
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

// unverified says that the order was not checked. If a request was about to be filed,
// it asks for the details again. Otherwise the customer is still passed to the team.
func (r *afterSaleResult) unverified(ctx context.Context, why obstacle, filing bool) {
	r.Note = "The order was not checked: " + why.note + " Promise nothing about it."
	switch {
	case filing:
		r.Status = orderNotChecked
		r.Reply = cmp.Or(why.reply, "Please send your order number and the e-mail address that you ordered with.") + " Your request has not been filed yet."
		r.Next = words(tool.Mention(ctx, sendReply), "Nothing was filed. Call this again with isConfirmed once you have the right orderNumber and email.")
	case why.reply != "" && r.Status != conversation.NeedsConfirmation:
		if r.Reply = why.reply + " " + r.Reply; r.Status == conversation.Confirmed {
			r.Status = orderNotChecked
		}
	}
}

var requestReplies = map[conversation.RequestState]string{
	conversation.RequestPending:   "Our team already has this request, and will review it.",
	conversation.RequestRefunding: "Our team has accepted this request, and the refund is under way.",
	conversation.RequestAccepted:  "Our team has already accepted this request.",
	conversation.RequestDeclined:  "Our team has already reviewed this request, and could not accept it.",
}

func (r *afterSaleResult) file(ctx context.Context, s *storetools.Store, o *order.Order, details string) error {
	request, created, err := s.RequestService().File(ctx, o, conversation.FiledRequest{Issue: r.IssueType, ConversationID: currentConversation(ctx), Details: details})
	if err != nil {
		return err
	}
	r.Status, r.Request = requestFiled, new(showRequest(request))
	if !created {
		r.Status, r.Reply = alreadyFiled, requestReplies[request.State]
	}
	if request.State == conversation.RequestPending {
		r.Next = words(r.Next, "The team has the request and has not decided yet, so promise no outcome.")
	}
	if request.Details != strings.TrimSpace(details) {
		r.Note = "The request keeps the details that it was filed with." + tool.Mention(ctx, " Use add_note for anything new.")
	}
	return nil
}
