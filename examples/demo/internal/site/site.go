// Package site is the demo store's web pages. They work without scripts. With
// them, the storefront tools run in each page and share the visitor's cart.
//
//	mux.Handle("/", site.New(site.Config{Store: store, Tools: tools, DB: db}))
package site

import (
	"embed"
	"net/http"
	"net/url"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/cart/approval"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/examples/demo/internal/secret"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/webmcp"
)

//go:embed static templates
var files embed.FS

// Config is what the pages need.
type Config struct {
	Store     *storetools.Store
	Tools     *tool.Registry // offered in every page
	Accounts  *account.Book
	Approvals *approval.Service
	Bank      *paytest.Gateway
	DB        record.DB // keeps sign-ins, and what each browser has bought
	URL       *url.URL  // where visitors reach the pages
}

type site struct {
	Config
	sessions secret.Keeper
}

// New returns the handler of all the pages.
func New(c Config) http.Handler {
	s := &site{c, secret.Keeper{DB: c.DB, Kind: "session", TTL: 30 * 24 * time.Hour}}

	mux := http.NewServeMux()
	mux.Handle("/webmcp/", webmcp.Handler(c.Tools, &webmcp.Options{Identify: s.signedIn, Hosts: []string{c.URL.Hostname()}}))
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	mux.HandleFunc("GET /pictures/{file}", servePicture)
	for pattern, page := range map[string]func(*visit) error{
		"GET /{$}":                        s.home,
		"GET /collections":                s.collections,
		"GET /collections/{handle}":       s.collection,
		"GET /search":                     s.search,
		"GET /products/{handle}":          s.product,
		"GET /cart":                       s.cart,
		"POST /cart":                      s.editCart,
		"GET /checkout":                   s.checkout,
		"POST /checkout":                  s.submitCheckout,
		"GET " + BankPath:                 s.bank,
		"POST " + BankPath:                s.answerBank,
		"GET /account/login":              s.signInForm,
		"POST /account/login":             s.signIn,
		"POST /account/logout":            s.signOut,
		"GET /account/orders":             s.orders,
		"GET " + ApprovalsPath + "/{id}":  s.approval,
		"POST " + ApprovalsPath + "/{id}": s.decide,
		"GET /pages":                      s.help,
		"GET /pages/{handle}":             s.document(catalog.KindPage, catalog.KindFAQ),
		"GET /policies/{handle}":          s.document(catalog.KindPolicy),
		"GET /blogs/news/{handle}":        s.document(catalog.KindArticle),
		"/":                               func(*visit) error { return errNoPage },
	} {
		mux.Handle(pattern, s.handler(page))
	}
	return http.NewCrossOriginProtection().Handler(harden(mux))
}

// A product file's pictures can be on any host. Nothing else is.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
	"img-src 'self' https: http:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func harden(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin") // the addresses of checkouts and orders are secrets
		r.Body = http.MaxBytesReader(w, r.Body, 4<<20)
		next.ServeHTTP(w, r)
	})
}
