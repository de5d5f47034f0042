package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/storetools/storetools/conversation"
)

// A bot answers customers from the store's knowledge, and arranges cancellations. It
// knows the store only through MCP and webhooks, so it could run anywhere.
type bot struct {
	store    *mcp.ClientSession
	verifier *standardwebhooks.Webhook
	answered sync.Map // by webhook-id; a bot that runs for long keeps these in its database
}

// convoKey is the context key for the id of the conversation that a call is about.
type convoKey struct{}

// withKey sends the store's API key with each request, and names its conversation.
type withKey string

func (key withKey) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	if id, ok := r.Context().Value(convoKey{}).(string); ok {
		r.Header.Set("X-Chatty-Convo-Id", id)
	}
	return http.DefaultTransport.RoundTrip(r)
}

// newBot connects to a store, and has its messages sent to hookURL.
func newBot(ctx context.Context, mcpURL, key, hookURL string) (*bot, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "supportbot", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: mcpURL, HTTPClient: &http.Client{Transport: withKey(key)}}, nil)
	if err != nil {
		return nil, err
	}
	b := &bot{store: session}
	var sub struct{ Secret string }
	if err := b.call(ctx, "register_webhook", args{"url": hookURL, "events": []string{"message.created"}}, &sub); err != nil {
		return nil, err
	}
	b.verifier, err = standardwebhooks.NewWebhook(sub.Secret)
	return b, err
}

func (b *bot) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var event conversation.Event
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
	if err != nil || b.verifier.Verify(body, r.Header) != nil || json.Unmarshal(body, &event) != nil {
		http.Error(w, "not a signed event", http.StatusUnauthorized)
		return
	}
	// The bot's own replies are messages too, and an event may come twice.
	m, id := event.Data.Message, r.Header.Get("Webhook-Id")
	if _, done := b.answered.Load(id); done || m == nil || m.From != conversation.FromCustomer {
		return
	}
	if err := b.reply(r.Context(), event.Data.ConversationID, m.Text); err != nil {
		log.Print(err)
		http.Error(w, "try again", http.StatusInternalServerError)
		return
	}
	b.answered.Store(id, true)
}

func (b *bot) reply(ctx context.Context, convoID, text string) error {
	ctx = context.WithValue(ctx, convoKey{}, convoID)
	reply, err := b.cancel(ctx, text)
	if err == nil && reply == "" {
		reply, err = b.answer(ctx, text)
	}
	if err != nil {
		return err
	}
	return b.call(ctx, "send_message", args{"convoId": convoID, "text": reply}, nil)
}

// answer returns the best passage as it is. This is where a model would word it.
func (b *bot) answer(ctx context.Context, question string) (string, error) {
	var found struct {
		FAQs  []struct{ Answer string }
		Pages []struct{ Content, URL string }
	}
	if err := b.call(ctx, "faq_retrieval", args{"query": question}, &found); err != nil {
		return "", err
	}
	switch {
	case len(found.FAQs) > 0:
		return found.FAQs[0].Answer, nil
	case len(found.Pages) > 0:
		return found.Pages[0].Content + "\n" + found.Pages[0].URL, nil
	}
	return "I don't know that one, so I have left a note for our team.", b.call(ctx, "add_note", args{"text": "The bot could not answer: " + question}, nil)
}

type args = map[string]any

// call runs a tool and decodes its JSON into result. Prose, such as "No results
// found.", leaves result as it is.
func (b *bot) call(ctx context.Context, name string, arguments args, result any) error {
	r, err := b.store.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return err
	}
	text := []byte(r.Content[0].(*mcp.TextContent).Text)
	if r.IsError {
		return fmt.Errorf("%s: %s", name, text)
	}
	if result == nil || !json.Valid(text) {
		return nil
	}
	return json.Unmarshal(text, result)
}
