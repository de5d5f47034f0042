package oauth

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
)

const (
	fetchTimeout = 10 * time.Second
	minFetchGap  = 5 * time.Second
	keyLifetime  = 15 * time.Minute
)

// keys are the issuer's public keys. Left alone, an [oidc.RemoteKeySet] would call
// the issuer for every forged token, and would trust a withdrawn key until one
// came. So it fetches through keys.RoundTrip, and is replaced from time to time.
type keys struct {
	url    string
	client *http.Client
	logger *slog.Logger

	current atomic.Pointer[keySet]

	mu       sync.Mutex
	document []byte // the last good one
	tried    time.Time
}

type keySet struct {
	*oidc.RemoteKeySet
	expires time.Time
}

func (k *keys) VerifySignature(ctx context.Context, token string) ([]byte, error) {
	set := k.current.Load()
	if set == nil || time.Now().After(set.expires) {
		through := oidc.ClientContext(context.Background(), &http.Client{Transport: k})
		set = &keySet{oidc.NewRemoteKeySet(through, k.url), time.Now().Add(keyLifetime)}
		k.current.Store(set)
	}
	return set.VerifySignature(ctx, token)
}

// RoundTrip answers with the newest key document that there is.
func (k *keys) RoundTrip(r *http.Request) (*http.Response, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if time.Since(k.tried) >= minFetchGap {
		if err := k.fetch(r.Context()); err != nil {
			cmp.Or(k.logger, slog.Default()).WarnContext(r.Context(), "fetching the issuer's keys failed, so the last ones stay in use", "error", err)
		}
	}
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(k.document))}, nil
}

func (k *keys) fetch(ctx context.Context) error {
	defer func() { k.tried = time.Now() }()
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, k.url, nil)
	if err != nil {
		return err
	}
	resp, err := k.client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	document, err := io.ReadAll(io.LimitReader(resp.Body, 1<<20))
	if err != nil {
		return err
	}
	var set struct{ Keys []json.RawMessage }
	if resp.StatusCode != http.StatusOK || json.Unmarshal(document, &set) != nil || set.Keys == nil {
		return fmt.Errorf("%s answered with status %d and no key set", k.url, resp.StatusCode)
	}
	k.document = document
	return nil
}
