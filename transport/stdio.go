package transport

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"os"
	"sync"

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
// A line that is malformed, larger than 4 MiB or nested deeper than 64 is
// answered with an error, and the session goes on.
func ServeStdio(ctx context.Context, tools *tool.Registry, opts *Options) error {
	return serveLines(ctx, tools, opts, os.Stdin, os.Stdout)
}

func serveLines(ctx context.Context, tools *tool.Registry, opts *Options, in io.Reader, out io.Writer) error {
	o := opts.withDefaults()
	server := o.newServer()
	mount(server, tools, nil)

	ex := &exchange{ctx: ctx, caller: tool.CallerFrom(ctx)}
	if ex.caller.ID == "" {
		ex.caller.ID = "process-" + rand.Text()
	}
	s := &screen{in: bufio.NewReaderSize(in, 64<<10), out: out}
	return server.Run(ex.attach(ctx), &mcp.IOTransport{Reader: s, Writer: s})
}

// A screen stands between the client and go-sdk, which ends the session without
// a word at the first line that it cannot take. It answers such lines itself.
type screen struct {
	in   *bufio.Reader
	line bytes.Reader // what go-sdk has yet to read of the current line

	mu  sync.Mutex // go-sdk writes each message in one call
	out io.Writer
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

// readLine keeps somewhat more of a line than is allowed, as clients write the id
// last and wait for an answer that has it.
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

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out.Write(p)
}

// Close leaves the process's files open.
func (s *screen) Close() error { return nil }

// checkLine returns the JSON-RPC error of a line, or a code of 0.
func checkLine(line []byte) (code int, message string) {
	switch {
	case len(line) > jsonenc.MaxBytes:
		return codeRefused, gate.ErrTooLarge.Message
	case jsonenc.DeeperThan(line, jsonenc.MaxDepth):
		return codeRefused, gate.ErrTooDeep.Message
	case !json.Valid(line):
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
