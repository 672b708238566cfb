package transport

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
)

const (
	maxErrorBody = 64 << 10
	// maxRecorded is how much of a response is kept for the inspector.
	maxRecorded = 8 << 20
	maxDocument = 32 << 20
	maxStream   = 128 << 20 // events take some 300 bytes for each token
	// A local server can take minutes to load a model or to read a long prompt.
	defaultIdleTimeout = 10 * time.Minute
)

var (
	errSilent  = errors.New("the server stopped responding")
	errWebPage = errors.New("the server sent a web page")
)

// Call is one HTTP request and its response. It serves as go-openai's HTTP client, and adds what that
// library lacks: an idle timeout, limits, response headers on errors, and tolerant streams.
type Call struct {
	// Complete, if set, adds the history to a request's body, and returns the whole in the pieces of llm.Exchange.
	Complete func(body []byte) [][]byte

	endpoint Endpoint
	record   llm.Exchange
	header   http.Header
	streams  bool
	events   *eventStream
}

// Begin starts the record of a call.
func (e Endpoint) Begin(api setting.API) *Call {
	return &Call{endpoint: e, record: llm.Exchange{API: api, Started: time.Now()}}
}

// Base is the endpoint's base URL without its query, which Do adds.
func (c *Call) Base() string { return c.endpoint.Base() }

// End finishes the record. Its Err is cause, rewritten for the user.
func (c *Call) End(ctx context.Context, cause error) *llm.Exchange {
	c.record.Ended = time.Now()
	if cause != nil {
		c.record.Err = c.endpoint.explain(ctx, cause)
	}
	// LiteLLM's header says 0 when it is sent before the cost is known.
	if cost, err := strconv.ParseFloat(c.header.Get("X-Litellm-Response-Cost"), 64); err == nil && cost > 0 && cost < 1e6 {
		c.record.Cost = &cost
	}
	return &c.record
}

// Fetch reads JSON from an address. It posts body, if there is one.
func (c *Call) Fetch(ctx context.Context, address string, body []byte, into any) error {
	response, err := c.send(ctx, address, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(into)
}

func (c *Call) send(ctx context.Context, address string, body []byte) (*http.Response, error) {
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	return c.Do(request)
}

// Do sends the request. A status of 400 or more is a *Refusal.
func (c *Call) Do(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	request = request.Clone(ctx)
	c.endpoint.address(request)
	client := clientFor(request.URL)
	patience := cmp.Or(c.endpoint.IdleTimeout, defaultIdleTimeout)
	watched := &watchedBody{recorded: &c.record.Response, limit: maxDocument, ctx: ctx, cancel: cancel, patience: patience}
	// Keep-alives reset the idle timeout, and could continue forever.
	watched.began, watched.maxTime = time.Now(), max(time.Hour, 12*patience)
	watched.timer = time.AfterFunc(patience, func() { cancel(errSilent) })
	var response *http.Response
	err := c.recordBody(request)
	if err == nil {
		response, err = client.Do(request)
	}
	if err != nil {
		defer watched.release()
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	c.header, watched.body, response.Body = response.Header, response.Body, watched
	if err := refusalIn(response); err != nil {
		return nil, errors.Join(err, watched.Close())
	}
	if c.streams {
		watched.limit, c.events = maxStream, newEventStream(watched)
		response.Body = c.events
	}
	return response, nil
}

func (c *Call) recordBody(request *http.Request) error {
	if request.Method != http.MethodPost {
		return nil
	}
	body, err := io.ReadAll(request.Body)
	if c.record.Request = [][]byte{body}; c.Complete != nil {
		c.record.Request = c.Complete(body)
	}
	open := func() io.ReadCloser {
		unread := net.Buffers(slices.Clone(c.record.Request)) // reading uses the list up
		return io.NopCloser(&unread)
	}
	request.Body, request.ContentLength, request.GetBody = open(), 0, func() (io.ReadCloser, error) { return open(), nil }
	for _, piece := range c.record.Request {
		request.ContentLength += int64(len(piece))
	}
	return err
}

func refusalIn(response *http.Response) error {
	if response.StatusCode >= http.StatusBadRequest {
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
		return &Refusal{Status: response.StatusCode, body: body, header: response.Header}
	}
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		return errWebPage
	}
	return nil
}

// watchedBody gives up on a response that is silent for too long or has no end, and keeps a copy of what it reads.
type watchedBody struct {
	recorded          *[]byte
	body              io.ReadCloser
	read, limit       int
	ctx               context.Context
	cancel            context.CancelCauseFunc
	timer             *time.Timer
	began             time.Time
	patience, maxTime time.Duration
}

func (w *watchedBody) Read(p []byte) (int, error) {
	n, err := w.body.Read(p)
	w.timer.Reset(w.patience)
	*w.recorded = append(*w.recorded, p[:min(n, maxRecorded-len(*w.recorded))]...)
	if w.read += n; w.read > w.limit {
		return 0, overBytes("the response", w.limit)
	}
	if time.Since(w.began) > w.maxTime {
		return 0, limitError(fmt.Sprintf("the response lasted more than %.0f minutes", w.maxTime.Minutes()))
	}
	if err != nil && w.ctx.Err() != nil {
		err = context.Cause(w.ctx)
	}
	return n, err
}

func (w *watchedBody) Close() error {
	defer w.release()
	return w.body.Close()
}

func (w *watchedBody) release() {
	w.timer.Stop()
	w.cancel(nil)
}
