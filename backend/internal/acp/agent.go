package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"bottega/backend/event"
	"bottega/backend/internal/acp/preset"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/chat/trace"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/review"
)

const (
	// stopGrace is how long an agent has to finish a prompt after it is cancelled.
	stopGrace = time.Second
	// silenceLimit is how long it may send nothing during a prompt. Its commands may be silent for ten minutes.
	silenceLimit = 20 * time.Minute
)

var stopNotices = map[sdk.StopReason]string{
	sdk.StopReasonMaxTokens:       "%s reached its output token limit.",
	sdk.StopReasonMaxTurnRequests: "%s reached its limit of model requests for one turn.",
	sdk.StopReasonRefusal:         "%s refused to continue.",
}

// hosted is the chat.Agent of a running chat.
type hosted struct {
	pool     *Pool
	chat     string
	choice   event.ModelChoice
	reporter *chat.Reporter
	// turn is the last that it has run for.
	turn int
}

// Agent is the hosted agent that a chat has chosen. It starts when it is first run.
func (p *Pool) Agent(id string, choice event.ModelChoice, reporter *chat.Reporter) chat.Agent {
	return &hosted{pool: p, chat: id, choice: choice, reporter: reporter}
}

// Run implements chat.Agent.
func (a *hosted) Run(ctx context.Context, asked chat.Prompt) (string, error) {
	return a.run(ctx, asked, "")
}

// Compact implements chat.Agent. The history that counts is the agent's own.
func (a *hosted) Compact(ctx context.Context, asked chat.Prompt) (bool, error) {
	const command = "/compact"
	offer, err := a.pool.Store.AgentOffer(a.choice.Agent)
	if !slices.ContainsFunc(offer.Commands, func(offered event.Mention) bool { return offered.Text == command }) {
		return false, cmp.Or(err, errors.New(preset.Title(a.choice.Agent)+" has no command to summarise a chat"))
	}
	_, err = a.run(ctx, asked, command)
	return true, err
}

// run has the agent answer the history, or carry out a command of its own.
func (a *hosted) run(ctx context.Context, asked chat.Prompt, command string) (answer string, err error) {
	p := a.pool
	stored, err := p.storedSession(a.chat, a.choice.Agent)
	if err != nil {
		return "", err
	}
	if !continues(asked.History, stored, !asked.Resumed && a.turn != asked.Turn) {
		stored.ID, stored.Seen, stored.Digest = "", 0, ""
	}
	a.turn = asked.Turn
	err = p.using(ctx, a.chat, func(ctx context.Context, held *slot) (err error) {
		with, tracker, err := p.prepare(ctx, held, a.chat, a.choice.Agent, stored)
		if err != nil {
			return err
		}
		changes, err := tracker.beginTurn(ctx)
		if err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, a.endChanges(tracker, changes)) }()
		started := time.Now()
		if err = p.start(ctx, held, with, tracker); held.session == nil {
			return err
		}
		s := held.session
		t := &turn{hosted: a, session: s, changes: changes, exchange: llm.Exchange{API: event.AcpAPI, Started: started}}
		if err == nil && s.state.ID == "" {
			err = s.open(ctx, stored)
		}
		if err == nil {
			answer, err = t.answer(ctx, asked, command, s.state.Seen < stored.Seen)
		}
		p.keepOffer(s)
		// Only ending its processes guarantees that nothing more is written.
		if err != nil && (!t.woundUp || s.canResume()) {
			err = s.explain(err)
			held.end()
		}
		return cmp.Or(err, t.recordCall(err))
	})
	return answer, err
}

func (a *hosted) endChanges(tracker *tracker, command *review.Command) error {
	changes, err := tracker.end(command)
	if lost := changes.Lost; len(lost) > 0 {
		a.notice("Changed or deleted without a backup, so it cannot be restored: %s", strings.Join(lost, ", "))
	}
	return err
}

func (a *hosted) notice(format string, args ...any) {
	a.reporter.Streamed(llm.Delta{Notice: fmt.Sprintf(format, args...)})
}

// turn is one run of a hosted agent that has started.
type turn struct {
	*hosted
	session  *session
	changes  *review.Command
	exchange llm.Exchange
	// woundUp is set when the agent has answered a prompt that was stopped.
	woundUp bool
}

