// Command shopifycheck tries the Shopify backend on your own shop. It only reads,
// and prints what works, what is denied and what to change.
//
//	go run ./examples/shopifycheck acme.myshopify.com
//
// It uses whichever of SHOPIFY_PUBLIC_TOKEN, SHOPIFY_PRIVATE_TOKEN,
// SHOPIFY_CLIENT_ID, SHOPIFY_CLIENT_SECRET and SHOPIFY_ADMIN_TOKEN are set. It
// prints no token and nothing about a customer. Its exit status is 1 if a check fails.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/storetools/storetools/backend/shopify"
)

func main() {
	if err := run(context.Background(), os.Args[1:], os.Getenv, os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, getenv func(string) string, out io.Writer) error {
	c := &checker{opts: shopify.Options{
		PublicToken:  getenv("SHOPIFY_PUBLIC_TOKEN"),
		PrivateToken: getenv("SHOPIFY_PRIVATE_TOKEN"),
		ClientID:     getenv("SHOPIFY_CLIENT_ID"),
		ClientSecret: getenv("SHOPIFY_CLIENT_SECRET"),
		AdminToken:   getenv("SHOPIFY_ADMIN_TOKEN"),
		Fields:       map[string]string{},
	}}
	flags := flag.NewFlagSet("shopifycheck", flag.ContinueOnError)
	flags.StringVar(&c.handle, "product", "", "the `handle` of the product to try; by default the best seller")
	flags.StringVar(&c.order, "order", "", "the `number` of a recent order to look up")
	flags.StringVar(&c.cart, "cart", "", "the `value` of your browser's cart cookie, to read that cart")
	flags.StringVar(&c.opts.SizeGuideMetafield, "size-guide", "", "the `metafield` that holds size guides")
	flags.StringVar(&c.opts.FAQMetafield, "faq", "", "the `metafield` that holds product FAQs")
	flags.Func("field", "a product `metafield` to read, such as custom.material; may be repeated", func(name string) error {
		c.opts.Fields[name] = name
		return nil
	})
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() != 1 {
		return errors.New("usage: shopifycheck [flags] acme.myshopify.com")
	}
	var err error
	if c.store, err = shopify.New(flags.Arg(0), &c.opts); err != nil {
		return err
	}
	c.store.Logger = slog.New(denials{out})

	failed := 0
	for i, check := range checks {
		found, err := check.run(c, ctx)
		verdict := "ok"
		if a, ok := errors.AsType[advice](err); ok {
			verdict, found = "note", string(a)
		} else if err != nil {
			verdict, found = "FAILED", strings.TrimPrefix(err.Error(), "shopify: ")
			failed++
		}
		fmt.Fprintf(out, "%-7s%-17s%s\n", verdict, check.name, found)
		if i == 0 && err != nil {
			return errors.New("the other checks need a product")
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d checks failed", failed, len(checks))
	}
	return nil
}

// An advice is the outcome of a check that found nothing broken, and something to change.
type advice string

func (a advice) Error() string { return string(a) }

// denials prints what the backend logs when it goes on without a field.
type denials struct{ out io.Writer }

func (d denials) Enabled(context.Context, slog.Level) bool { return true }
func (d denials) WithAttrs([]slog.Attr) slog.Handler       { return d }
func (d denials) WithGroup(string) slog.Handler            { return d }

func (d denials) Handle(_ context.Context, r slog.Record) (err error) {
	attrs := map[string]string{}
	for a := range r.Attrs {
		attrs[a.Key] = a.Value.String()
	}
	if attrs["needs"] != "" {
		_, err = fmt.Fprintf(d.out, "%-7s%-16s It is left out. To read it, the app needs %s.\n", "denied", attrs["field"], attrs["needs"])
	}
	return err
}
