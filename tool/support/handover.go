package support

import (
	"context"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/conversation"
)

const handoverDescription = "Hand the conversation over to a person. The first call, with isConfirmed false, gives a question for the customer. " +
	"Call again with their answer to learn whether someone is there now. It sends nothing. Pass each reply on with send_message."

type handoverArgs struct {
	TriggerType        string `json:"triggerType" jsonschema:"enum=customer_request,enum=ai_cannot_answer,enum=repeated_question,enum=negative_sentiment,enum=intent_rule" jsonschema_description:"Why a person was first needed. Keep it the same on the second call."`
	CustomerRequest    string `json:"customerRequest,omitempty" jsonschema:"maxLength=10000" jsonschema_description:"How the customer asked for a person, in their words."`
	MatchedIntentRule  string `json:"matchedIntentRule,omitempty" jsonschema:"maxLength=500" jsonschema_description:"For intent_rule, the rule's name."`
	IsConfirmed        bool   `json:"isConfirmed,omitempty" jsonschema:"default=false" jsonschema_description:"False at first. True once the customer has agreed."`
	IsDeclined         bool   `json:"isDeclined,omitempty" jsonschema:"default=false" jsonschema_description:"True if the customer was asked and said no."`
	IsSubstantiveQuery bool   `json:"isSubstantiveQuery,omitempty" jsonschema:"default=true" jsonschema_description:"False for small talk that asks for nobody."`
}

type handoverResult struct {
	TriggerType       string `json:"triggerType"`
	CustomerRequest   string `json:"customerRequest,omitempty"`
	MatchedIntentRule string `json:"matchedIntentRule,omitempty"`
	step
}

func runHandover(ctx context.Context, s *storetools.Store, a handoverArgs) (*handoverResult, error) {
	next, err := respond(ctx, s, conversation.Request{}, a.IsConfirmed, a.IsDeclined, a.IsSubstantiveQuery)
	return &handoverResult{a.TriggerType, a.CustomerRequest, a.MatchedIntentRule, next}, err
}
