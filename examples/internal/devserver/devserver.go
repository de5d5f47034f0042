// Package devserver is the part of an example that a real app already has: flags, an
// HTTP server and a login. It also writes the configuration that MCP clients need.
package devserver

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

// Main parses the flags, with -addr and -client-config among them, and calls run with
// a server that listens. The context ends on an interrupt. An error ends the process.
func Main(run func(context.Context, *Server) error) {
	addr := flag.String("addr", "127.0.0.1:8080", "`HOST:PORT` to listen on; port 0 picks a free one")
	config := flag.String("client-config", "", "`FILE` to write an MCP client configuration to, once the server is ready")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	s, err := Listen(*addr, *config)
	if err == nil {
		err = run(ctx, s)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A Server serves MCP endpoints.
type Server struct {
	URL string        // such as "http://127.0.0.1:8080"
	Mux http.ServeMux // for what the client configuration does not list

	listener   net.Listener
	configFile string
	endpoints  map[string]endpoint
}

// An endpoint is an entry of the client configuration.
type endpoint struct {
	Type    string            `json:"type"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
}

// Listen returns a server on addr. If configFile is not empty, Serve writes it.
func Listen(addr, configFile string) (*Server, error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, err
	}
	return &Server{URL: "http://" + listener.Addr().String(), listener: listener, configFile: configFile, endpoints: map[string]endpoint{}}, nil
}

// Handle serves h at /mcp/NAME, and tells clients to send it a bearer token.
func (s *Server) Handle(name, token string, h http.Handler) {
	path := "/mcp/" + name
	s.Mux.Handle(path, h)
	s.endpoints[name] = endpoint{"http", s.URL + path, map[string]string{"Authorization": "Bearer " + token}}
	log.Print("serving ", s.URL, path)
}

// Serve answers requests and runs work until ctx ends, or one of the two fails. The
// requests under way finish before work is stopped.
func (s *Server) Serve(ctx context.Context, work func(context.Context) error) error {
	defer s.listener.Close()
	if s.configFile != "" {
		if err := s.writeConfig(); err != nil {
			return err
		}
	}
	server := &http.Server{Handler: &s.Mux, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	working, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return work(working) })
	group.Go(func() error {
		if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		defer stopWork()
		<-ctx.Done()
		ctx, cancel := context.WithTimeout(working, 30*time.Second)
		defer cancel()
		return server.Shutdown(ctx)
	})
	return group.Wait()
}

// writeConfig writes the file all at once, so that a script can wait for it to appear.
// Only its owner may read it.
func (s *Server) writeConfig() error {
	file, err := os.CreateTemp(filepath.Dir(s.configFile), ".client-config-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	encoder := json.NewEncoder(file)
	encoder.SetIndent("", "  ")
	if err := errors.Join(encoder.Encode(map[string]any{"mcpServers": s.endpoints}), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.configFile)
}

// Login stands in for a shop's own. It returns a new bearer token, and a function that
// identifies the token's holder as the shopper and refuses anyone else.
func Login(shopper string) (token string, identify func(*http.Request) (string, error)) {
	token = rand.Text()
	return token, func(r *http.Request) (string, error) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) == 0 {
			return "", errors.New("not signed in")
		}
		return shopper, nil
	}
}
