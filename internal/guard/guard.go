// Package guard makes requests to addresses that a caller supplied, such as a
// webhook's, without letting them reach the network that the server is in.
package guard

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/storetools/storetools/catalog"
)

const (
	codeRefused  catalog.Code = "address_refused"
	codeTooLarge catalog.Code = "response_too_large"
)

// The client's own errors, which match under [errors.Is]. Their messages are
// fit for a model to read.
var (
	ErrRefused  error = &catalog.Error{Code: codeRefused, Message: "The address is not a public one."}
	ErrTooLarge error = &catalog.Error{Code: codeTooLarge, Message: "The response is too large."}
)

// Options configures [NewClient].
type Options struct {
	AllowLoopback bool          // lets requests reach this machine, also over plain HTTP
	Timeout       time.Duration // for a request and the reading of its body; zero means 10 s
	MaxBytes      int64         // of a response body, decompressed; zero means 1 MiB
}

// NewClient returns a client that speaks HTTPS to public addresses only. It
// uses no proxy, and returns a redirect as the response without following it.
func NewClient(opts *Options) *http.Client {
	return newClient(opts, net.DefaultResolver.LookupNetIP, new(net.Dialer).DialContext)
}

type (
	lookupFunc = func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dialFunc   = func(ctx context.Context, network, address string) (net.Conn, error)
)

func newClient(opts *Options, lookup lookupFunc, dial dialFunc) *http.Client {
	o := *cmp.Or(opts, &Options{})
	o.Timeout = cmp.Or(o.Timeout, 10*time.Second)
	o.MaxBytes = cmp.Or(o.MaxBytes, 1<<20)
	to := func(allowed func(netip.Addr) bool) *http.Transport {
		return &http.Transport{
			DialContext:            dialer{lookup, dial, allowed, o.Timeout}.dialContext,
			ForceAttemptHTTP2:      true,
			TLSHandshakeTimeout:    o.Timeout,
			IdleConnTimeout:        90 * time.Second,
			MaxIdleConns:           100,
			MaxIdleConnsPerHost:    8,
			MaxResponseHeaderBytes: 64 << 10,
		}
	}
	return &http.Client{
		Timeout:       o.Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &transport{
			opts:   o,
			secure: to(func(a netip.Addr) bool { return public(a) || o.AllowLoopback && a.IsLoopback() }),
			plain:  to(netip.Addr.IsLoopback),
		},
	}
}

type transport struct {
	opts          Options
	secure, plain *http.Transport
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := check(req.URL, t.opts.AllowLoopback); err != nil {
		if req.Body != nil {
			req.Body.Close()
		}
		return nil, err
	}
	next := t.secure
	if req.URL.Scheme == "http" {
		next = t.plain
	}
	resp, err := next.RoundTrip(req)
	if err == nil {
		resp.Body = limitedBody{http.MaxBytesReader(nil, resp.Body, t.opts.MaxBytes)}
	}
	return resp, err
}

func (t *transport) CloseIdleConnections() {
	t.secure.CloseIdleConnections()
	t.plain.CloseIdleConnections()
}

type limitedBody struct{ io.ReadCloser }

func (b limitedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = ErrTooLarge
	}
	return n, err
}

type dialer struct {
	lookup  lookupFunc
	dial    dialFunc
	allowed func(netip.Addr) bool
	timeout time.Duration
}

// dialContext connects to the very addresses that it checked, so a name cannot
// resolve to one thing for the check and to another for the connection.
func (d dialer) dialContext(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, d.timeout)
	defer cancel()
	addrs, err := d.lookup(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	for _, a := range addrs {
		if !d.allowed(a.Unmap()) {
			return nil, ErrRefused
		}
	}
	err = ErrRefused
	for _, a := range addrs {
		// A dead address must leave time for the others.
		attempt, cancel := context.WithTimeout(ctx, d.timeout/time.Duration(min(len(addrs), 4)))
		var conn net.Conn
		conn, err = d.dial(attempt, network, net.JoinHostPort(a.Unmap().String(), port))
		cancel()
		if err == nil {
			return conn, nil
		}
	}
	return nil, err
}
