package catalogfile

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"sync"
	"time"

	"github.com/storetools/storetools/catalog"
)

const (
	defaultTimeout = 2 * time.Minute
	dueTimeout     = 10 * time.Second // while a sale waits to start or end
)

// A Source is a product file that is read again and again, for a store that
// follows it while serving. Set its fields before the first call, and do not copy
// it afterwards. It is safe for concurrent use.
type Source struct {
	// Location is a file's path, or an http or https URL. It is trusted as the
	// app's own setting, so it must never come from a shopper.
	Location string
	// Currency is the ISO 4217 code of the file's prices.
	Currency string
	// TimeZone applies to the file's dates and times that name no zone. Nil means UTC.
	TimeZone *time.Location
	// Client fetches a URL. Nil means [http.DefaultClient].
	Client *http.Client
	// Timeout limits each download. Zero means two minutes.
	Timeout time.Duration

	loading sync.Mutex // guards the fields down to mu
	good    *contents  // of the last file that loaded
	sum     [sha256.Size]byte
	etag    string
	current []*catalog.Product

	mu   sync.Mutex
	next time.Time
}

// Load returns the products that are for sale now, by the rules of [Read]. The
// caller must not modify them.
//
// If the file's bytes are those of the last successful call, and no sale has
// started or ended since, Load parses nothing and returns the same slice. It does
// not download a file whose ETag the server confirms.
//
// A failure leaves the Source as it was. Sales still start and end while the file
// cannot be loaded. Once the time of [Source.NextChange] has passed, Load limits the
// download to ten seconds. If the load fails, it returns the products of the last good
// file at their new prices, with no error. The call after that reports the failure.
//
// Errors name only the host of a URL, since the rest often holds a secret.
func (s *Source) Load(ctx context.Context) ([]*catalog.Product, error) {
	if s.Location == "" {
		return nil, errors.New("catalogfile: the Source has no Location")
	}
	s.loading.Lock()
	defer s.loading.Unlock()
	due := func() bool {
		next := s.NextChange()
		return !next.IsZero() && !time.Now().Before(next)
	}
	timeout := cmp.Or(s.Timeout, defaultTimeout)
	if due() {
		timeout = min(timeout, dueTimeout)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	changed, err := s.refresh(ctx)
	if changed || due() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.current, s.next = s.good.at(time.Now())
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name(), err)
	}
	return s.current, nil
}

// NextChange returns when the products that Load last returned go out of date,
// because a sale starts or ends or an item expires. It is zero if they never do.
func (s *Source) NextChange() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.next
}

func (s *Source) name() string {
	if !isWebAddress(s.Location) {
		return s.Location
	}
	if u, err := url.Parse(s.Location); err == nil {
		return "the feed at " + u.Host
	}
	return "the feed"
}

var errNotModified = errors.New("not modified")

func (s *Source) refresh(ctx context.Context) (changed bool, err error) {
	var file []byte
	var etag string
	if isWebAddress(s.Location) {
		file, etag, err = s.download(ctx)
	} else {
		file, err = readSettled(s.Location)
	}
	if errors.Is(err, errNotModified) {
		return false, nil
	} else if withURL, ok := errors.AsType[*url.Error](err); ok {
		return false, withURL.Err
	} else if err != nil {
		return false, err
	}
	sum := sha256.Sum256(file)
	if changed = sum != s.sum; changed {
		c, err := parse(bytes.NewReader(file), s.Currency, cmp.Or(s.TimeZone, time.UTC))
		if err != nil {
			return false, err
		}
		s.good = c
	}
	s.sum, s.etag = sum, etag
	return changed, nil
}

func (s *Source) download(ctx context.Context) (file []byte, etag string, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, s.Location, nil)
	if err != nil {
		return nil, "", err
	}
	if s.etag != "" {
		req.Header.Set("If-None-Match", s.etag)
	}
	resp, err := cmp.Or(s.Client, http.DefaultClient).Do(req)
	if err != nil {
		return nil, "", err
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode == http.StatusNotModified && s.etag != "":
		return nil, "", errNotModified
	case resp.StatusCode != http.StatusOK:
		return nil, "", fmt.Errorf("the server answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	case resp.ContentLength > maxFileSize:
		return nil, "", tooLarge(maxFileSize)
	}
	file, err = readAtMost(resp.Body, maxFileSize)
	return file, resp.Header.Get("ETag"), err
}

// readSettled refuses a file that changes while it is read, since a half-written
// table could load as a shorter catalog.
func readSettled(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	before, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if before.Size() > maxFileSize {
		return nil, tooLarge(maxFileSize)
	}
	file, err := readAtMost(f, maxFileSize)
	if err != nil {
		return nil, err
	}
	if after, err := f.Stat(); err == nil && before.Mode().IsRegular() && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())) {
		return nil, errors.New("the file is still being written")
	}
	return file, nil
}

func readAtMost(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err == nil && int64(len(data)) > limit {
		return nil, tooLarge(limit)
	}
	return data, err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
}
