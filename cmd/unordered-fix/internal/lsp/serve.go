// Package lsp is a language server over the sorter package: diagnostics, quick fixes and
// source.fixAll, with full document sync.
package lsp

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"tflint-ruleset-unordered/sorter"
)

// Serve talks to one editor until it says exit or hangs up. Every check starts from options.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options sorter.Options) error {
	ctx, exit := context.WithCancel(ctx)
	defer exit()
	conn := newConn(in, out)
	s := &server{
		client:    protocol.ClientDispatcher(conn),
		lifetime:  ctx,
		exit:      exit,
		workspace: workspace{options: options, documents: map[string]document{}},
		stopCheck: func() {},
	}
	// protocol.NewServer would handle messages concurrently, and so reorder edits.
	conn.Go(ctx, resilient(protocol.CancelHandler(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler))))
	select {
	case <-ctx.Done():
		return nil
	case <-conn.Done():
		return conn.Err()
	}
}

// resilient keeps the connection open, which a panic or a failed notification would close.
func resilient(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		// jsonrpc2 recycles ctx on return, which crashes a derived context that still watches it.
		result, err := guard(func() (any, error) { return handle(context.WithoutCancel(ctx), request) })
		if err != nil && !request.IsCall() {
			slog.Warn("notification ignored", "method", request.Method(), "error", err)
			err = nil
		}
		return result, err
	}
}

// guard turns a panic into an error.
func guard[T any](work func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

func newConn(in io.Reader, out io.Writer) jsonrpc2.Conn {
	stream := struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out}
	return jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(stream), jsonrpc2.WithCodec(codec{}))
}

// codec encodes the protocol's union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
