// Package support is the 17 tools with which a bot answers a store's customers:
// reply, take notes, look up products and orders, and hand over to the team.
//
//	gate := support.NewGate(apikey.NewBook(store.Records), support.Stores(store))
//	tools, err := tool.NewRegistry(support.Tools(gate, nil)...)
//	if err != nil {
//		return err
//	}
//	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{Identify: gate.Identify}))
//	mux.Handle("GET /chat/conversations", gate.Conversations())
//	go store.Run(ctx)
//
// Their names, arguments and errors follow Chatty's MCP tool reference, and so do
// their results as far as it describes them. The rest of each result, the API key's
// headers and the webhooks' format are this package's own.
//
// Eight tools are always on. The others follow the store's
// [conversation.Settings], which are read afresh for each request. [ExtraTools] has
// two more, which read and close a conversation.
package support

import (
	"context"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// Options configures [Tools]. A nil pointer and the zero value give the defaults.
type Options struct {
	// AllowLoopback lets a bot register a webhook on this machine, for tests and
	// development. Deliveries to it also need AllowLoopback in Store.Webhooks.
	AllowLoopback bool

	// FileRequests lets customer_support file a request for each flow with the method
	// [conversation.ByRequest]. The tool is then no longer marked read-only. Without
	// it, such a flow goes by chat, and a warning is logged.
	FileRequests bool
}

// Tools returns the set. A tool is listed only for a store that has what it
// needs. opts may be nil.
//
// The source is a [Gate] unless the app authenticates bots itself. These tools
// act for the store, so they refuse an HTTP request from a guest.
func Tools(source storetools.Source, opts *Options) []*tool.Tool {
	if opts == nil {
		opts = &Options{}
	}
	stores := toolset.From(source)
	settings := tool.PerRequest(func(ctx context.Context) (*conversation.Settings, error) {
		store, err := stores(ctx)
		if err != nil || !hasDesk(store) {
			return &conversation.Settings{}, err
		}
		return store.Conversations().Settings(ctx)
	})
	feature := func(f conversation.Feature, has func(*storetools.Store) bool) tool.Option {
		return tool.When(func(ctx context.Context) (bool, error) {
			s, err := settings(ctx)
			if err != nil || !s.On(f) {
				return false, err
			}
			store, err := stores(ctx)
			return err == nil && has(store), err
		})
	}
	var (
		desk        = stores.Needs(hasDesk)
		anyStore    = stores.Needs(func(*storetools.Store) bool { return true })
		products    = feature(conversation.Products, func(s *storetools.Store) bool { return s.Products != nil })
		carts       = feature(conversation.Products, func(s *storetools.Store) bool { return s.Can(storetools.Carts) })
		collections = feature(conversation.Collections, func(s *storetools.Store) bool { return s.Collections != nil })
		discounts   = feature(conversation.Discounts, func(s *storetools.Store) bool { return s.Products != nil && s.Discounts != nil })
		sizeGuides  = feature(conversation.SizeGuide, func(s *storetools.Store) bool { return s.Products != nil && s.SizeGuides != nil })
		orders      = feature(conversation.OrderTracking, func(s *storetools.Store) bool { return s.Can(storetools.OrderLookup) })
		afterSale   = feature(conversation.AfterSale, hasDesk)
		handover    = feature(conversation.Handover, hasDesk)

		writes, adds = tool.Not(tool.ReadOnly), tool.Not(tool.Idempotent)
	)
	afterSaleText, afterSaleHint := afterSaleDescription, tool.Option(tool.ReadOnly)
	if opts.FileRequests {
		afterSaleText, afterSaleHint = afterSaleDescription+filingDescription, writes
	}
	return withDefaults(source,
		tool.New("send_message", sendDescription, toolset.Bind(stores, sendMessage), desk, tool.Title("Reply to the customer"), writes, adds),
		tool.New("add_note", noteDescription, toolset.Bind(stores, addNote), desk, tool.Title("Add a note for the team"), writes, adds),
		tool.New("update_tags", tagsDescription, toolset.Bind(stores, updateTags), desk, tool.Title("Replace the tags"), writes, tool.Destructive),
		tool.New("assign_member", assignDescription, toolset.Bind(stores, assignMember), desk, tool.Title("Assign a team member"), writes),
		tool.New("list_members", membersDescription, toolset.Bind(stores, listMembers), desk, tool.Title("List the team")),
		tool.New("list_conversations", conversationsDescription, toolset.Bind(stores, listConversations), desk, tool.Title("List test conversations")),
		tool.New("register_webhook", webhookDescription, toolset.Bind(stores, opts.registerWebhook), desk, tool.Title("Register a webhook"), writes, adds, tool.OpenWorld),
		tool.New("faq_retrieval", faqDescription, toolset.Bind(stores, retrieveFAQs), anyStore, tool.Title("Search the knowledge base")),
		tool.New("product_lookup", lookupDescription, toolset.Bind(stores, lookUpProducts), products, tool.Title("Find products")),
		tool.New("product_faq_lookup", productFAQDescription, toolset.Bind(stores, lookUpProductFAQs), products, tool.Title("Get a product's FAQs")),
		tool.New("manage_cart", cartDescription, toolset.Bind(stores, manageCart), carts, tool.Title("Read or change a cart"), writes, adds, tool.Destructive),
		tool.New("collection_lookup", collectionDescription, toolset.Bind(stores, lookUpCollections), collections, tool.Title("Find collections")),
		tool.New("discount_lookup", discountDescription, toolset.Bind(stores, lookUpDiscounts), discounts, tool.Title("Find discounts")),
		tool.New("size_guide_lookup", sizeGuideDescription, toolset.Bind(stores, lookUpSizeGuide), sizeGuides, tool.Title("Get a size chart")),
		tool.New("check_order_status", orderDescription, toolset.Bind(stores, checkOrder), orders, tool.Title("Track an order")),
		tool.New("customer_support", afterSaleText, toolset.Bind(stores, opts.runAfterSale), afterSale, tool.Title("Start an after-sale request"), afterSaleHint),
		tool.New("human_agent_transfer", handoverDescription, toolset.Bind(stores, runHandover), handover, tool.Title("Hand over to a person")),
	)
}

func withDefaults(source storetools.Source, tools ...*tool.Tool) []*tool.Tool {
	return tool.Defaults(tools, toolset.Checked(source), tool.Require(known),
		tool.TextOnly, tool.ReadOnly, tool.Not(tool.Destructive), tool.Idempotent, tool.Not(tool.OpenWorld), tool.Untrusted)
}

func hasDesk(s *storetools.Store) bool { return s.Can(storetools.Support) }

// known refuses a guest's HTTP request, so that a handler with no Identify is not open to all.
func known(ctx context.Context) error {
	if c := tool.CallerFrom(ctx); !c.SignedIn() && c.Header != nil {
		return unauthorized()
	}
	return nil
}

// currentConversation returns the conversation that the request's header names.
func currentConversation(ctx context.Context) string {
	return strings.TrimSpace(tool.CallerFrom(ctx).Header.Get(webhook.ConversationHeader))
}
