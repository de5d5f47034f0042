package shopper

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
)

// A merchant is a store in this process or a remote business.
type merchant interface {
	seller() *ucp.Seller
	seesPhotos() bool
	checksOut() bool // false if it is known to take payment only on its own site

	// search returns a run of products. If like is not nil, they resemble it.
	search(ctx context.Context, r ucp.SearchRequest, like *likeness, at position) (*run, error)
	lookup(ctx context.Context, r ucp.LookupRequest) (*ucp.Listing, error)
	product(ctx context.Context, r ucp.ProductRequest) (*ucp.Detail, error)

	// purchase runs a cart or checkout operation, as [business.Write] calls it.
	purchase(ctx context.Context, operation string, r ucp.Request, token string) (*ucp.Resource, error)

	// payable returns a checkout that a saved card could pay for now, and otherwise
	// nil. The checkout does not count as shown to the agent.
	payable(ctx context.Context, id string) (*checkout.Checkout, error)
}

// configure builds the merchants of the options. It runs at the first request,
// since an app may set its stores' fields until then.
func (s *set) configure() (all []merchant, err error) {
	for _, store := range s.Merchants {
		if store.Can(storetools.Browsing) {
			if all, err = addLocal(all, newLocal(store)); err != nil {
				return nil, err
			}
		}
	}
	for _, shop := range s.Shops {
		domain, ok := hostName(shop)
		if byDomain(all, domain) != nil {
			continue
		}
		if !ok || s.Remote == nil {
			return nil, fmt.Errorf("shopper: Options.Shops has %q, which needs Options.Remote and must be a host name", shop)
		}
		all = append(all, s.newRemote(domain, configured))
	}
	return all, nil
}

// addLocal adds a store to a list, unless it is there.
func addLocal(all []merchant, m *local) ([]merchant, error) {
	same, taken := byDomain(all, m.Domain).(*local)
	if !taken {
		return append(all, m), nil
	}
	if same.store != m.store {
		return nil, fmt.Errorf("shopper: two merchants have the domain %q", m.Domain)
	}
	return all, nil
}

// merchants returns the configured merchants, the request's home store first.
func (s *set) merchants(ctx context.Context) ([]merchant, error) {
	home, err := s.home(ctx)
	if err != nil {
		return nil, err
	}
	others, err := s.others()
	if err != nil || !home.Can(storetools.Browsing) {
		return slices.Clone(others), err
	}
	first := newLocal(home)
	if _, err := addLocal(slices.Clip(others), first); err != nil {
		return nil, err
	}
	twin := byDomain(others, first.Domain)
	return slices.DeleteFunc(append([]merchant{first}, others...), func(m merchant) bool { return m == twin }), nil
}

func byDomain(merchants []merchant, domain string) merchant {
	for _, m := range merchants {
		if business.SameSite(m.seller().Domain, domain) {
			return m
		}
	}
	return nil
}

func hostName(shop string) (domain string, ok bool) {
	domain = strings.ToLower(strings.TrimSpace(shop))
	u, err := url.Parse("https://" + domain)
	return domain, err == nil && u.Host == domain && domain != ""
}

// resolve returns the merchant with a domain: a known one, or else a remote one.
func (s *set) resolve(known []merchant, shop string, why reach) (merchant, error) {
	domain, ok := hostName(shop)
	switch m := byDomain(known, domain); {
	case m != nil:
		return m, nil
	case !ok:
		return nil, catalog.Errorf(catalog.CodeInvalid, "shop must be a variant's seller.domain: a host name with no scheme or path.")
	case s.Remote == nil:
		return nil, catalog.NotFoundf("There is no merchant %.100q here. Pass the seller.domain of a variant.", domain)
	}
	return s.newRemote(domain, why), nil
}

// merchant returns the merchant of a cart or a checkout.
func (s *set) merchant(ctx context.Context, shop string) (merchant, error) {
	if s.OneStore {
		home, err := s.home(ctx)
		if err != nil {
			return nil, err
		}
		return newLocal(home), nil
	}
	all, err := s.merchants(ctx)
	if err != nil {
		return nil, err
	}
	return s.resolve(all, shop, named)
}

// among returns the merchants that a catalog call spans: those named in shops,
// or else the configured ones and those that refs point to.
func (s *set) among(ctx context.Context, shops []string, refs ...string) ([]merchant, []ucp.Message, error) {
	all, err := s.merchants(ctx)
	if err != nil {
		return nil, nil, err
	}
	if most := len(all) + maxStrangers; len(shops) == 0 {
		for _, ref := range refs {
			if m, err := s.resolve(all, siteOf(ref), referred); err == nil && !slices.Contains(all, m) {
				all = append(all, m)
			}
		}
		if len(all) > most {
			return nil, nil, catalog.Errorf(catalog.CodeInvalid, "One call can look up pages at %d other sites at most.", maxStrangers)
		}
		return all, nil, nil
	}
	var chosen []merchant
	var messages []ucp.Message
	for _, shop := range shops {
		m, err := s.resolve(all, shop, named)
		if i := slices.IndexFunc(all, func(m merchant) bool { return m.seller().ID == shop || strings.EqualFold(m.seller().Name, shop) }); i >= 0 {
			m, err = all[i], nil
		}
		if err != nil {
			messages = append(messages, ucp.Warning(catalog.CodeNotFound, "There is no merchant %.100q here.", shop))
		} else if byDomain(chosen, m.seller().Domain) == nil {
			chosen = append(chosen, m)
		}
	}
	return chosen, messages, nil
}
