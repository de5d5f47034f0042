package main

import (
	"cmp"
	"context"
	"regexp"
	"slices"
)

// These stand in for a model's reading of the customer.
var (
	wantsCancel = regexp.MustCompile(`(?i)\bcancel`)
	saysYes     = regexp.MustCompile(`(?i)^\s*(yes|ok|sure)\b`)
	saysNo      = regexp.MustCompile(`(?i)^\s*(no|never mind)\b`)
	orderNumber = regexp.MustCompile(`\b\d{4,}\b`)
	email       = regexp.MustCompile(`[\w.+-]+@[\w.-]+\w`)
)

// canceling tags a conversation in which a cancellation is being arranged. The bot
// keeps no memory of its own.
const canceling = "canceling"

// cancel takes a cancellation one step further, and returns the reply. It returns ""
// if the customer's latest text is about something else.
func (b *bot) cancel(ctx context.Context, text string) (string, error) {
	var chat struct {
		Tags     []string
		Messages []struct{ From, Text string }
	}
	if err := b.call(ctx, "get_conversation", args{}, &chat); err != nil {
		return "", err
	}
	if !slices.Contains(chat.Tags, canceling) && !wantsCancel.MatchString(text) {
		return "", nil
	}
	var number, address string
	var agreed bool
	for _, m := range chat.Messages {
		if m.From == "customer" {
			number = cmp.Or(orderNumber.FindString(email.ReplaceAllString(m.Text, "")), number)
			address = cmp.Or(email.FindString(m.Text), address)
			agreed = saysYes.MatchString(m.Text) || agreed && !wantsCancel.MatchString(m.Text) && !saysNo.MatchString(m.Text)
		}
	}
	var step struct{ Status, Reply string }
	err := b.call(ctx, "customer_support", args{
		"issueType": "cancelOrder", "isConfirmed": agreed, "isDeclined": saysNo.MatchString(text),
		"customerData": args{"orderNumber": number, "email": address},
	}, &step)
	if err != nil {
		return "", err
	}

	// update_tags replaces the whole list, so the team's own tags are sent back with it.
	tags := slices.DeleteFunc(chat.Tags, func(tag string) bool { return tag == canceling })
	if tags = append(tags, "cancellation"); step.Status == "needs_confirmation" || step.Status == "order_not_checked" {
		tags = append(tags, canceling)
	}
	return step.Reply, b.call(ctx, "update_tags", args{"tags": tags}, nil)
}
