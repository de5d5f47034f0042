package site

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/transport/webmcp"
)

var errNoPage = catalog.NotFoundf("There is no page at this address.")

// A visit is one request for a page.
type visit struct {
	*http.Request
	w      http.ResponseWriter
	secure bool // the site is served over HTTPS

	browser  string // the guest's id, which a sign-in does not change
	account  string // the signed-in shopper's id; empty for a guest
	shopper  string // whichever of those the page's tools get
	signedIn bool

	status  int
	notices []string // shown above the page
}

func (v *visit) redirect(address string) error {
	v.saveNotices()
	http.Redirect(v.w, v.Request, address, http.StatusSeeOther)
	return nil
}

// refuse turns an error that has a code into a notice, and returns any other.
func (v *visit) refuse(err error) error {
	if catalog.CodeOf(err) == "" {
		return err
	}
	v.status = http.StatusUnprocessableEntity
	v.tell(wordError(err))
	return nil
}

func (s *site) handler(page func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// Tools move the browser to the shop's own address. A visitor who came by
		// another name for this machine would leave their cookie, and cart, behind.
		if r.Method == http.MethodGet && s.URL.Hostname() == "127.0.0.1" && r.Host == "localhost:"+s.URL.Port() {
			http.Redirect(w, r, s.URL.String()+r.URL.RequestURI(), http.StatusFound)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		v := &visit{Request: r, w: w, secure: s.URL.Scheme == "https", browser: webmcp.Shopper(w, r), status: http.StatusOK}
		v.loadNotices()
		var err error
		if v.account, err = s.signedIn(r); err == nil {
			v.shopper, v.signedIn = cmp.Or(v.account, v.browser), v.account != ""
			// Wrong guesses at discount codes count against this visitor.
			v.Request = r.WithContext(storetools.WithVisitor(r.Context(), v.account, r.RemoteAddr))
			err = page(v)
		}
		if err != nil {
			s.fail(v, err)
		}
	}
}

func (s *site) fail(v *visit, err error) {
	title := "That did not work"
	if other := v.refuse(err); other != nil {
		if v.Context().Err() == nil {
			s.Store.Log().ErrorContext(v.Context(), "page failed", "page", v.Pattern, "error", err)
		}
		v.status, v.notices = http.StatusInternalServerError, []string{"The store could not show this page. Try again in a moment."}
	} else if errors.Is(err, catalog.ErrNotFound) {
		v.status, title = http.StatusNotFound, "Not found"
	}
	if s.render(v, "error", title, nil) != nil {
		http.Error(v.w, strings.Join(v.notices, "\n"), http.StatusServiceUnavailable) // the backend is down
	}
}

// A frame is the data of layout.html.
type frame struct {
	Shop, Title string
	Address     string // of this page
	Query       string
	SignedIn    bool
	CartCount   int
	Collections []catalog.Collection
	Documents   []catalog.Document
	Notices     []string
	Page        any
}

func (s *site) render(v *visit, name, title string, page any) error {
	ctx := v.Context()
	c, err := s.session(v.shopper).Cart(ctx)
	if err != nil {
		return err
	}
	collections, err := s.Store.Collections.Collections(ctx)
	if err != nil {
		return err
	}
	documents, err := s.documents(ctx, catalog.KindPolicy, catalog.KindPage)
	if err != nil {
		return err
	}
	var b bytes.Buffer
	if err := templates[name].Execute(&b, frame{
		Shop: s.Store.Shop.Name, Title: title, Address: v.URL.RequestURI(), Query: v.FormValue("q"), SignedIn: v.signedIn, CartCount: c.Count(),
		Collections: first(9, collections), Documents: first(8, documents), Notices: v.notices, Page: page,
	}); err != nil {
		return err
	}
	v.clearNotices()
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(v.status)
	_, _ = b.WriteTo(v.w) // it fails only if the visitor has left
	return nil
}

// session is the cart that a shopper's pages and their agent share.
func (s *site) session(shopper string) *cart.Session {
	return &cart.Session{Service: s.Store.CartService(), Shopper: shopper}
}

func (s *site) documents(ctx context.Context, kinds ...catalog.DocumentKind) ([]catalog.Document, error) {
	library, err := s.Store.Knowledge.Library(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(library.Documents()), func(d catalog.Document) bool {
		return !slices.Contains(kinds, d.Kind)
	}), nil
}

func first[T any](n int, list []T) []T { return list[:min(n, len(list))] }
