package oauth_test

import (
	"context"
	"log"
	"net/http"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport"
	"github.com/storetools/storetools/transport/oauth"
)

func ExampleProtect() {
	ctx, mux := context.Background(), http.NewServeMux()
	tools, err := tool.NewRegistry(tool.New("whoami", "Name the shopper.", func(ctx context.Context, _ struct{}) (tool.Text, error) {
		return tool.Text(tool.CallerFrom(ctx).ID), nil
	}, tool.SignIn("profile")))
	if err != nil {
		log.Fatal(err)
	}

	bearer, err := oauth.Protect(ctx, mux, oauth.Config{
		Issuer: "https://login.shop.example",
		URL:    "https://shop.example/mcp",
	})
	if err != nil {
		log.Fatal(err)
	}
	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{Bearer: bearer}))
}
