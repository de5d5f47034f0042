package main

import (
	"context"
	"fmt"
	"log"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/conversation"
)

// tellTeam is where an app would send an e-mail or open a ticket.
func tellTeam(_ context.Context, e event.Event) error {
	if e.Type != event.RequestFiled {
		return nil
	}
	var r conversation.FiledRequest
	if err := e.Decode(&r); err != nil {
		return err
	}
	log.Printf("For the team: %s of order %s. Type /accept or /decline.", r.Issue, r.OrderNumber)
	return nil
}

// review is the team's admin page. It decides every pending request, and tells each
// customer in their conversation.
func review(ctx context.Context, store *storetools.Store, accept bool) error {
	requests := store.RequestService()
	pending, err := requests.List(ctx, conversation.RequestQuery{State: conversation.RequestPending})
	if err != nil {
		return err
	}
	for _, r := range pending {
		text := "Sorry, we are already packing order " + r.OrderNumber + "."
		if accept {
			text, err = cancelAndRefund(ctx, store, r)
		} else {
			_, err = requests.Decline(ctx, r.ID, "It is being packed.")
		}
		if err != nil {
			return err
		}
		if _, err := store.Conversations().Post(ctx, r.ConversationID, conversation.Message{From: conversation.FromMember, Text: text}); err != nil {
			return err
		}
	}
	return nil
}

func cancelAndRefund(ctx context.Context, store *storetools.Store, r conversation.FiledRequest) (string, error) {
	if _, err := store.RequestService().Accept(ctx, r.ID, conversation.Decision{Reason: "The customer asked."}); err != nil {
		return "", err
	}
	o, err := store.OrderFinder().OrderByNumber(ctx, r.OrderNumber)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Order %s is %s, and %s is on its way back to you.", o.Number, o.Status, o.Totals.Money(o.AmountRefunded())), nil
}
