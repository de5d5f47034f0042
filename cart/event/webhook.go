package event

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/storetools/storetools/internal/outbox"
)

// Webhook returns a Handler that posts each event as JSON to an address of the
// app's own, which may be on a private network. Any answer but a 2xx status is a
// failure, and a redirect is not followed.
//
// Requests are signed as https://www.standardwebhooks.com specifies, so a receiver
// can check them with any of that project's libraries. The secret is "whsec_" and
// then at least 24 random bytes in base64.
func Webhook(address, secret string) (Handler, error) {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("event: a webhook's address must be an HTTPS or HTTP URL")
	}
	key, err := outbox.SigningKey(secret)
	if err != nil || len(key) < 24 {
		return nil, errors.New(`event: a webhook's secret must be "whsec_" and then at least 24 bytes in base64`)
	}
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return func(ctx context.Context, e Event) error {
		body, err := json.Marshal(e)
		if err != nil {
			return err
		}
		return outbox.Endpoint{Client: client, URL: address, Key: key}.Post(ctx, e.ID, body)
	}, nil
}
