package shopify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/storetools/storetools/catalog"
)

// Options configures [New]. The zero value works for any shop that is open to
// the public.
type Options struct {
	// PublicToken and PrivateToken are Storefront API tokens; the private one is
	// used if both are set. A shop behind a password needs one. A busy server
	// should have the private one, and put each shopper's IP in their
	// [catalog.Buyer], so that Shopify does not take its traffic for one bot's.
	PublicToken, PrivateToken string

	// ClientID and ClientSecret are those of an app that is installed on the shop,
	// with the scopes read_discounts, read_orders and read_products. The store
	// trades them for Admin API tokens, and renews each before it expires. That
	// adds discounts and order status, and needs the shop's myshopify.com domain.
	// Nothing is ever written through the Admin API.
	ClientID, ClientSecret string

	// AdminTokenSource takes the place of ClientID and ClientSecret for an app that
	// gets Admin tokens in its own way. It is called for every request, possibly
	// from several goroutines, so it should keep a token for as long as it lasts.
	AdminTokenSource func(context.Context) (string, error)

	// AdminToken takes the place of ClientID and ClientSecret for an older app whose
	// token never expires.
	AdminToken string

	// Fields and VariantFields name the metafields that become [catalog.Product.Fields]
	// and [catalog.Variant.Fields]. A key is the name to show, and a value is the
	// metafield's namespace and key: {"material": "custom.material"}.
	//
	// A metafield needs a Storefront token, and a definition that gives storefronts
	// access. One that is unset or private is left out.
	Fields, VariantFields map[string]string

	// SizeGuideMetafield names the product metafield that holds a size guide, such
	// as "custom.size_chart". It may be a page or a text with a table, rows in JSON,
	// or metaobjects.
	SizeGuideMetafield string

	// FAQMetafield names the product metafield that holds questions and answers. It
	// may be metaobjects or JSON objects with the keys "question" and "answer", or a
	// page or a text in which each question is a heading or a line ending in "?".
	FAQMetafield string

	// PublicDiscountTag is the tag that a merchant puts on the discount codes
	// that anyone may be told. Empty means "public". Any other code is found
	// only by someone who names it. An app's automatic discount is listed only with
	// this tag, since nothing else says whom it is for.
	PublicDiscountTag string

	// Shop describes the shop. Its empty fields are filled in from the domain. Set
	// its URL or Paths if the shop's pages are your own: links then lead there, and
	// not to Shopify's online store. The default ID is the domain, so set the ID if
	// the domain may change.
	Shop catalog.Shop

	// CacheTTL is how long a catalog read is reused. Pages, policies and
	// currencies last ten times as long. Zero means 30 seconds, and a negative
	// value turns the cache off. Carts and orders are never cached.
	CacheTTL time.Duration

	// HTTPClient makes the requests. If nil, all stores share one pool of
	// connections, and a request may take 20 seconds. It is used only for the
	// shop's own host, and follows no redirect to another.
	HTTPClient *http.Client
}

var (
	hostPattern  = regexp.MustCompile(`^[\pL\pN-]+(\.[\pL\pN-]+)+$`)
	tokenPattern = regexp.MustCompile(`^[!-~]*$`)
)

// parseDomain returns the scheme and host to send requests to. Its error does
// not repeat the text, which may be a token that was put in the wrong place.
func parseDomain(domain string) (*url.URL, error) {
	domain = strings.ToLower(strings.TrimSpace(domain))
	if !strings.Contains(domain, "://") {
		domain = "https://" + domain
	}
	u, err := url.Parse(domain)
	if err == nil && u.User == nil && (u.Scheme == "https" || u.Scheme == "http") {
		if isLoopback(u) {
			return &url.URL{Scheme: u.Scheme, Host: u.Host}, nil
		}
		host := strings.TrimSuffix(u.Host, ".")
		if host == "admin.shopify.com" {
			name, _, _ := strings.Cut(strings.TrimPrefix(u.Path, "/store/"), "/")
			host = name + ".myshopify.com"
		}
		if hostPattern.MatchString(host) {
			return &url.URL{Scheme: "https", Host: host}, nil
		}
	}
	return nil, errors.New("the domain is not like acme.myshopify.com")
}

