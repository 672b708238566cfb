// Package rpc runs a program that speaks JSON-RPC on its standard streams, in the framing of the Language Server Protocol.
// Sending never blocks, so a hung program delays nobody.
package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"bottega/backend/fault"
	"bottega/backend/internal/proc"
)

// farewell is how long a program has to exit by itself.
const farewell = 200 * time.Millisecond

var (
	// ErrClosed means that the program has ended or sent invalid data.
	ErrClosed = jsonrpc2.ErrClosed
	// ErrUnknown is a Handler's answer to a method that it lacks.
	ErrUnknown = &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "method not found"}
)

// Refusal is an error that the program gave as its answer.
type Refusal struct {
	Code    int64
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// IsSuperseded reports whether a request was dropped because of a later change, and so is worth sending again.
func IsSuperseded(err error) bool {
	const serverCancelled, requestCancelled = -32802, -32800 // and between them, content modified
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Code >= serverCancelled && refusal.Code <= requestCancelled
}

// Handler takes the program's requests and notifications, one at a time and in order.
type Handler func(method string, params json.RawMessage) (any, error)

// Peer is a running program.
type Peer struct {
	conn   *jsonrpc2.Conn
	family *proc.Family
	lastID atomic.Uint64
	// logged is closed when the program's stderr has ended.
	logged chan struct{}
	stderr *os.File
}

// Start runs cmd, whose stderr goes to output. The caller must call End.
func Start(cmd *exec.Cmd, output io.Writer, handle Handler) (_ *Peer, err error) {
	var readers, writers [3]*os.File
	defer func() {
		closeAll(readers[0], writers[1], writers[2])
		if err != nil {
			closeAll(writers[0], readers[1], readers[2])
		}
	}()
	for n := range readers {
		if readers[n], writers[n], err = os.Pipe(); err != nil {
			return nil, err
		}
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = readers[0], writers[1], writers[2]
	p := &Peer{logged: make(chan struct{}), stderr: readers[2]}
	if p.family, err = proc.Start(cmd); err != nil {
		return nil, err
	}
	handler := jsonrpc2.HandlerWithError(guarded(handle)).SuppressErrClosed()
	p.conn = jsonrpc2.NewConn(context.Background(), newStream(readers[1], writers[0]), handler, jsonrpc2.SetLogger(log.New(output, "", 0)))
	go func() {
		defer close(p.logged)
		_, _ = io.Copy(output, p.stderr)
	}()
	go func() {
		p.family.Wait()
		_ = p.conn.Close() // a child of the program may be keeping its output open
	}()
	return p, nil
}

func guarded(handle Handler) func(context.Context, *jsonrpc2.Conn, *jsonrpc2.Request) (any, error) {
	return func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (result any, err error) {
		params := json.RawMessage("null")
		if request.Params != nil {
			params = *request.Params
		}
		err = fault.Catch(request.Method, func() (err error) {
			result, err = handle(request.Method, params)
			return err
		})
		if request.Notif && errors.Is(err, ErrUnknown) {
			return nil, nil
		}
		return result, err
	}
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// Notify sends a notification. If that fails, Done says so.
func (p *Peer) Notify(method string, params any) {
	_ = p.conn.Notify(context.Background(), method, params)
}

// Answer waits for the result of a request. If ctx ends first, it cancels the request.
type Answer func(ctx context.Context, result any) error

// Ask sends a request at once, so that it keeps its place among the notifications.
func (p *Peer) Ask(method string, params any) Answer {
	id := p.lastID.Add(1)
	waiter, err := p.conn.DispatchCall(context.Background(), method, params, jsonrpc2.PickID(jsonrpc2.ID{Num: id}))
	return func(ctx context.Context, result any) error {
		if err != nil {
			return err
		}
		failure := waiter.Wait(ctx, result)
		if refusal, ok := errors.AsType[*jsonrpc2.Error](failure); ok {
			return &Refusal{refusal.Code, refusal.Message}
		}
		if failure != nil && ctx.Err() != nil {
			p.Notify("$/cancelRequest", map[string]any{"id": id})
		}
		return failure
	}
}

// Done is closed once nothing more can be sent or received.
func (p *Peer) Done() <-chan struct{} { return p.conn.DisconnectNotify() }

// End asks the program to exit, kills any remaining processes, and returns its exit code.
func (p *Peer) End() int {
	ctx, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	if p.Ask("shutdown", nil)(ctx, nil) == nil {
		p.Notify("exit", nil)
	}
	select {
	case <-p.logged:
	case <-ctx.Done():
	}
	p.family.End()
	_ = p.conn.Close()
	_ = p.stderr.Close()
	if p.family.Lives() {
		return -1
	}
	return p.family.Wait()
}
