package support

import (
	"context"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/conversation/webhook"
)

const webhookDescription = "Have the store's conversation events sent to a URL. Keep the secret that this returns: " +
	"it signs each delivery as Standard Webhooks specifies, and is not shown again."

type webhookArgs struct {
	URL    string              `json:"url" jsonschema_description:"A public HTTPS address that takes POST requests."`
	Events []webhook.EventType `json:"events" jsonschema:"minItems=1,enum=message.created,enum=message.updated,enum=message.removed,enum=conversation.created,enum=conversation.state_changed,enum=conversation.assigned,enum=conversation.tags_updated,enum=conversation.removed,enum=customer.created" jsonschema_description:"The events to send."`
}

type webhookResult struct {
	SubscriptionID string              `json:"subscriptionId"`
	URL            string              `json:"url"`
	Events         []webhook.EventType `json:"events"`
	Secret         string              `json:"secret"`
	Active         bool                `json:"active"`
}

func (opts Options) registerWebhook(ctx context.Context, s *storetools.Store, a webhookArgs) (*webhookResult, error) {
	sub, err := s.Conversations().Webhooks().Add(ctx, strings.TrimSpace(a.URL), a.Events, &webhook.Options{AllowLoopback: opts.AllowLoopback})
	if err != nil {
		return nil, err
	}
	return &webhookResult{sub.ID, sub.URL, sub.Events, sub.Secret, sub.Active}, nil
}
