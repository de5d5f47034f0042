package guard

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

var errUnreachable = errors.New("unreachable")

// network stands in for the resolver and the dialer. It opens no socket.
type network struct {
	addrs  string // what every name resolves to
	reply  string // sent to any request; if empty, dialing fails
	dialed []string
}

func (n *network) lookup(_ context.Context, _, host string) ([]netip.Addr, error) {
	if a, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{a}, nil
	}
	var addrs []netip.Addr
	for a := range strings.FieldsSeq(n.addrs) {
		addrs = append(addrs, netip.MustParseAddr(a))
	}
	return addrs, nil
}

func (n *network) dial(_ context.Context, _, address string) (net.Conn, error) {
	n.dialed = append(n.dialed, address)
	if n.reply == "" {
		return nil, errUnreachable
	}
	client, server := net.Pipe()
	go func() {
		defer server.Close()
		if _, err := http.ReadRequest(bufio.NewReader(server)); err == nil {
			_, _ = io.WriteString(server, n.reply)
			_, _ = io.Copy(io.Discard, server)
		}
	}()
	return client, nil
}

func (n *network) get(opts *Options, url string) (status int, err error) {
	client := newClient(opts, n.lookup, n.dial)
	defer client.CloseIdleConnections()
	resp, err := client.Get(url)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	_, err = io.ReadAll(resp.Body)
	return resp.StatusCode, err
}

func TestRefusesWhatIsNotPublic(t *testing.T) {
	for a := range strings.FieldsSeq(`0.0.0.0 0.1.2.3 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1
		172.16.0.1 192.168.1.1 192.0.0.8 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1
		::ffff:127.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2001::1 2002:a00:1::1 fc00::1 fe80::1 fec0::1 ff02::1`) {
		for _, url := range []string{"https://" + net.JoinHostPort(a, "443"), "https://hooks.example"} {
			n := &network{addrs: "93.184.215.14 " + a}
			if _, err := n.get(nil, url); !errors.Is(err, ErrRefused) || n.dialed != nil {
				t.Errorf("%s at %s: got %v and dialed %v, want a refusal", url, a, err, n.dialed)
			}
		}
	}
}

func TestDials(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://proxy.example:3128")
	for _, tt := range []struct {
		reason, url, addrs string
		loopback           bool
		want               []string // nil for a refusal
	}{
		{"each checked address, and no proxy", "https://a.example", "2606:2800::1 93.184.215.14", false, []string{"[2606:2800::1]:443", "93.184.215.14:443"}},
		{"NAT64 of a public address", "https://a.example", "64:ff9b::5db8:d70e", false, []string{"[64:ff9b::5db8:d70e]:443"}},
		{"plain HTTP", "http://a.example", "93.184.215.14", false, nil},
		{"credentials", "https://u:p@a.example", "93.184.215.14", false, nil},
		{"a number that the resolver reads as loopback", "https://2130706433", "127.0.0.1", false, nil},
		{"loopback when allowed", "http://localhost:81", "127.0.0.1", true, []string{"127.0.0.1:81"}},
		{"the option opens no private network", "https://a.example", "10.0.0.1", true, nil},
		{"nor plain HTTP elsewhere", "http://a.localhost", "93.184.215.14", true, nil},
	} {
		n := &network{addrs: tt.addrs}
		_, err := n.get(&Options{AllowLoopback: tt.loopback}, tt.url)
		if diff := cmp.Diff(tt.want, n.dialed); diff != "" || errors.Is(err, ErrRefused) != (tt.want == nil) {
			t.Errorf("%s: got %v; dialed (-want +got):\n%s", tt.reason, err, diff)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, tt := range []struct {
		reason, reply string
		status        int
		err           error
	}{
		{"a body at the limit", "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\n1234", 200, nil},
		{"a body past it", "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n12345", 200, ErrTooLarge},
		{"a redirect", "HTTP/1.1 302 Found\r\nLocation: /next\r\nContent-Length: 0\r\n\r\n", 302, nil},
		{"a body that stalls", "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\n1", 200, context.DeadlineExceeded},
	} {
		synctest.Test(t, func(t *testing.T) {
			n := &network{addrs: "127.0.0.1", reply: tt.reply}
			status, err := n.get(&Options{AllowLoopback: true, MaxBytes: 4, Timeout: time.Second}, "http://localhost")
			if status != tt.status || !errors.Is(err, tt.err) {
				t.Errorf("%s: got %d, %v; want %d, %v", tt.reason, status, err, tt.status, tt.err)
			}
		})
	}
}

func TestCheckURL(t *testing.T) {
	for url, ok := range map[string]bool{
		"https://a.example/hook?x=1": true,
		"HTTPS://A.example:8443":     true,
		"a.example/hook":             false,
		"https:///hook":              false,
		"https://a b":                false,
		"ftp://a.example":            false,
		"https://LOCALHOST./":        false,
		"https://[fe80::1%25eth0]/":  false,

		"https://a.example/" + strings.Repeat("x", MaxURL): false,
	} {
		if err := CheckURL(url, false); (err == nil) != ok {
			t.Errorf("CheckURL(%.40q) = %v, want accepted: %t", url, err, ok)
		}
	}
}
