package shopper

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
)

// A merchant is a store in this process, or else a remote business.
type merchant struct {
	ucp.Seller
	local  *business.Business
	remote Remote

	pagesOnly bool // it takes part in a call only because a URL is one of its pages
}

// merchants returns the configured merchants, the home store first.
func (s *set) merchants(ctx context.Context) ([]*merchant, error) {
	home, err := s.home(ctx)
	if err != nil {
		return nil, err
	}
	var all []*merchant
	for _, store := range append([]*storetools.Store{home}, s.Merchants...) {
		seller := business.Seller(store)
		switch same := byDomain(all, seller.Domain); {
		case store.Products == nil, same != nil && same.local.Store == store:
		case same != nil:
			return nil, fmt.Errorf("shopper: two merchants have the domain %q", seller.Domain)
		default:
			all = append(all, &merchant{Seller: *seller, local: &business.Business{Store: store, Active: business.Offers(store)}})
		}
	}
	for _, domain := range s.Shops {
		m, err := s.resolve(all, domain)
		if err != nil {
			return nil, fmt.Errorf("shopper: Options.Shops has %q, which needs Options.Remote and must be a host name", domain)
		}
		if !slices.Contains(all, m) {
			all = append(all, m)
		}
	}
	return all, nil
}

func byDomain(merchants []*merchant, domain string) *merchant {
	for _, m := range merchants {
		if business.SameSite(m.Domain, domain) {
			return m
		}
	}
	return nil
}

// resolve returns the merchant with a domain: a configured one, or a remote one.
func (s *set) resolve(configured []*merchant, shop string) (*merchant, error) {
	domain := strings.ToLower(strings.TrimSpace(shop))
	if m := byDomain(configured, domain); m != nil {
		return m, nil
	}
	if u, err := url.Parse("https://" + domain); err != nil || u.Host != domain || domain == "" {
		return nil, catalog.Errorf("invalid", "shop must be a variant's seller.domain: a host name with no scheme or path.")
	}
	if s.Remote == nil {
		return nil, catalog.NotFoundf("There is no merchant %.100q here. Pass the seller.domain of a variant.", domain)
	}
	return &merchant{Seller: ucp.Seller{ID: domain, Name: domain, URL: "https://" + domain, Domain: domain}, remote: s.Remote}, nil
}

// among returns the merchants that a catalog call spans: those named in shops,
// or else the configured ones and those whose pages are among refs.
func (s *set) among(ctx context.Context, shops []string, refs ...string) ([]*merchant, []ucp.Message, error) {
	configured, err := s.merchants(ctx)
	if err != nil {
		return nil, nil, err
	}
	if len(shops) == 0 {
		all := configured
		for _, ref := range refs {
			if m, err := s.resolve(all, business.Host(ref)); err == nil && !slices.Contains(all, m) {
				m.pagesOnly = true
				all = append(all, m)
			}
		}
		if len(all) > len(configured)+maxStrangers {
			return nil, nil, catalog.Errorf("invalid", "One call can look up pages at %d other sites at most.", maxStrangers)
		}
		return all, nil, nil
	}
	var named []*merchant
	var messages []ucp.Message
	for _, shop := range shops {
		m, err := s.resolve(configured, shop)
		if i := slices.IndexFunc(configured, func(m *merchant) bool { return m.ID == shop || strings.EqualFold(m.Name, shop) }); i >= 0 {
			m, err = configured[i], nil
		}
		if err != nil {
			messages = append(messages, ucp.Warning("not_found", "There is no merchant %.100q here.", shop))
		} else if byDomain(named, m.Domain) == nil {
			named = append(named, m)
		}
	}
	return named, messages, nil
}

// mayKnow reports whether to ask the merchant about a reference. A remote one is
// not told of pages at other sites.
func (m *merchant) mayKnow(ref string) bool {
	if host := business.Host(ref); host != "" && m.local == nil {
		return business.SameSite(host, m.Domain)
	}
	return !m.pagesOnly
}
