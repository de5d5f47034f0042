package conversation_test

import (
	"context"
	"fmt"
	"log"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/conversation"
)

func ExampleDesk() {
	ctx := context.Background()
	desk := conversation.NewDesk(memory.NewRecords(), "acme") // or a Store's Conversations

	c, err := desk.Start(ctx, conversation.Conversation{ID: "1001"},
		conversation.Message{From: conversation.FromCustomer, Text: "Do you ship to Canada?"})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := desk.Post(ctx, c.ID, conversation.Message{From: conversation.FromBot, Text: "We do."}); err != nil {
		log.Fatal(err)
	}
	messages, err := desk.Messages(ctx, c.ID)
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range messages {
		fmt.Printf("%s: %s\n", m.From, m.Text)
	}
	// Output:
	// customer: Do you ship to Canada?
	// bot: We do.
}

func ExampleDesk_UpdateSettings() {
	ctx := context.Background()
	desk := conversation.NewDesk(memory.NewRecords(), "acme")

	err := desk.UpdateSettings(ctx, func(s *conversation.Settings) {
		s.Enable(conversation.Products, conversation.Discounts)
		s.Plans["starter"] = []conversation.Feature{conversation.Products, conversation.Handover}
		s.Plan = "starter" // leave it empty if you sell no plans
	})
	if err != nil {
		log.Fatal(err)
	}
	s, err := desk.Settings(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.On(conversation.Products), s.On(conversation.Discounts))
	// Output: true false
}

func ExampleFlow() {
	desk := conversation.NewDesk(memory.NewRecords(), "acme")
	err := desk.UpdateSettings(context.Background(), func(s *conversation.Settings) {
		s.TimeZone = "Europe/Paris"
		s.Hours = []conversation.Hours{{From: "09:00", To: "18:00"}}
		s.AfterSale[conversation.ReturnRefund] = conversation.Flow{
			Method:  conversation.ByLink,
			Contact: "https://acme.example/returns",
			Prompt:  "Shall I start a return for you?",
		}
	})
	fmt.Println(err)
	// Output: <nil>
}

func ExampleDesk_List() {
	ctx := context.Background()
	desk := conversation.NewDesk(memory.NewRecords(), "acme")
	for _, id := range []string{"1001", "1002", "1003"} {
		if _, err := desk.Start(ctx, conversation.Conversation{ID: id}); err != nil {
			log.Fatal(err)
		}
	}

	q := conversation.Query{Sort: conversation.Oldest, Limit: 2}
	for {
		page, err := desk.List(ctx, q)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(len(page.Conversations), "from", page.Conversations[0].ID)
		if q.After = page.After; q.After == "" {
			break
		}
	}
	// Output:
	// 2 from 1001
	// 1 from 1003
}

func ExampleDesk_Respond() {
	ctx := context.Background()
	desk := conversation.NewDesk(memory.NewRecords(), "acme")

	err := desk.UpdateSettings(ctx, func(s *conversation.Settings) {
		s.AfterSale[conversation.ReturnRefund] = conversation.Flow{Method: conversation.ByEmail, Contact: "returns@acme.example"}
	})
	if err != nil {
		log.Fatal(err)
	}
	reply, err := desk.Respond(ctx, conversation.Request{Issue: conversation.ReturnRefund, Answer: conversation.Yes})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Text)
	// Output: Please write to returns@acme.example and our team will take it from there.
}
