package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/config/mcpfile"
)

const (
	accept  = "accept"
	decline = "decline"
	cancel  = "cancel"

	maxFormMessage = 4000
)

// errVisited ends the wait for the user, once the server says that they have done what its page asked.
var errVisited = errors.New("the page has been visited")

// elicit puts a server's question to the user of the request that it belongs to. Older servers do not say
// which that is, so the latest is taken.
func (l *link) elicit(ctx context.Context, question *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
	r, _ := ctx.Value(requestKey{}).(*request)
	l.mu.Lock()
	if r == nil && len(l.requests) > 0 {
		r = l.requests[len(l.requests)-1]
	}
	l.mu.Unlock()
	if r == nil || r.Ask == nil {
		l.server.log.note("Nobody was available to answer: " + oneLine(question.Params.Message))
		return &sdk.ElicitResult{Action: decline}, nil
	}
	return l.ask(ctx, r, question.Params), nil
}

func (l *link) ask(ctx context.Context, r *request, question *sdk.ElicitParams) *sdk.ElicitResult {
	asking, withdraw := context.WithCancelCause(r.ctx)
	defer withdraw(nil)
	defer context.AfterFunc(ctx, func() { withdraw(nil) })()
	l.mu.Lock()
	r.visits[question.ElicitationID] = withdraw
	l.mu.Unlock()
	answered := make(chan *sdk.ElicitResult, 1)
	task := func() {
		result := &sdk.ElicitResult{Action: cancel}
		defer func() { answered <- result }()
		result = r.converse(asking, question)
	}
	select {
	case r.tasks <- task:
		return <-answered
	case <-asking.Done():
		return &sdk.ElicitResult{Action: cancel}
	}
}

// converse shows a form until its answers fit.
func (r *request) converse(ctx context.Context, question *sdk.ElicitParams) *sdk.ElicitResult {
	if question.URL != "" && mcpfile.CheckURL(question.URL) != nil {
		return &sdk.ElicitResult{Action: decline}
	}
	fields := fieldsOf(question.RequestedSchema)
	for {
		r.forms++
		form := event.McpForm{Serial: r.forms, Message: clip.Head(question.Message, maxFormMessage), URL: question.URL}
		for _, f := range fields {
			form.Fields = append(form.Fields, f.McpField)
		}
		choices, err := r.Ask(ctx, form)
		switch {
		case question.URL != "" && (len(choices) > 0 || errors.Is(context.Cause(ctx), errVisited)):
			return &sdk.ElicitResult{Action: accept}
		case err != nil:
			return &sdk.ElicitResult{Action: cancel}
		case len(choices) == 0:
			return &sdk.ElicitResult{Action: decline}
		}
		if content, fits := fill(fields, choices); fits {
			return &sdk.ElicitResult{Action: accept, Content: content}
		}
	}
}

func (l *link) visited(_ context.Context, notice *sdk.ElicitationCompleteNotificationRequest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.requests {
		if withdraw := r.visits[notice.Params.ElicitationID]; withdraw != nil {
			withdraw(errVisited)
		}
	}
}

// afterVisits makes an attempt, and another if the server first wants the user to visit some pages and they do.
func (l *link) afterVisits(r *request, attempt func() error) error {
	err := attempt()
	var wanted struct{ Elicitations []sdk.ElicitParams }
	if refused, ok := errors.AsType[*jsonrpc.Error](err); !ok || refused.Code != sdk.CodeURLElicitationRequired || json.Unmarshal(refused.Data, &wanted) != nil {
		return err
	}
	for _, page := range wanted.Elicitations {
		if r.Ask == nil || l.ask(r.ctx, r, &page).Action != accept {
			return fmt.Errorf("it first needs the user to visit %s (%s), which they have not done", page.URL, oneLine(page.Message))
		}
	}
	return attempt()
}
