// Package ucp makes a store a business of the Universal Commerce Protocol,
// version 2026-08-25, which any UCP agent can find and buy from.
//
//	profile := ucp.NewProfile(store, nil)
//	store.Profile = profile // for the storefront set's get_ucp_profile
//	tools, err := tool.NewRegistry(ucp.Tools(store, nil)...)
//	...
//	mux.Handle("/.well-known/ucp", profile)
//	mux.Handle("/ucp/mcp", transport.Handler(tools, nil))
//
// The profile and the list of tools follow the store's fields: catalog search
// and lookup, carts, checkout with fulfillment and discounts, and ask, each only
// if the store can do it.
package ucp

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// Options configures [Tools] and [NewProfile]. A nil pointer and the zero value
// give the defaults.
type Options struct {
	// Endpoint is where the app serves the tools: a URL, or a path below the
	// shop's. The default is "/ucp/mcp".
	Endpoint string

	// Agents are the profiles of agents that the app knows, by their URLs. These
	// are never fetched.
	Agents map[string]json.RawMessage

	// OnlyKnownAgents refuses every agent that is not in Agents. A profile's URL
	// is public, so this limits what is fetched, and authenticates nobody.
	OnlyKnownAgents bool

	// ProfileOf, if set, returns the URL of the profile that the app knows the
	// caller to have, as from their credentials, or "" if it knows none. A caller
	// with a known profile must name that one. Any other caller is refused if it
	// names one of Agents.
	ProfileOf func(ctx context.Context) (url string, err error)

	// Logger receives the error if no store can be picked for a request to the
	// [Profile]. Nil means [slog.Default]. Other errors go to the store's logger.
	Logger *slog.Logger

	// AllowLoopback lets an agent's profile be on this machine, also over plain
	// HTTP. It is for tests.
	AllowLoopback bool
}

// Tools returns the tools of the protocol's MCP binding. If the app identifies
// callers, their checkouts and orders belong to that identity.
func Tools(source storetools.Source, opts *Options) []*tool.Tool {
	s := &server{stores: toolset.From(source), opts: *cmp.Or(opts, &Options{})}
	s.agents = ucp.NewDirectory(s.opts.AllowLoopback)
	return tool.Defaults([]*tool.Tool{
		define(s, ucp.SearchCatalog, "Search the catalog",
			"Search the store's products by words, by filters or both. The words can hold conditions, such as a price, size or color, and a product with lacks is only a near match. Each product comes with one featured variant, and get_product has the rest. Prices are in minor units.",
			searchCatalog, tool.ReadOnly),
		define(s, ucp.LookupCatalog, "Look up products",
			"Find up to 50 products by product id, variant id, GTIN or page URL. Each variant's inputs say which ids led to it.",
			lookupCatalog, tool.ReadOnly),
		define(s, ucp.GetProduct, "Get a product",
			"Get one product in full, narrowed to the variants that have the selected options. Each option value says whether it exists and is available with the other selections.",
			getProduct, tool.ReadOnly),
		purchase[createCartArgs](s, ucp.CreateCart, "Create a cart",
			"Put variants in a new cart, and get its id and estimated totals. Read messages: the cart holds only what is in stock.", tool.Not(tool.Idempotent)),
		purchase[readArgs](s, ucp.GetCart, "Get a cart", "Read a cart at today's prices.", tool.ReadOnly),
		purchase[updateCartArgs](s, ucp.UpdateCart, "Replace a cart",
			"Replace a cart's contents. Whatever is left out is removed, so send every line that should stay.", tool.Destructive),
		purchase[cancelArgs](s, ucp.CancelCart, "Cancel a cart", "Discard a cart. The result is the cart as it was.", tool.Destructive),
		purchase[createCheckoutArgs](s, ucp.CreateCheckout, "Create a checkout",
			"Start a checkout from line items, or from a cart by its cart_id. Its status and messages say what it still needs.", tool.Not(tool.Idempotent)),
		purchase[readArgs](s, ucp.GetCheckout, "Get a checkout",
			"Read a checkout at today's prices. Use it to learn the outcome of a payment that is in progress, or that the buyer had to confirm at continue_url.", tool.ReadOnly),
		purchase[updateCheckoutArgs](s, ucp.UpdateCheckout, "Replace a checkout",
			"Replace a checkout's lines, buyer, delivery and discount codes. Whatever is left out is removed, so send everything that should stay.", tool.Destructive),
		purchase[completeArgs](s, ucp.CompleteCheckout, "Pay and place the order",
			"Pay for a checkout that is ready_for_complete, once the buyer has agreed to its total. The order is placed only if the result's status is completed. A total that has changed since it was last read is not charged. Send one instrument, and a new idempotency key for each new try.", tool.Destructive),
		purchase[cancelArgs](s, ucp.CancelCheckout, "Cancel a checkout", "End a checkout that has not been paid for.", tool.Destructive),
		define(s, ucp.AskBusiness, "Ask the store",
			"Ask about the store's policies and services, such as returns and shipping. The answer comes from what the store has published.",
			askBusiness, tool.ReadOnly),
	}, tool.Not(tool.ReadOnly), tool.Not(tool.Destructive), tool.Idempotent, tool.Not(tool.OpenWorld), tool.Untrusted, toolset.Checked(source), tool.ErrorDocument(s.failure))
}

type server struct {
	stores toolset.Stores
	opts   Options
	agents *ucp.Directory
}

// define makes the tool of an operation, which negotiates before it runs.
func define[A interface{ meta() (profile, key string) }](s *server, operation, title, description string, do func(context.Context, *business.Business, A) (any, error), opts ...tool.Option) *tool.Tool {
	capability := ucp.CapabilityOf(operation)
	offered := s.stores.Needs(func(store *storetools.Store) bool { return slices.Contains(business.Offers(store), capability) })
	return tool.New(operation, description, toolset.Bind(s.stores, func(ctx context.Context, store *storetools.Store, args A) (any, error) {
		profile, _ := args.meta()
		b, err := s.negotiate(ctx, store, profile)
		if err != nil {
			return nil, err
		}
		var failure *ucp.Failure
		if b.Has(capability) {
			doc, err := do(ctx, b, args)
			if err == nil {
				return withIgnored(ctx, doc)
			}
			if failure = business.Refusal(err); failure == nil {
				return nil, protocolError(err, store)
			}
		} else {
			failure = ucp.Fail(ucp.Incompatible, ucp.Unrecoverable, "The agent's profile does not list "+capability+" at version "+ucp.Version+".")
		}
		failure.ContinueURL = store.Shop.URL
		return withIgnored(ctx, failure)
	}), append(opts, tool.Title(title), offered)...)
}

// withIgnored adds a warning to a response for the arguments that had no effect.
// A UCP client reads only the response, and some responses can have no other members.
func withIgnored(ctx context.Context, response any) (any, error) {
	ignored := tool.TakeIgnored(ctx)
	if len(ignored) == 0 {
		return response, nil
	}
	encoded, err := jsonenc.Append(nil, response)
	if err != nil {
		return nil, err
	}
	doc, err := ucp.ParseResource(encoded) // which keeps the members of any response
	if err != nil {
		return nil, err
	}
	doc.Add(ucp.Warning("arguments_ignored", "These arguments had no effect. %s.", toolset.Clip(strings.Join(ignored, "; "), 1000)))
	return doc.Encode()
}
