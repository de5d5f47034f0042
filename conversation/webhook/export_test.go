package webhook

import (
	"context"
	"net/http"

	"github.com/storetools/storetools/cart/record"
)

// DeliverOver is Deliver with no network, so that tests can run on a fake clock.
func DeliverOver(ctx context.Context, db record.DB, opts *Options, rt http.RoundTripper) {
	deliver(ctx, db, opts.withDefaults(), &http.Client{Transport: rt})
}
