package chat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/chat/trace"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/llm"
)

// Reporter shows and stores what an Agent does. It is not safe for concurrent use.
type Reporter struct {
	turn *turn
	// These items show the reply that is streaming.
	reasoningItem, textItem int

	mu sync.Mutex
	// open are the cards whose calls have not ended, oldest first.
	open []*Card
}

// Streamed shows the next piece of a reply.
func (r *Reporter) Streamed(delta llm.Delta) {
	transcript := &r.turn.transcript
	switch {
	case delta.Retry != "":
		for _, id := range []int{r.reasoningItem, r.textItem} {
			if id != 0 {
				transcript.change(id, func(item *event.Item) { item.Text = "" })
			}
		}
		r.dropReply()
		notice := event.Item{Kind: event.NoticeItem, Text: delta.Retry}
		if delta.Wait > 0 {
			notice.RetryAtMS = time.Now().Add(delta.Wait).UnixMilli()
		}
		transcript.add(notice)
	case delta.WasText:
		if r.textItem != 0 {
			transcript.change(r.textItem, func(item *event.Item) { item.Kind, item.Text = event.ReasoningItem, delta.Reasoning })
		}
		r.reasoningItem, r.textItem = 0, 0
	case delta.Notice != "":
		r.turn.notice(delta.Notice)
	case delta.Call != "":
		if r.card(delta.CallID) != nil { // some servers give every call the same id
			delta.CallID = ""
		}
		r.announce(llm.Call{ID: delta.CallID, Name: delta.Call})
	case delta.Reasoning != "":
		r.grow(&r.reasoningItem, event.ReasoningItem, delta.Reasoning)
	default:
		r.grow(&r.textItem, event.AssistantItem, delta.Text)
	}
}

// EndText makes the next streamed text start a new item.
func (r *Reporter) EndText() { r.reasoningItem, r.textItem = 0, 0 }

// Mode is the chat's mode as it is now.
func (r *Reporter) Mode() event.Mode { return r.turn.role.rights().Mode }

// grow adds text to an item, which begins with the first text that is not blank.
func (r *Reporter) grow(id *int, kind event.ItemKind, text string) {
	if *id == 0 && strings.TrimSpace(text) != "" {
		*id = r.turn.transcript.add(event.Item{Kind: kind})
	}
	if *id != 0 {
		r.turn.transcript.extend(*id, text)
	}
}

// Call returns the open card for this call's id, adding one if needed. Later text appears after the card.
func (r *Reporter) Call(call llm.Call) *Card {
	card := r.card(call.ID)
	if card == nil {
		card = r.announce(call)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if call.Name != "" {
		card.call = call
	}
	if card.begun.IsZero() {
		card.begun, r.reasoningItem, r.textItem = time.Now(), 0, 0
	}
	return card
}

func (r *Reporter) card(id string) *Card {
	r.mu.Lock()
	defer r.mu.Unlock()
	if at := slices.IndexFunc(r.open, func(card *Card) bool { return card.call.ID == id }); at >= 0 {
		return r.open[at]
	}
	return nil
}

func (r *Reporter) announce(call llm.Call) *Card {
	item := event.Item{Kind: event.ToolItem, Tool: &event.ToolCall{Name: call.Name, Status: event.CallStreaming}}
	card := &Card{turn: r.turn, item: r.turn.transcript.add(item), call: call}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open = append(r.open, card)
	return card
}

// closeCards takes the cards that match off the open list.
func (r *Reporter) closeCards(matches func(*Card) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open = slices.DeleteFunc(r.open, matches)
}

// dropReply ends the streaming reply, and gives up on the calls that have not ended.
func (r *Reporter) dropReply() {
	r.reasoningItem, r.textItem = 0, 0
	r.closeCards(func(card *Card) bool {
		r.turn.transcript.change(card.item, func(item *event.Item) { *item, _ = settled(*item) })
		return true
	})
}

// Record adds a message to the history, and stores it with all that has been shown. An error should end the run.
func (r *Reporter) Record(message llm.Message) error {
	if message.Role == llm.Assistant && r.textItem != 0 {
		r.turn.transcript.change(r.textItem, func(item *event.Item) { item.Text = message.Text })
	}
	thoughtItem := r.reasoningItem
	r.reasoningItem, r.textItem = 0, 0
	r.nameCards(message.Calls)
	err := r.turn.save(message)
	if message.Role == llm.Assistant && err == nil {
		var thought event.Item
		if thoughtItem != 0 {
			thought, _ = r.turn.transcript.last(func(item event.Item) bool { return item.ID == thoughtItem })
		}
		r.turn.tell(r.turn.ctx, hooks.Reply(thought.Text, message.Text)...)
	}
	return err
}

// nameCards gives a reply's final ids to the cards that a server announced without one, or with another.
func (r *Reporter) nameCards(calls []llm.Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	unmatched := slices.DeleteFunc(slices.Clone(calls), func(call llm.Call) bool {
		return slices.ContainsFunc(r.open, func(card *Card) bool { return card.call.ID == call.ID })
	})
	for _, card := range r.open {
		if len(unmatched) > 0 && card.begun.IsZero() && !slices.ContainsFunc(calls, func(call llm.Call) bool { return call.ID == card.call.ID }) {
			card.call.ID, unmatched = unmatched[0].ID, unmatched[1:]
		}
	}
}

const summarised = "Summarised the chat"

// Compacted stores a compaction of the history, with the request's size before and after.
func (r *Reporter) Compacted(compaction llm.Compaction, before, after event.ContextUse) error {
	// An earlier call, if stored later, would bring back the earlier size.
	if err := cmp.Or(r.turn.meter.trace.Flush(), r.turn.Store.Compact(r.turn.id, compaction, after)); err != nil {
		return fmt.Errorf("cannot save the chat: %w", err)
	}
	what := "Shortened tool output"
	if compaction.Summary != nil {
		what = summarised
		if r.turn == r.turn.root.turn {
			defer r.turn.tell(r.turn.ctx, hooks.SessionStart(hooks.Compacted, "", false)...)
		}
	}
	r.turn.notice(fmt.Sprintf("%s for the model, from about %d tokens to %d. You still see all of it here.", what, before.Used, after.Used))
	return r.turn.save()
}

// Usage stores a call of a model, and adds its cost to the turn's.
func (r *Reporter) Usage(call trace.Call) error {
	r.turn.meter.record(call)
	return r.turn.meter.trace.Flush()
}

// TakeNotes returns and clears the hooks' messages for the agent.
func (r *Reporter) TakeNotes() []string {
	notes := r.turn.notes
	r.turn.notes = nil
	return notes
}

// Yields reports whether the agent should stop at its next step, as it should when the user has queued a message.
func (r *Reporter) Yields() bool { return r.turn.role.yields() }
