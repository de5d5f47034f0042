// Command supportbot is a bot that gets a signed webhook for each customer
// message, works on it over MCP, and replies. The bot is in bot.go and cancel.go.
// The other files are a store for it to work for. You are the customer, and with
// /accept or /decline you are the store's team:
//
//	$ go run ./examples/supportbot
//	Can I send this back?
//	I want to cancel
//	yes
//	Order 1001, ada@example.com
//	/accept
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

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/apikey"
	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/transport"
)

func main() {
	ctx := context.Background()
	store, err := newStore(ctx)
	if err != nil {
		log.Fatal(err)
	}
	store.OnEvent = tellTeam
	fmt.Println("Ask about returns or shipping, or cancel order 1001 of ada@example.com. Ctrl-D ends the chat.")
	if err := run(ctx, store, os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, store *storetools.Store, in io.Reader, out io.Writer) error {
	keys := apikey.NewBook(store.Records)
	key, _, err := keys.Create(ctx, store.Shop.ID, "supportbot")
	if err != nil {
		return err
	}
	// The bot is on this machine, which a store in production must not allow.
	store.Webhooks = &webhook.Options{AllowLoopback: true}

	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	background.Go(func() {
		if err := store.Run(ctx); err != nil {
			log.Print(err)
		}
	})

	gate := support.NewGate(keys, support.Stores(store))
	set := support.Tools(gate, &support.Options{AllowLoopback: true, FileRequests: true})
	tools, err := tool.NewRegistry(append(set, support.ExtraTools(gate)...)...)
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

	return chat(ctx, store, in, out)
}

// chat posts each line as a customer's message, and prints what comes back.
func chat(ctx context.Context, store *storetools.Store, in io.Reader, out io.Writer) error {
	desk := store.Conversations()
	c, err := desk.Start(ctx, conversation.Conversation{Test: true})
	if err != nil {
		return err
	}
	lines, seen := bufio.NewScanner(in), 0
	for lines.Scan() {
		switch line := strings.TrimSpace(lines.Text()); line {
		case "":
		case "/accept", "/decline":
			err = review(ctx, store, line == "/accept")
		default:
			_, err = desk.Post(ctx, c.ID, conversation.Message{From: conversation.FromCustomer, Text: line})
		}
		if err != nil {
			return err
		}
		messages, err := answered(ctx, desk, c.ID)
		if err != nil {
			return err
		}
		for ; seen < len(messages); seen++ {
			if m := messages[seen]; m.From != conversation.FromCustomer {
				fmt.Fprintf(out, "%s: %s\n", m.From, m.Text)
			}
		}
	}
	return lines.Err()
}

// answered returns a conversation's messages once the last is not the customer's.
func answered(ctx context.Context, desk *conversation.Desk, id string) ([]conversation.Message, error) {
	for {
		messages, err := desk.Messages(ctx, id)
		if err != nil || len(messages) == 0 || messages[len(messages)-1].From != conversation.FromCustomer {
			return messages, err
		}
		time.Sleep(20 * time.Millisecond)
	}
}
