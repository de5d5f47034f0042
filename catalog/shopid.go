package catalog

import (
	"cmp"
	"net/url"
	"strings"
)

// DefaultShopID returns the id of a shop that was given none: the host of its URL, with
// the port unless that is the usual one, and the path. "https://mall.example/alice/" gives
// "mall.example/alice". With no host it is "shop".
func DefaultShopID(shopURL string) string {
	u, err := url.Parse(shopURL)
	if err != nil {
		return "shop"
	}
	id := u.Hostname()
	if port := u.Port(); port != "" && port != map[string]string{"http": "80", "https": "443"}[u.Scheme] {
		id = u.Host
	}
	return cmp.Or(id+strings.TrimRight(u.EscapedPath(), "/"), "shop")
}