func isLoopback(u *url.URL) bool {
	ip, _ := netip.ParseAddr(u.Hostname())
	return ip.IsLoopback() || u.Hostname() == "localhost"
}

// complete checks the options and fills in their defaults.
func (o *Options) complete(home *url.URL) error {
	for _, token := range []*string{&o.PublicToken, &o.PrivateToken, &o.AdminToken, &o.ClientID, &o.ClientSecret} {
		if *token = strings.TrimSpace(*token); !tokenPattern.MatchString(*token) {
			return errors.New("a token has a space or a character that no token has; copy it again")
		}
	}
	switch {
	case (o.ClientID == "") != (o.ClientSecret == ""):
		return errors.New("set both ClientID and ClientSecret, or neither")
	case o.adminCredentials() > 1:
		return errors.New("set only one of ClientID, AdminTokenSource and AdminToken")
	case o.adminCredentials() > 0 && !strings.HasSuffix(home.Host, ".myshopify.com") && !isLoopback(home):
		// Any other domain may be served by someone who should not see the token.
		return fmt.Errorf("the Admin API needs the shop's myshopify.com domain, not %s", home.Host)
	}
	if err := o.checkMetafields(); err != nil {
		return err
	}
	o.Shop.ID = cmp.Or(o.Shop.ID, home.Host)
	o.Shop.Name = cmp.Or(o.Shop.Name, strings.TrimSuffix(home.Host, ".myshopify.com"))
	o.Shop.URL = cmp.Or(o.Shop.URL, home.String())
	o.PublicDiscountTag = cmp.Or(o.PublicDiscountTag, "public")
	o.CacheTTL = cmp.Or(o.CacheTTL, 30*time.Second)
	o.HTTPClient = cmp.Or(o.HTTPClient, defaultClient)
	return nil
}

func (o *Options) adminCredentials() (n int) {
	for _, set := range []bool{o.ClientID != "", o.AdminTokenSource != nil, o.AdminToken != ""} {
		if set {
			n++
		}
	}
	return n
}

func (o *Options) hasStorefrontToken() bool { return o.PublicToken != "" || o.PrivateToken != "" }

func (o *Options) checkMetafields() error {
	names := slices.AppendSeq(slices.Collect(maps.Values(o.Fields)), maps.Values(o.VariantFields))
	for _, name := range []string{o.SizeGuideMetafield, o.FAQMetafield} {
		if name != "" {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if !metafieldPattern.MatchString(name) {
			return fmt.Errorf("the metafield %q is not like custom.material", name)
		}
	}
	switch {
	case len(names) > 0 && !o.hasStorefrontToken():
		return errors.New("metafields need PublicToken or PrivateToken")
	case max(len(o.Fields), len(o.VariantFields)) > maxPage:
		return fmt.Errorf("at most %d metafields can be read", maxPage)
	}
	return nil
}

// extras returns the parts of the Storefront operations that these options call for.
func (o *Options) extras() map[extra]string {
	extras := map[extra]string{extraTags: "", extraPlans: "", extraPlanRequired: ""}
	if o.hasStorefrontToken() {
		extras[extraStock], extras[extraCostly] = "", ""
	}
	for e, names := range map[extra][]string{
		extraFields:        newFieldSet(o.Fields).metafields,
		extraVariantFields: newFieldSet(o.VariantFields).metafields,
		extraSizeGuide:     strings.Fields(o.SizeGuideMetafield),
		extraFAQs:          strings.Fields(o.FAQMetafield),
	} {
		if len(names) > 0 {
			extras[e] = identifiers(names...)
		}
	}
	return extras
}
