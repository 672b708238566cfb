package chat

import (
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat/trace"
	"bottega/backend/internal/llm"
)

// Streamed implements agent.Host.
func (t *turn) Streamed(delta llm.Delta) {
	switch {
	case delta.Retry != "":
		for _, id := range []int{t.reasoningItem, t.textItem} {
			if id != 0 {
				t.transcript.change(id, func(item *event.Item) { item.Text = "" })
			}
		}
		t.dropReply()
		notice := event.Item{Kind: event.NoticeItem, Text: delta.Retry}
		if delta.Wait > 0 {
			notice.RetryAtMS = time.Now().Add(delta.Wait).UnixMilli()
		}
		t.transcript.add(notice)
	case delta.WasText:
		if t.textItem != 0 {
			t.transcript.change(t.textItem, func(item *event.Item) { item.Kind, item.Text = event.ReasoningItem, delta.Reasoning })
		}
		t.reasoningItem, t.textItem = 0, 0
	case delta.Notice != "":
		t.notice(delta.Notice)
	case delta.Call != "":
		call := &event.ToolCall{Name: delta.Call, Status: event.CallStreaming}
		t.callItems = append(t.callItems, t.transcript.add(event.Item{Kind: event.ToolItem, Tool: call}))
	case delta.Reasoning != "":
		t.grow(&t.reasoningItem, event.ReasoningItem, delta.Reasoning)
	default:
		t.grow(&t.textItem, event.AssistantItem, delta.Text)
	}
}

// grow adds text to an item, which begins with the first text that is not blank.
func (t *turn) grow(id *int, kind event.ItemKind, text string) {
	if *id == 0 && strings.TrimSpace(text) != "" {
		*id = t.transcript.add(event.Item{Kind: kind})
	}
	if *id != 0 {
		t.transcript.extend(*id, text)
	}
}

// dropReply gives up on the calls that were announced and will not run.
func (t *turn) dropReply() {
	for _, id := range t.callItems {
		t.transcript.change(id, func(item *event.Item) { item.Tool.Status = event.CallStopped })
	}
	t.reasoningItem, t.textItem, t.callItems = 0, 0, nil
}

// Record implements agent.Host.
func (t *turn) Record(message llm.Message) error {
	if message.Role == llm.Assistant && t.textItem != 0 {
		t.transcript.change(t.textItem, func(item *event.Item) { item.Text = message.Text })
	}
	t.reasoningItem, t.textItem = 0, 0
	return t.save(message)
}

// Reminders implements agent.Host.
func (t *turn) Reminders() []string {
	t.reminders = append(t.reminders, t.attached()...)
	reminders := append(t.reminders, t.news()...)
	t.reminders = nil
	if t.subagent != nil {
		reminders = append(reminders, t.subagent.nextRound()...)
	}
	return append(reminders, t.standing()...)
}

// Polls implements agent.Host.
func (t *turn) Polls(effects tool.Effects) bool { return t.checkout.Polls(effects) }

// Yields implements agent.Host.
func (t *turn) Yields() bool {
	if sub := t.subagent; sub != nil {
		return sub.round >= sub.budget+graceRounds
	}
	return len(t.due()) > 0
}

// Begin implements agent.Host.
func (t *turn) Begin(call llm.Call) agent.Progress {
	if len(t.callItems) == 0 {
		t.Streamed(llm.Delta{Call: call.Name})
	}
	next := &card{turn: t, id: t.callItems[0], call: call}
	t.callItems = t.callItems[1:]
	return tracedCard{next, time.Now()}
}

// tracedCard tells the trace when its call has ended.
type tracedCard struct {
	*card
	begun time.Time
}

func (c tracedCard) End(result tool.Result, err error) {
	c.card.End(result, err)
	c.turn.trace.Tool(c.call, c.begun, result.Text, err)
	for _, made := range result.ModelCalls {
		request := llm.Request{Messages: []llm.Message{{Role: llm.User, Text: made.Prompt}}}
		call := trace.Call{Purpose: made.Purpose, Model: made.Model, Request: request, Exchange: made.Exchange, Profile: made.Profile}
		if c.turn.subagent != nil {
			call.Agent = c.turn.id.Chat
		}
		if err := c.turn.record(call); err != nil {
			c.turn.notice("Note: " + err.Error())
		}
	}
}
