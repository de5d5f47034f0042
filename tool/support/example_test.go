package support_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/apikey"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/transport"
)

func ExampleTools() {
	store, err := memory.New(memory.Data{Documents: []catalog.Document{
		{Kind: catalog.KindFAQ, Title: "Do you wrap gifts?", Text: "Yes, at no charge."},
	}})
	if err != nil {
		log.Fatal(err)
	}
	tools, err := tool.NewRegistry(support.Tools(store, nil)...)
	if err != nil {
		log.Fatal(err)
	}
	result, err := tools.Call(context.Background(), "faq_retrieval", []byte(`{"query":"gift wrap"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output: {"scenarios":[],"faqs":[{"question":"Do you wrap gifts?","answer":"Yes, at no charge."}],"pages":[],"files":[],"products":[]}
}

func ExampleGate() {
	ctx := context.Background()
	store, err := memory.New(memory.Data{Shop: catalog.Shop{ID: "acme"}})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := store.Conversations().Start(ctx, conversation.Conversation{ID: "1001"}); err != nil {
		log.Fatal(err)
	}
	keys := apikey.NewBook(store.Records)
	secret, _, err := keys.Create(ctx, "acme", "my bot")
	if err != nil {
		log.Fatal(err)
	}
	tools, err := tool.NewRegistry(support.Tools(support.NewGate(keys, support.Stores(store)), nil)...)
	if err != nil {
		log.Fatal(err)
	}

	// Over HTTP, the transport fills the caller in.
	ctx = tool.WithCaller(ctx, tool.Caller{ID: "bot", Header: http.Header{"Authorization": {"Bearer " + secret}}})
	result, err := tools.Call(ctx, "update_tags", []byte(`{"convoId":"1001","tags":["vip"]}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output: {"convoId":"1001","tags":["vip"],"saved":true}
}

func Example_server() {
	ctx := context.Background()
	store, err := memory.New(memory.Data{Shop: catalog.Shop{ID: "acme"}})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()

	keys := apikey.NewBook(store.Records)
	secret, _, err := keys.Create(ctx, store.Shop.ID, "returns bot")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("Give the bot this key:", secret)

	gate := support.NewGate(keys, support.Stores(store))
	tools, err := tool.NewRegistry(support.Tools(gate, nil)...)
	if err != nil {
		log.Fatal(err)
	}
	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{Identify: gate.Identify}))
	mux.Handle("GET /chat/conversations", gate.Conversations())
	go func() { log.Print(store.Run(ctx)) }() // delivers the webhooks

	server := &http.Server{Addr: "localhost:8080", Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}

func ExampleExtraTools() {
	store, err := memory.New(memory.Data{})
	if err != nil {
		log.Fatal(err)
	}
	gate := support.NewGate(apikey.NewBook(store.Records), support.Stores(store))
	tools, err := tool.NewRegistry(append(support.Tools(gate, nil), support.ExtraTools(gate)...)...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(tools.All()))
	// Output: 19
}