// answer sends what the agent has not seen, and stores its reply and how far it has come.
func (t *turn) answer(ctx context.Context, asked chat.Prompt, command string, sessionLost bool) (string, error) {
	s, history := t.session, asked.History
	if sessionLost {
		t.notice("%s could not resume its earlier session. It starts a new one, with this chat's messages but not its tool calls.", s.launch.Title)
	}
	if err := s.steer(ctx, t.choice, t.reporter.Mode(), t.pool.Careful()); err != nil {
		return "", err
	}
	t.pool.keepOffer(s)
	before, content := s.state, []sdk.ContentBlock{sdk.TextBlock(command)}
	if command == "" {
		content = t.unseen(asked)
		s.state.Seen, s.state.Digest = len(history), digest(history)
	}
	if err := t.pool.Store.SetAgentSession(t.chat, s.state); err != nil {
		return "", err
	}
	shown := newView(t)
	err := t.converse(ctx, shown, content)
	answer, said := shown.finish()
	t.exchange.Reply.Text, t.exchange.FirstToken = said, shown.began
	if err != nil && shown.began.IsZero() { // it may not have kept the message
		s.state = before
	} else if said != "" && command == "" {
		reply := llm.Message{Role: llm.Assistant, Text: said}
		err = cmp.Or(err, t.reporter.Record(reply))
		s.state.Seen, s.state.Digest = len(history)+1, digest(append(slices.Clip(history), reply))
	}
	if s.cost != nil {
		t.exchange.Cost = new(*s.cost - s.state.Cost)
		if *s.cost < s.state.Cost { // it counts from zero
			t.exchange.Cost = s.cost
		}
		s.state.Cost, s.cost = *s.cost, nil
	}
	return answer, cmp.Or(err, t.pool.Store.SetAgentSession(t.chat, s.state))
}

func (t *turn) unseen(asked chat.Prompt) []sdk.ContentBlock {
	s := t.session
	unseen, notes := asked.History[s.state.Seen:], t.reporter.TakeNotes()
	if len(unseen) == 0 || unseen[len(unseen)-1].Role != llm.User {
		if notes = append(notes, t.externalChanges()...); asked.Resumed || len(notes) == 0 {
			notes = append(notes, "Your last turn was interrupted. Continue from where it ended.")
		}
	}
	content, lostImages := blocks(unseen, notes, s.about.AgentCapabilities.PromptCapabilities.Image)
	if lostImages {
		t.notice("%s does not support images, so they were left out.", s.launch.Title)
	}
	return content
}

// converse sends a prompt. The protocol cannot carry the user's reason for a denial, so that is sent as another prompt.
func (t *turn) converse(ctx context.Context, shown *view, content []sdk.ContentBlock) error {
	s := t.session
	s.view = shown
	defer func() { s.view = nil }()
	for {
		var response sdk.PromptResponse
		err := s.request(sdk.AgentMethodSessionPrompt, sdk.PromptRequest{SessionId: sdk.SessionId(s.state.ID), Prompt: content})
		if err == nil {
			err = s.await(ctx, silenceLimit, s, &response)
		}
		if err != nil && ctx.Err() != nil {
			grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
			t.woundUp = shown.cancel() == nil && s.await(grace, stopGrace, s, &response) == nil
			cancel()
			err = ctx.Err()
		}
		t.count(response.Usage)
		if format := stopNotices[response.StopReason]; format != "" {
			t.notice(format, s.launch.Title)
		}
		denial := shown.takeDenial()
		if err != nil || denial == "" {
			return err
		}
		content = []sdk.ContentBlock{sdk.TextBlock(denial)}
	}
}

func (t *turn) count(used *sdk.Usage) {
	if used == nil {
		return
	}
	usage, number := &t.exchange.Usage, func(n *int64) int { return int(*cmp.Or(n, new(int64))) }
	usage.Input += int(max(used.InputTokens, used.TotalTokens-used.OutputTokens)) // some leave the cache out of the input
	usage.Output += int(used.OutputTokens)
	usage.CacheRead += number(used.CachedReadTokens)
	usage.CacheWrite += number(used.CachedWriteTokens)
	usage.Reasoning += number(used.ThoughtTokens)
}

// recordCall gives the inspector the messages of the run.
func (t *turn) recordCall(failure error) error {
	s := t.session
	sent, received := s.takeLog()
	t.exchange.Request, t.exchange.Response, t.exchange.Err, t.exchange.Ended = [][]byte{sent}, received, failure, time.Now()
	name := llm.Name{Provider: s.launch.Title, Model: cmp.Or(s.options.of(modelOption).value, s.launch.Title)}
	return t.reporter.Usage(trace.Call{Purpose: event.AgentCall, Model: name, Exchange: &t.exchange, Use: s.use})
}
