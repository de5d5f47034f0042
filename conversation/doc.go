// Package conversation holds a store's support chats: messages, notes, tags, the
// team, after-sale requests, and the settings that a support bot works under.
//
//	desk := store.Conversations()
//	c, err := desk.Start(ctx, conversation.Conversation{
//		Customer: conversation.Customer{Email: "ada@example.com"},
//	})
//	if err != nil {
//		return err
//	}
//	_, err = desk.Post(ctx, c.ID, conversation.Message{From: conversation.FromCustomer, Text: "Where is my order?"})
//
// The app works the customer's side through a [Desk], and a bot works the other
// through the tools of tool/support. Each change queues its [Event] in the same
// transaction, and Store.Run delivers it to the subscriptions of package webhook.
//
// A cancellation or a return that a bot has filed is a [FiledRequest]. The team accepts
// or declines it through a [RequestService].
package conversation
