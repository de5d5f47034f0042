package support

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation/apikey"
	"github.com/storetools/storetools/tool"
)

// A StoreFunc returns the store with this [catalog.Shop] id, or
// [catalog.ErrNotFound]. It is called up to twice for each request.
type StoreFunc func(ctx context.Context, shopID string) (*storetools.Store, error)

// Stores returns a StoreFunc for a fixed set of stores. It fails for a shop id
// that two of them share.
func Stores(stores ...*storetools.Store) StoreFunc {
	byID := map[string][]*storetools.Store{}
	for _, s := range stores {
		byID[s.Shop.ID] = append(byID[s.Shop.ID], s)
	}
	return func(_ context.Context, shopID string) (*storetools.Store, error) {
		switch found := byID[shopID]; len(found) {
		case 0:
			return nil, catalog.ErrNotFound
		case 1:
			return found[0], nil
		}
		return nil, fmt.Errorf("support: several stores have the shop id %q", shopID)
	}
}

// A Gate lets a request reach the store that its API key belongs to, and no
// other. The key is sent as "Authorization: Bearer KEY" or "X-Api-Key: KEY".
type Gate struct {
	// Logger receives the failures that come before a request's store is known, such
	// as an outage of the keys' database. Nil means [slog.Default].
	Logger *slog.Logger

	keys  *apikey.Book
	store StoreFunc
}

// NewGate returns a Gate that takes these keys to these stores.
func NewGate(keys *apikey.Book, stores StoreFunc) *Gate { return &Gate{keys: keys, store: stores} }

// Identify is for the Identify field of a transport's options. It refuses a
// missing or wrong key with status 401, and gives 503 if keys cannot be checked.
func (g *Gate) Identify(r *http.Request) (id string, err error) {
	key, _, refusal := g.open(r.Context(), r.Header)
	if refusal != nil {
		return "", refusal
	}
	return "apikey:" + key.ID[:16], nil
}

// Pick returns the store of the key in the caller's headers, which makes a Gate
// a [storetools.Source].
func (g *Gate) Pick(ctx context.Context) (*storetools.Store, error) {
	_, store, refusal := g.open(ctx, tool.CallerFrom(ctx).Header)
	if refusal != nil {
		return nil, refusal
	}
	return store, nil
}

// serverError is the JSON-RPC code for an error that a server defines.
const serverError = -32000

func unauthorized() *tool.Error {
	return &tool.Error{
		Message: "A valid API key is required. Send it as a bearer token in the Authorization header.",
		Code:    serverError,
		Status:  http.StatusUnauthorized,
		Header:  http.Header{"Www-Authenticate": {"Bearer"}},
	}
}

func unavailable(ctx context.Context, log *slog.Logger, err error) *tool.Error {
	if ctx.Err() == nil {
		log.ErrorContext(ctx, "support: a request failed", "error", err)
	}
	return &tool.Error{Message: "The store cannot be reached. Try again shortly.", Code: serverError, Status: http.StatusServiceUnavailable, Err: err}
}

func (g *Gate) open(ctx context.Context, h http.Header) (*apikey.Key, *storetools.Store, *tool.Error) {
	secret := h.Get("X-Api-Key")
	if scheme, token, _ := strings.Cut(h.Get("Authorization"), " "); secret == "" && strings.EqualFold(scheme, "Bearer") {
		secret = token
	}
	if secret = strings.TrimSpace(secret); secret == "" {
		return nil, nil, unauthorized()
	}
	var store *storetools.Store
	key, err := g.keys.Verify(ctx, secret)
	if err == nil {
		store, err = g.store(ctx, key.ShopID)
	}
	switch {
	case errors.Is(err, catalog.ErrNotFound), err == nil && (store == nil || store.Shop.ID != key.ShopID):
		return nil, nil, unauthorized()
	case err != nil:
		return nil, nil, unavailable(ctx, cmp.Or(g.Logger, slog.Default()), err)
	}
	return key, store, nil
}
