package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"bottega/backend/internal/proc/stdio"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	errEnded  = stdio.ErrEnded
	errSignIn = errors.New("it needs a sign-in: open Settings in the window, and choose Sign in under MCP")
	// errForgotten means that a remote server has not run a request, since it no longer knows the session.
	errForgotten = errors.New("its session has expired")
	errTooLong   = stdio.ErrTooLong
)

// broken reports whether an error is the connection's, and not one request's.
func broken(err error) bool {
	if errors.Is(err, errSignIn) || errors.As(err, new(httpError)) {
		return false
	}
	_, unreachable := errors.AsType[*url.Error](err)
	// The SDK also takes a server's own errors for a closed connection, if they have certain codes.
	closed := errors.Is(err, sdk.ErrConnectionClosed) && strings.Contains(err.Error(), "is closing")
	return unreachable || closed || slices.ContainsFunc([]error{errEnded, errTooLong, sdk.ErrSessionMissing, io.EOF}, func(end error) bool { return errors.Is(err, end) })
}

// explain leaves out the layers that an error has come through, and the definition's secrets.
func (l *link) explain(err error) error {
	for _, plain := range []error{errSignIn, errTooLong, errForgotten, context.Canceled} {
		if errors.Is(err, plain) {
			return plain
		}
	}
	text := fmt.Sprint(err)
	status, refused := errors.AsType[httpError](err)
	failed, unreachable := errors.AsType[*url.Error](err)
	answer, answered := errors.AsType[*jsonrpc.Error](err)
	switch {
	case refused:
		text = status.Error()
	case unreachable:
		text = "it cannot be reached: " + failed.Err.Error()
	case broken(err) && l.process != nil:
		text = l.process.ExitReport()
	case broken(err):
		text = errEnded.Error()
	case answered && answer.Code != codeRejected:
		text = fmt.Sprintf("it returned an error: %s (code %d)", answer.Message, answer.Code)
	case l.process != nil && l.session == nil:
		text += l.process.LastOutput()
	}
	return errors.New(l.secrets.Replace(text))
}

// codeRejected is how the SDK marks a request that its transport could not deliver.
const codeRejected = -32005
