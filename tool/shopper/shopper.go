// Package shopper is the 17 tools of an agent that shops for one person at
// many merchants: search, carts, checkout, orders, their account, and approvals
// for purchases elsewhere.
//
//	tools, err := tool.NewRegistry(shopper.Tools(store, &shopper.Options{
//		Merchants: []*storetools.Store{otherStore},
//		Remote:    remote.New("https://app.example/ucp/agent.json", nil),
//		Accounts:  accounts,
//		Approvals: approvals,
//	})...)
//	...
//	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{Bearer: bearer}))
//
// The names and arguments are those of Shop MCP, and the documents those of the
// Universal Commerce Protocol, version 2026-08-25. The [tool.Caller]'s ID is
// the shopper. A guest can use the ten tools for the catalog, carts and
// checkouts; the other seven answer with a challenge to sign in. Six of those
// exist only with [Options] for accounts and approvals.
//
// Options.OneStore fits the set to a single merchant, for a store that is a
// connector in a chat product.
package shopper

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/cart/approval"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/cards"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// Options configures [Tools]. A nil pointer and the zero value give the defaults.
type Options struct {
	// OneStore fits the set to the home store alone. Its tools take no shop and no
	// signals, search_catalog can browse by filters and sort with no query, and the
	// definitions are less than half the size. Tools that the store cannot serve are
	// not listed. It cannot go with Merchants, Remote, Shops, Catalogs or Approvals.
	OneStore bool

	// Cards shows products and carts as cards, in chat products that support MCP
	// Apps. Other clients see the same results as without it.
	Cards bool

	// PictureHosts are the hosts that the cards may load pictures from, besides the
	// home store's own and those that its products are seen to use.
	PictureHosts []string

	// Merchants are further stores in this process. Each is known by the host of
	// its Shop.URL, which must be its own.
	Merchants []*storetools.Store

	// Remote, if set, lets shop name any business that speaks UCP.
	Remote Remote

	// Shops are the domains of the remote businesses that searches and lookups
	// span. Others are searched only when a call names them.
	Shops []string

	// Catalogs names groups of merchants, by their domains, for catalog_id.
	Catalogs map[string][]string

	// Timeout is how long a search or lookup waits for a merchant, which is then
	// left out with a warning. Zero means 5 seconds.
	Timeout time.Duration

	// Accounts switches on get_account, and paying with a saved instrument at the
	// merchants in this process.
	Accounts account.Finder

	// RequireConfirmation refuses a saved instrument if the client cannot ask the
	// shopper to confirm the total and the address. A client that can ask always does.
	RequireConfirmation bool

	// Approvals switches on the five approval tools.
	Approvals *approval.Service
}

// Remote calls businesses outside this process. Package backend/remote has one.
type Remote interface {
	// Call runs a UCP operation at the business with this domain, and returns its
	// response document. args is a JSON object without meta, and key is the
	// idempotency key of a write. A [catalog.Error] means that the business did
	// nothing; after any other error the outcome is unknown.
	Call(ctx context.Context, domain, operation string, args json.RawMessage, key string) (json.RawMessage, error)
}

type set struct {
	Options
	home   toolset.Stores
	others func() ([]merchant, error)
}

