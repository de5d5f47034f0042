package main

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/storetools/storetools/catalog"
)

type flags struct {
	addr, url                             string
	catalog, currency, knowledge, shopify string
	db, clientConfig                      string
	allowLoopback                         bool
}

// errUsage is for a mistake that package flag has already reported.
var errUsage = errors.New("bad flags")

func parseFlags(args []string) (*flags, error) {
	var f flags
	set := flag.NewFlagSet("demo", flag.ContinueOnError)
	set.StringVar(&f.addr, "addr", "127.0.0.1:8080", "`HOST:PORT` to listen on; port 0 picks a free one")
	set.StringVar(&f.url, "url", "", "`URL` at which visitors reach the store, if not the one that it listens on")
	set.StringVar(&f.catalog, "catalog", "", "product `FILE` or feed URL (Shopify, Google Merchant or WooCommerce), in place of the sample products")
	set.StringVar(&f.currency, "currency", "USD", "currency `CODE` of that file's prices")
	set.StringVar(&f.knowledge, "knowledge", "", "`DIR` of Markdown pages, in place of the sample knowledge")
	set.StringVar(&f.shopify, "shopify", "", "`DOMAIN` of a live Shopify store; tokens come from the environment")
	set.StringVar(&f.db, "db", "", "`TARGET` that keeps carts, orders and conversations: a SQLite file or a postgres:// URL")
	set.BoolVar(&f.allowLoopback, "allow-loopback", false, "let webhooks, merchants and agent profiles be on this machine")
	set.StringVar(&f.clientConfig, "client-config", "", "`FILE` to write an MCP client configuration to, once the server is ready")
	err := set.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return nil, err
	case err != nil:
		return nil, errUsage
	case set.NArg() > 0:
		return nil, fmt.Errorf("%q is not a flag; a product file goes after -catalog", set.Arg(0))
	case f.catalog != "" && f.shopify != "":
		return nil, errors.New("-catalog and -shopify each supply the products; give one of them")
	}
	if f.currency, err = catalog.ParseCurrency(f.currency); err != nil {
		return nil, fmt.Errorf("-currency: %w", err)
	}
	if f.currency != "USD" && f.catalog == "" {
		return nil, errors.New("-currency names the currency of a -catalog file, and there is none")
	}
	return &f, nil
}

// homeURL returns the address that pages and tools give out, with no path.
func (f *flags) homeURL(listening net.Addr) (*url.URL, error) {
	if f.url != "" {
		u, err := url.Parse(strings.TrimSuffix(f.url, "/"))
		if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.RequestURI() != "/" {
			return nil, fmt.Errorf("-url: %q is not like https://shop.example", f.url)
		}
		return &url.URL{Scheme: u.Scheme, Host: u.Host}, nil
	}
	host, _, _ := net.SplitHostPort(f.addr)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	_, port, err := net.SplitHostPort(listening.String())
	return &url.URL{Scheme: "http", Host: net.JoinHostPort(host, port)}, err
}
