// Command supportbot is a bot that gets a signed webhook for each customer
// message, looks up an answer over MCP, and replies. The bot is in bot.go. This
// file is a store for it to work for, and you are the customer:
//
//	$ go run ./examples/supportbot
//	Can I send this back?
package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/apikey"
	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/transport"
)

var data = memory.Data{
	Shop: catalog.Shop{Name: "Acme", URL: "https://acme.example"},
	Documents: []catalog.Document{
		{Kind: catalog.KindPolicy, Handle: "refund-policy", Title: "Refund policy", Text: "You can return anything unused within 30 days."},
		{Kind: catalog.KindFAQ, Title: "Do you ship to Canada?", Text: "Yes. It takes about a week."},
	},
}

func main() {
	fmt.Println("Ask about returns or shipping. Ctrl-D ends the chat.")
	if err := run(context.Background(), os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, in io.Reader, out io.Writer) error {
	store, err := memory.New(data)
	if err != nil {
		return err
	}
	keys := apikey.NewBook(store.Records)
	key, _, err := keys.Create(ctx, store.Shop.ID, "supportbot")
	if err != nil {
		return err
	}
	// The bot is on this machine, which a store in production must not allow.
	gate := support.NewGate(keys, support.Stores(store))
	tools, err := tool.NewRegistry(support.Tools(gate, &support.Options{AllowLoopback: true})...)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{Identify: gate.Identify}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	defer server.Close()
	go func() { _ = server.Serve(listener) }()

	url := "http://" + listener.Addr().String()
	b, err := newBot(ctx, url+"/mcp", key, url+"/hook")
	if err != nil {
		return err
	}
	defer b.store.Close()
	mux.Handle("POST /hook", b)

	var delivering sync.WaitGroup
	defer delivering.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	delivering.Go(func() { webhook.Deliver(ctx, store.Records, &webhook.Options{AllowLoopback: true}) })
	return chat(ctx, store.Conversations(), in, out)
}

// chat posts each line as a customer's message, and prints the reply.
func chat(ctx context.Context, desk *conversation.Desk, in io.Reader, out io.Writer) error {
	c, err := desk.Start(ctx, conversation.Conversation{Test: true})
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		last, err := desk.Post(ctx, c.ID, conversation.Message{From: conversation.FromCustomer, Text: lines.Text()})
		if err != nil {
			return err
		}
		for last.From != conversation.FromBot {
			time.Sleep(20 * time.Millisecond)
			messages, err := desk.Messages(ctx, c.ID)
			if err != nil {
				return err
			}
			last = &messages[len(messages)-1]
		}
		fmt.Fprintln(out, "bot:", last.Text)
	}
	return lines.Err()
}
