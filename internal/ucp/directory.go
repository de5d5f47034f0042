package ucp

import (
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/guard"
)

// A Directory fetches the profiles of other parties. Anyone can name a URL, so
// its memory is bounded, and failures do not push out the profiles that work.
type Directory struct {
	client        *http.Client
	allowLoopback bool
	found, failed *lru.Cache[string, fetched]
	fetches       singleflight.Group
}

type fetched struct {
	profile *Profile
	err     error
	until   time.Time
}

// NewDirectory returns an empty Directory.
func NewDirectory(allowLoopback bool) *Directory {
	found, _ := lru.New[string, fetched](1024) // fails only for a size below 1
	failed, _ := lru.New[string, fetched](256)
	return &Directory{
		client:        guard.NewClient(&guard.Options{AllowLoopback: allowLoopback, Timeout: 5 * time.Second, MaxBytes: 256 << 10}),
		allowLoopback: allowLoopback,
		found:         found, failed: failed,
	}
}

// Knows reports whether the URL has given a profile before.
func (d *Directory) Knows(url string) bool { return d.found.Contains(url) }

// Profile returns the profile at a URL, whatever its version. Its errors are the
// context's, or have the code [BadProfileURL], [ProfileUnreachable] or [ProfileMalformed].
func (d *Directory) Profile(ctx context.Context, url string) (*Profile, error) {
	for _, cache := range []*lru.Cache[string, fetched]{d.found, d.failed} {
		if known, ok := cache.Get(url); ok && time.Now().Before(known.until) {
			return known.profile, known.err
		}
	}
	if err := guard.CheckURL(url, d.allowLoopback); err != nil {
		return nil, catalog.Errorf(BadProfileURL, "The profile's URL cannot be used. %v", err)
	}
	url = strings.Clone(url) // or the cache could pin the whole request
	done := d.fetches.DoChan(url, func() (any, error) {
		p, lifetime, err := d.fetch(context.WithoutCancel(ctx), url)
		if err != nil {
			d.found.Remove(url)
			d.failed.Add(url, fetched{nil, err, time.Now().Add(time.Second)})
		} else {
			d.found.Add(url, fetched{p, nil, time.Now().Add(lifetime)})
		}
		return p, err
	})
	select {
	case r := <-done:
		p, _ := r.Val.(*Profile)
		return p, r.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

var maxAge = regexp.MustCompile(`(?i)\bmax-age=(\d{1,9})`)

func (d *Directory) fetch(ctx context.Context, url string) (*Profile, time.Duration, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, 0, catalog.Errorf(BadProfileURL, "The profile's URL is malformed.")
	}
	req.Header.Set("Accept", "application/json")
	resp, err := d.client.Do(req)
	if errors.Is(err, guard.ErrRefused) {
		return nil, 0, catalog.Errorf(BadProfileURL, "The profile is not at a public address.")
	}
	if err != nil {
		return nil, 0, catalog.Errorf(ProfileUnreachable, "The server of the profile did not answer.")
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, 0, catalog.Errorf(ProfileUnreachable, "The server of the profile answered with status %d.", resp.StatusCode)
	}
	body, err := io.ReadAll(resp.Body)
	if errors.Is(err, guard.ErrTooLarge) {
		return nil, 0, catalog.Errorf(ProfileMalformed, "The profile is larger than 256 KiB.")
	}
	if err != nil {
		return nil, 0, catalog.Errorf(ProfileUnreachable, "The profile was cut short.")
	}
	seconds := 0
	if m := maxAge.FindStringSubmatch(resp.Header.Get("Cache-Control")); m != nil {
		seconds, _ = strconv.Atoi(m[1])
	}
	p, err := ParseProfile(body)
	return p, min(max(time.Duration(seconds)*time.Second, time.Minute), time.Hour), err
}
