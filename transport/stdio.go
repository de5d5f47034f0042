package transport

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/internal/gate"
)

// ServeStdio serves the tools on standard input and output, which nothing else
// may use meanwhile. It returns nil when the client closes the input, and the
// context's error when that ends; calls in progress are canceled either way. Of
// opts, it uses Name, Version and Instructions.
//
// The caller is the process: one shopper, with a random ID. To be the same
// shopper at every start, pass a context from [tool.WithCaller].
//
// A line that is malformed, or past the limits that package tool sets on
// arguments, is answered with an error, and the session goes on. Up to 64 calls
// run at once, and no more start while the client is not reading.
func ServeStdio(ctx context.Context, tools *tool.Registry, opts *Options) error {
	return serveLines(ctx, tools, opts, os.Stdin, os.Stdout)
}

func serveLines(ctx context.Context, tools *tool.Registry, opts *Options, in io.Reader, out io.Writer) error {
	o := opts.withDefaults()
	server := o.newServer(tools)

	ex := &exchange{ctx: ctx, caller: tool.CallerFrom(ctx)}
	if ex.caller.ID == "" {
		ex.caller.ID = "process-" + rand.Text()
	}
	s := &screen{in: bufio.NewReaderSize(in, 64<<10), out: out, ctx: ctx, turn: make(chan struct{}, 1)}
	server.AddReceivingMiddleware(s.pace)
	err := server.Run(ex.attach(ctx), &mcp.IOTransport{Reader: s, Writer: s})
	return cmp.Or(ctx.Err(), err)
}

// A screen stands between the client and go-sdk, which ends the session without
// a word at the first line that it cannot take. It answers such lines itself.
type screen struct {
	in   *bufio.Reader
	line bytes.Reader // what go-sdk has yet to read of the current line

	ctx  context.Context
	turn chan struct{} // held during a write; go-sdk makes one for each message
	out  io.Writer
}

// maxRunning is how many requests of a session are worked on at once.
const maxRunning = 64

// pace holds requests back while the client is not reading, so that answers do
// not pile up in memory.
func (s *screen) pace(next mcp.MethodHandler) mcp.MethodHandler {
	running := make(chan struct{}, maxRunning)
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if !strings.HasPrefix(method, "tools/") && !strings.HasPrefix(method, "resources/") {
			return next(ctx, method, req)
		}
		if err := s.take(ctx, running); err != nil {
			return nil, err
		}
		defer func() { <-running }()
		if err := s.take(ctx, s.turn); err != nil {
			return nil, err
		}
		<-s.turn
		return next(ctx, method, req)
	}
}

// take waits for a place in places, unless ctx or the session ends.
func (s *screen) take(ctx context.Context, places chan struct{}) error {
	select {
	case places <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-s.ctx.Done():
		return s.ctx.Err()
	}
}

func (s *screen) Read(p []byte) (int, error) {
	for s.line.Len() == 0 {
		line, err := s.readLine()
		if len(line) == 0 {
			if err != nil {
				return 0, err
			}
			continue
		}
		code, message := checkLine(line)
		if code == 0 {
			s.line.Reset(append(line, '\n'))
		} else if _, err := s.Write(append(errorResponse(requestID(line), code, message), '\n')); err != nil {
			return 0, err
		}
	}
	return s.line.Read(p)
}

// readLine keeps up to four times the size limit, so that the refusal of a long
// line can carry its id. Clients write the id last, and wait for an answer with it.
func (s *screen) readLine() ([]byte, error) {
	var line []byte
	for {
		part, err := s.in.ReadSlice('\n')
		if len(line) < 4*jsonenc.MaxBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSpace(line), err
		}
	}
}

// Write returns when the session ends, even if the client never reads.
func (s *screen) Write(p []byte) (int, error) {
	if err := s.take(s.ctx, s.turn); err != nil {
		return 0, err
	}
	written, message := make(chan error, 1), bytes.Clone(p)
	go func() {
		_, err := s.out.Write(message)
		<-s.turn
		written <- err
	}()
	select {
	case err := <-written:
		return len(p), err
	case <-s.ctx.Done():
		return 0, s.ctx.Err()
	}
}

// Close leaves the process's files open.
func (s *screen) Close() error { return nil }

// checkLine returns the JSON-RPC error of a line, or a code of 0.
func checkLine(line []byte) (code int, message string) {
	if refusal := gate.Excess(line); refusal != nil {
		return codeRefused, refusal.Message
	}
	if !json.Valid(line) {
		return jsonrpc.CodeParseError, "the line is not one JSON value"
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil {
		return jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message"
	}
	return 0, ""
}

// requestID returns the id of a refused line, or nil if it cannot be read.
func requestID(line []byte) json.RawMessage {
	var msg struct{ ID json.RawMessage }
	if json.Unmarshal(line, &msg) != nil {
		return nil
	}
	return msg.ID
}
