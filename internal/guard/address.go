package guard

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// MaxURL is the length in bytes of the longest URL that [CheckURL] accepts.
const MaxURL = 2048

// CheckURL returns an [ErrRefused] that says why, if the client would refuse
// this URL on sight. It resolves no name: that is checked on each connection.
func CheckURL(raw string, allowLoopback bool) error {
	if len(raw) > MaxURL {
		return refuse("The URL is longer than 2,048 characters.")
	}
	u, err := url.Parse(raw)
	if err != nil {
		return refuse(notHTTPS)
	}
	return check(u, allowLoopback)
}

const notHTTPS = "The URL must be a whole HTTPS address, such as https://example.com/path."

func refuse(message string) error { return catalog.Errorf(codeRefused, "%s", message) }

func check(u *url.URL, allowLoopback bool) error {
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	addr, err := netip.ParseAddr(host)
	literal := err == nil
	loopback := addr.IsLoopback() || host == "localhost" || strings.HasSuffix(host, ".localhost")
	switch {
	case u.User != nil:
		return refuse("The URL must not hold a user name or password.")
	case loopback && allowLoopback && (u.Scheme == "http" || u.Scheme == "https"):
		return nil
	case u.Scheme != "https" || host == "":
		return refuse(notHTTPS)
	case loopback || literal && !public(addr.Unmap()):
		return ErrRefused
	}
	return nil
}

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")

	// What IANA's special-purpose registries set aside, beyond what netip knows.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),
		netip.MustParsePrefix("100.64.0.0/10"), // carrier-grade NAT, and some clouds' own services
		netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("192.0.2.0/24"),
		netip.MustParsePrefix("192.88.99.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"),
		netip.MustParsePrefix("198.51.100.0/24"),
		netip.MustParsePrefix("203.0.113.0/24"),
		netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("2001::/23"), // Teredo among others
		netip.MustParsePrefix("2001:db8::/32"),
		netip.MustParsePrefix("2002::/16"), // 6to4, which can wrap any IPv4 address
		netip.MustParsePrefix("3fff::/20"),

		netip.MustParsePrefix("168.63.129.16/32"), // Azure's host agent, in public space
	}
)

func public(a netip.Addr) bool {
	if nat64.Contains(a) { // how an IPv6-only network reaches IPv4
		a = netip.AddrFrom4([4]byte(a.AsSlice()[12:]))
	}
	return a.IsGlobalUnicast() && !a.IsPrivate() && (a.Is4() || globalIPv6.Contains(a)) &&
		!slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(a) })
}