// Tools returns the shopper tools. The source gives the home store: the first
// merchant, in whose records the set also keeps idempotency keys and the orders
// placed at remote businesses. A home store with no Products sells nothing itself.
//
// At every merchant, in this process or remote:
//
//   - Each create_checkout makes a new checkout, unless a signed-in shopper repeats
//     their idempotency key and the first is unchanged or paid for. As the repeat may
//     come from another chat, an update then gives the checkout a new id.
//   - A cart's buyer is never shown to, or used for, anyone who did not give it.
//   - complete_checkout charges only the terms that the caller was last shown.
//   - A repeated key gets its first answer, so another card needs another key or none.
func Tools(source storetools.Source, opts *Options) []*tool.Tool {
	s := &set{Options: *cmp.Or(opts, &Options{}), home: toolset.From(source)}
	s.others = sync.OnceValues(s.configure)
	s.Timeout = cmp.Or(s.Timeout, 5*time.Second)
	shopping, view, openWorld, aboutOrders := s.marketTools, cards.Shopper, tool.Option(tool.OpenWorld), ordersDescription
	if s.OneStore {
		shopping, view, openWorld = s.storeTools, cards.OneStore, tool.Not(tool.OpenWorld)
		aboutOrders = "Search the signed-in shopper's orders, newest first, with their items, totals, refunds and shipments."
	}
	personal := []*tool.Tool{tool.New("search_orders", aboutOrders, s.searchOrders, reads("Search orders")...)}
	if s.Accounts != nil {
		personal = append(personal, tool.New("get_account", accountDescription, s.getAccount, reads("Get the account")...))
	}
	if s.Approvals != nil {
		personal = append(personal,
			tool.New("create_approval", createApprovalDescription, s.createApproval, tool.Title("Ask for an approval")),
			tool.New("get_approval", getApprovalDescription, s.getApproval, tool.Title("Get an approval and its card")),
			tool.New("update_approval", updateApprovalDescription, s.updateApproval, tool.Title("Change an approval")),
			tool.New("cancel_approval", cancelApprovalDescription, s.cancelApproval, tool.Title("Cancel an approval")),
			tool.New("complete_approval", completeApprovalDescription, s.completeApproval, tool.Title("Report a purchase")),
		)
	}
	tools := append(shopping(), tool.Defaults(personal, tool.SignIn())...)
	if s.Cards {
		tools = cards.Add(view, tools, s.home, s.PictureHosts)
	}
	return tool.Defaults(tools, tool.Not(tool.ReadOnly), tool.Destructive, tool.Not(tool.Idempotent), openWorld, tool.Untrusted,
		toolset.Checked(source), tool.Validate(s.check), tool.Secret(s.secret),
		tool.ErrorDocument(func(_ context.Context, e *tool.Error) any { return business.Explain(e) }))
}

// marketTools returns the tools for the catalog, carts and checkouts of many merchants.
func (s *set) marketTools() []*tool.Tool {
	return []*tool.Tool{
		tool.New(ucp.SearchCatalog, searchDescription, s.searchCatalog, reads("Search for products")...),
		tool.New(ucp.LookupCatalog, lookupDescription, s.lookupCatalog, reads("Look up products")...),
		tool.New(ucp.GetProduct, productDescription, s.getProduct, reads("Get a product")...),
		tool.New(ucp.CreateCart, createCartDescription, s.createCart, tool.Title("Create a cart")),
		tool.New(ucp.GetCart, getCartDescription, s.get(ucp.GetCart), reads("Get a cart")...),
		tool.New(ucp.UpdateCart, updateCartDescription, s.updateCart, tool.Title("Replace a cart")),
		tool.New(ucp.CreateCheckout, createCheckoutDescription, s.createCheckout, tool.Title("Start a checkout")),
		tool.New(ucp.GetCheckout, getCheckoutDescription, s.get(ucp.GetCheckout), reads("Get a checkout")...),
		tool.New(ucp.UpdateCheckout, updateCheckoutDescription, s.updateCheckout, tool.Title("Replace a checkout")),
		tool.New(ucp.CompleteCheckout, completeDescription, s.completeCheckout, tool.Title("Pay and place the order")),
	}
}

func reads(title string) []tool.Option {
	return []tool.Option{tool.Title(title), tool.ReadOnly, tool.Not(tool.Destructive), tool.Idempotent}
}

// check reports options that cannot work.
func (s *set) check() error {
	if s.OneStore && (len(s.Merchants)+len(s.Shops)+len(s.Catalogs) > 0 || s.Remote != nil || s.Approvals != nil) {
		return errors.New("shopper: Options.OneStore cannot go with Merchants, Remote, Shops, Catalogs or Approvals")
	}
	for _, store := range s.Merchants {
		if err := store.Check(); err != nil {
			return err
		}
	}
	_, err := s.configure()
	return err
}
