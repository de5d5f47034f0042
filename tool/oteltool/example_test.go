package oteltool_test

import (
	"context"
	"log"
	"log/slog"
	"os"
	"time"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/middleware"
	"github.com/storetools/storetools/tool/oteltool"
)

func ExampleMiddleware() {
	tools, err := tool.NewRegistry(tool.New("opening_hours", "Say when the store is open.",
		func(context.Context, struct{}) (tool.Text, error) { return "9 to 5", nil }))
	if err != nil {
		log.Fatal(err)
	}
	logger := slog.New(slog.NewJSONHandler(os.Stderr, nil))

	tools.SetLogger(logger)
	tools.Use(
		oteltool.Middleware(nil),
		middleware.Log(logger),
		middleware.RateLimit(120, time.Minute, nil),
		middleware.Timeout(10*time.Second),
	)
}
