package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/proc/stdio"
)

const (
	defaultTimeout = 2 * time.Minute
	// maxCall bounds a request that keeps reporting progress, and the timeout of a definition.
	maxCall       = time.Hour
	progressPause = 100 * time.Millisecond
	pingTimeout   = 3 * time.Second
)

// request is one that is under way.
type request struct {
	Follower
	token string
	// ctx ends once it has been answered or given up.
	ctx context.Context
	// progress holds the latest report that has not been shown.
	progress chan event.McpProgress
	// tasks are run by the goroutine that made the request, with its timeout paused.
	tasks chan func()
	forms int
	// visits has, by their ids, a way to end the wait for each page that the user is asked to visit. The link's lock guards it.
	visits map[string]context.CancelCauseFunc
}

type requestKey struct{}

// exchange sends a request and waits for its answer. Its errors are fit for the model.
func exchange[T any](ctx context.Context, l *link, follow Follower, send func(context.Context, sdk.Meta) (*T, error)) (*T, error) {
	r := &request{
		Follower: follow, token: rand.Text(), progress: make(chan event.McpProgress, 1),
		tasks: make(chan func()), visits: map[string]context.CancelCauseFunc{},
	}
	var end context.CancelCauseFunc
	r.ctx, end = context.WithCancelCause(context.WithValue(ctx, requestKey{}, r))
	defer end(nil)
	defer context.AfterFunc(l.server.ctx, func() { end(errReplaced) })()
	defer l.track(r)()

	var answer *T
	answered := make(chan error, 1)
	go func() { // a write to a server that is not reading would ignore cancellation
		attempt := func() (err error) {
			answer, err = send(r.ctx, sdk.Meta{"progressToken": r.token})
			return err
		}
		answered <- safely(func() error { return l.afterVisits(r, attempt) })
		end(errAnswered)
	}()
	timeout := time.Duration(min(l.server.Timeout, maxCall.Seconds()) * float64(time.Second))
	err := r.wait(answered, cmp.Or(timeout, defaultTimeout))
	switch {
	case err == nil:
		return answer, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	end(err)
	return nil, l.failed(err)
}

var (
	errAnswered = errors.New("the request has been answered")
	errSilent   = errors.New("it did not respond")
)

func (r *request) wait(answered <-chan error, timeout time.Duration) error {
	silence, overdue := time.NewTimer(timeout), time.After(maxCall)
	defer silence.Stop()
	progress := r.progress
	var rested <-chan time.Time
	for {
		select {
		case <-r.ctx.Done():
			if cause := context.Cause(r.ctx); !errors.Is(cause, errAnswered) {
				return cause
			}
			return <-answered
		case <-silence.C:
			return fmt.Errorf("%w within %v", errSilent, timeout)
		case <-overdue:
			return fmt.Errorf("%w within %v", errSilent, maxCall)
		case <-rested:
			progress = r.progress
			continue
		case report := <-progress:
			if progress, rested = nil, time.After(progressPause); r.Progress != nil {
				r.Progress(report)
			}
		case task := <-r.tasks:
			task()
		}
		silence.Reset(timeout)
	}
}

// failed ends a link that is of no more use, so that the next request finds a new one.
func (l *link) failed(err error) error {
	const unknown = "\nThe call may or may not have taken effect. "
	why, next := l.explain(err), ""
	switch {
	case errors.Is(err, errForgotten):
		l.end(err)
	case errors.Is(err, errReplaced):
		next = unknown + "Check that before you repeat it."
	case errors.Is(err, errSilent) && l.responds():
		next = unknown + `The user can allow more time with "timeout" in its definition.`
	case errors.Is(err, errSilent) || broken(err):
		l.end(err)
		next = unknown + "The server is started again for the next call."
	case !errors.As(err, new(*jsonrpc.Error)) && strings.HasPrefix(err.Error(), "calling "): // the SDK could not read the answer
		next = "\nIts response violates the protocol. The call has probably taken effect: check that before you repeat it."
	}
	return fmt.Errorf("the MCP server %q failed: %w%s", l.server.Name, why, next)
}

// responds treats any answer to a ping, even an error, as proof that the server is alive.
func (l *link) responds() bool {
	ctx, cancel := context.WithTimeout(l.ctx, pingTimeout)
	defer cancel()
	answered := make(chan struct{})
	go func() {
		defer fault.Survive("the MCP client")
		if _ = l.session.Ping(ctx, nil); ctx.Err() == nil {
			close(answered)
		}
	}()
	return stdio.Within(pingTimeout, answered)
}

func (l *link) track(r *request) (forget func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.requests = append(l.requests, r)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.requests = slices.DeleteFunc(l.requests, func(other *request) bool { return other == r })
	}
}

func (l *link) progressed(_ context.Context, notice *sdk.ProgressNotificationClientRequest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.requests {
		if p := notice.Params; p.ProgressToken == any(r.token) {
			select {
			case <-r.progress:
			default:
			}
			r.progress <- event.McpProgress{Done: p.Progress, Total: p.Total, Message: oneLine(p.Message)}
		}
	}
}
