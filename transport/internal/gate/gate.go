// Package gate holds the checks that every transport makes before it looks at
// a request. Each refusal is a [tool.Error] with an HTTP status, which the
// transport sends in its own protocol.
package gate

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/storetools/storetools/tool"
)

// A Gate refuses requests that a hostile web page could make a browser send.
type Gate struct {
	hosts   []string
	origins *http.CrossOriginProtection
}

// New returns a Gate that takes the given public hosts on loopback
// connections. With nil origins, it refuses every cross-origin request.
func New(hosts []string, origins *http.CrossOriginProtection) *Gate {
	g := &Gate{origins: origins}
	if origins == nil {
		g.origins = http.NewCrossOriginProtection()
	}
	for _, h := range hosts {
		g.hosts = append(g.hosts, hostname(h))
	}
	return g
}

// Check refuses a cross-origin request, and one that reached a loopback address
// under a foreign name, which is what DNS rebinding looks like.
func (g *Gate) Check(r *http.Request) *tool.Error {
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok && local.IP.IsLoopback() {
		if host := hostname(r.Host); !isLoopback(host) && !slices.Contains(g.hosts, host) {
			return &tool.Error{
				Status:  http.StatusForbidden,
				Message: fmt.Sprintf("host %q is not served here; behind a reverse proxy, name it in Options.Hosts", host),
			}
		}
	}
	if g.origins.Check(r) != nil {
		return &tool.Error{Status: http.StatusForbidden, Message: "cross-origin requests are refused"}
	}
	return nil
}

func hostname(hostport string) string {
	host, _, err := net.SplitHostPort(hostport)
	if err != nil {
		host = strings.Trim(hostport, "[]")
	}
	return strings.ToLower(host)
}

func isLoopback(host string) bool {
	// Browsers resolve these names themselves, so no DNS server can rebind them.
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return true
	}
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback()
}
