package catalogfile_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/internal/testutil"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	testutil.Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestSourceFollowsAFile(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "feed"), googleCSV)
	source := &catalogfile.Source{Location: path, Currency: "USD"}
	first := testutil.Must(source.Load(t.Context()))(t)

	write(t, path, "<html>")
	for range 2 {
		_, err := source.Load(t.Context())
		testutil.Contains(t, fmt.Sprint(err), path, "web page")
	}
	write(t, path, googleCSV)
	if !slices.Equal(first, testutil.Must(source.Load(t.Context()))(t)) {
		t.Error("the same bytes were parsed again")
	}
	write(t, path, strings.Replace(googleCSV, "8.50", "9.50", 1))
	testutil.Equal(t, "price", usd(950), testutil.Must(source.Load(t.Context()))(t)[1].Variants[0].Price)
}

func TestSourceNeedsALocation(t *testing.T) {
	_, err := (&catalogfile.Source{Currency: "USD"}).Load(t.Context())
	testutil.Contains(t, fmt.Sprint(err), "no Location")
}

func TestSalesFollowTheClock(t *testing.T) {
	for name, file := range map[string]string{
		"Google":            "id,title,price,sale_price,sale_price_effective_date\nA,Hat,20,12,2000-01-03T00:00+0200/2000-01-04T22:00Z\n",
		"Google, with days": "id,title,price,sale_price,sale_price_effective_date\nA,Hat,20,12,2000-01-03/2000-01-04\n",
		"WooCommerce":       "Name,Regular price,Sale price,Date sale price starts,Date sale price ends\nHat,20,12,2000-01-03 0:00:00,2000-01-04\n",
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { // whose clock starts on 2000-01-01
				zone := time.FixedZone("", 2*60*60)
				source := &catalogfile.Source{Location: write(t, filepath.Join(t.TempDir(), "feed"), file), Currency: "USD", TimeZone: zone}
				before := testutil.Must(source.Load(t.Context()))(t)
				testutil.Equal(t, "next change", time.Date(2000, 1, 3, 0, 0, 0, 0, zone), source.NextChange())

				time.Sleep(time.Until(source.NextChange()))
				during := testutil.Must(source.Load(t.Context()))(t)
				testutil.Equal(t, "next change", time.Date(2000, 1, 5, 0, 0, 0, 0, zone), source.NextChange())

				testutil.Check(t, os.Remove(source.Location)) // a sale ends all the same
				time.Sleep(time.Until(source.NextChange()))
				after := testutil.Must(source.Load(t.Context()))(t)
				testutil.Equal(t, "prices", []int64{2000, 1200, 2000}, []int64{before[0].Variants[0].Price.Amount, during[0].Variants[0].Price.Amount, after[0].Variants[0].Price.Amount})
				testutil.Equal(t, "next change", time.Time{}, source.NextChange())
				if _, err := source.Load(t.Context()); !errors.Is(err, os.ErrNotExist) {
					t.Errorf("got %v for a missing file", err)
				}
			})
		})
	}
}

func TestExpiredItemsAreSoldOut(t *testing.T) {
	products := read(t, "id,title,price,link,expiration_date\nA,Hat,2,,2001-01-01\nB,Cap,2,,2999-01-01\n", "USD")
	testutil.Equal(t, "availability", []bool{false, true}, []bool{products[0].Available(), products[1].Available()})
}

func TestSourceFollowsAURL(t *testing.T) {
	var downloads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/feed":
			if r.Header.Get("If-None-Match") == `"1"` {
				w.WriteHeader(http.StatusNotModified)
				return
			}
			downloads.Add(1)
			w.Header().Set("ETag", `"1"`)
			fmt.Fprint(w, googleRSS)
		case "/cut":
			w.Header().Set("Content-Length", "5000")
			fmt.Fprint(w, googleCSV)
		case "/huge":
			w.Header().Set("Content-Length", "600000000")
		case "/hung":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()

	source := &catalogfile.Source{Location: server.URL + "/feed", Currency: "USD"}
	first, second := testutil.Must(source.Load(t.Context()))(t), testutil.Must(source.Load(t.Context()))(t)
	if len(first) != 2 || !slices.Equal(first, second) || downloads.Load() != 1 {
		t.Errorf("got %d products, and then %d, in %d downloads", len(first), len(second), downloads.Load())
	}

	for path, says := range map[string]string{"/cut": "unexpected EOF", "/huge": "512 MiB", "/gone": "404", "/hung": context.DeadlineExceeded.Error()} {
		source := &catalogfile.Source{Location: server.URL + path + "?token=secret", Currency: "USD"}
		if path == "/hung" {
			source.Timeout = 20 * time.Millisecond
		}
		if _, err := source.Load(t.Context()); err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q and no token", path, err, says)
		}
	}
}

// served answers requests from a folder, without a socket, so that the clock can be a test's.
type served string

func (dir served) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
	return w.Result(), nil
}

func TestAStoreFollowsItsSource(t *testing.T) {
	for _, kind := range []string{"file", "URL"} {
		t.Run(kind, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				const header = "id,title,price,availability,sale_price,sale_price_effective_date\n"
				dir := t.TempDir()
				path := write(t, filepath.Join(dir, "feed"), header+"A,Hat,20,in_stock,,\n")
				feed := &catalogfile.Source{Location: path, Currency: "USD"}
				if kind == "URL" {
					feed.Location, feed.Client = "https://shop.example/feed", &http.Client{Transport: served(dir)}
				}
				load := func(ctx context.Context, _ string) ([]*catalog.Product, error) { return feed.Load(ctx) }
				store := testutil.Must(memory.Mirror(t.Context(), memory.Data{}, memory.Source{Load: load, Every: time.Minute, Next: feed.NextChange}))(t)
				var log strings.Builder
				store.Logger = slog.New(slog.NewTextHandler(&log, nil))
				id := testutil.Must(store.CartService().Edit(t.Context(), "", cart.Add(cart.Entry{VariantID: "A", Quantity: 1})))(t).ID

				for _, step := range []struct{ why, file, want string }{
					{"a new price", header + "A,Hat,22,in_stock,12,2000-01-01T02:30Z/2000-01-01T03:30Z\n", "$22.00 true"},
					{"an error page", "<html>", "$22.00 true"},
					{"a sale starts though the file is empty", "", "$12.00 true"},
					{"and ends though it has no rows", header, "$22.00 true"},
					{"sold out", header + "A,Hat,22,out_of_stock,,\n", "$22.00 false"},
				} {
					write(t, path, step.file)
					time.Sleep(time.Hour)
					item := testutil.Must(store.CartService().Cart(t.Context(), id))(t).Lines[0].Item
					testutil.Equal(t, step.why, step.want, fmt.Sprint(item.Variant.Price, " ", item.Available()))
				}
				testutil.Contains(t, log.String(), "last good copy", "web page")
			})
		})
	}
}
