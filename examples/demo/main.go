// Command demo serves a sample store to people and to agents: web pages that
// carry the storefront tools over WebMCP, and an MCP endpoint for each tool set.
//
//	go run ./examples/demo
//	go run ./examples/demo -catalog products.csv -db store.db -client-config mcp.json
//
// Run it with -h for the flags. It takes no real payment, and anyone who can
// reach it can sign in as its one shopper.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	switch err := run(ctx, os.Args[1:], os.Stdout); {
	case errors.Is(err, errUsage):
		os.Exit(2)
	case err != nil && !errors.Is(err, flag.ErrHelp):
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

// run serves until ctx ends, and then lets the requests in progress finish.
func run(ctx context.Context, args []string, out io.Writer) (err error) {
	f, err := parseFlags(args)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", f.addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	home, err := f.homeURL(listener.Addr())
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	db, closeDB, err := openDB(ctx, f.db, log)
	if err != nil {
		return fmt.Errorf("-db: %w", err)
	}
	defer func() { err = errors.Join(err, closeDB()) }()
	a, err := newApp(ctx, f, home, db, log)
	if err != nil {
		return err
	}

	a.printAddresses(out, f.clientConfig)
	// The listener holds connections until Serve takes them, so clients may come now.
	if f.clientConfig != "" {
		if err := a.writeClientConfig(f.clientConfig); err != nil {
			return fmt.Errorf("-client-config: %w", err)
		}
	}

	server := &http.Server{
		Handler: a.mux, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 15*time.Second)
		defer cancel()
		return server.Shutdown(ctx)
	})
	group.Go(func() error { return a.store.Run(ctx) })
	return group.Wait()
}
