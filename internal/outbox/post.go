package outbox

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/storetools/storetools/internal/wait"
)

// SecretPrefix starts a signing secret, whose rest is its key in base64.
const SecretPrefix = "whsec_"

// SigningKey returns the key in a secret.
func SigningKey(secret string) ([]byte, error) {
	return base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, SecretPrefix))
}

// A Refusal is the error for an answer whose status is not 2xx.
type Refusal struct {
	Status     int
	RetryAfter time.Duration
}

func (r *Refusal) Error() string {
	return "the receiver answered with status " + strconv.Itoa(r.Status)
}

// An Endpoint is an address that takes webhooks.
type Endpoint struct {
	Client *http.Client
	URL    string
	Key    []byte
	Header http.Header // further headers, if any
}

// Post sends a body, signed as https://www.standardwebhooks.com specifies.
func (e Endpoint) Post(ctx context.Context, id string, body []byte) error {
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, e.Key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)

	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	maps.Copy(req.Header, e.Header)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Webhook-Id", id)
	req.Header.Set("Webhook-Timestamp", timestamp)
	req.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	resp, err := e.Client.Do(req)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err // for the log, without a URL that may hold a secret
	} else if err != nil {
		return err
	}
	defer resp.Body.Close()
	_, _ = io.Copy(io.Discard, resp.Body) // so that the connection can be used again
	if resp.StatusCode/100 != 2 {
		return &Refusal{resp.StatusCode, wait.RetryAfter(resp.Header)}
	}
	return nil
}
