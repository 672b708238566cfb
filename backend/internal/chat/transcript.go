package chat

import (
	"slices"
	"strings"
	"sync"

	"bottega/backend/event"
)

// transcript is a running chat as the user sees it. A change and its event happen under
// one lock, so a snapshot and the events after its number add up exactly.
type transcript struct {
	chat string
	host Host

	mu    sync.Mutex
	turn  int
	items []event.Item // items[n].ID is n+1
	// streamed is the text of the item that is growing, if one is.
	streamed   strings.Builder
	streamedID int
	unsaved    map[int]bool
}

func nextID(items []event.Item) int { return len(items) + 1 }

func (t *transcript) open(turn int, items []event.Item) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.turn, t.items, t.unsaved = turn, items, map[int]bool{}
	t.host.Publish(event.Event{Type: event.TurnStarted, Chat: t.chat, ItemID: nextID(items)})
}

// snapshot fails until the transcript is open.
func (t *transcript) snapshot() (event.Transcript, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return event.Transcript{Seq: t.host.Seq(), Items: slices.Clone(t.items)}, t.turn > 0
}

// waiting returns the reason of the approval, or the question, that waits for the user.
func (t *transcript) waiting() (needs string, waits bool) {
	item, waits := t.last(waitsForUser)
	if !waits {
		return "", false
	}
	call := item.Tool
	if agent := call.View.Agent; agent != nil && agent.Asking != nil {
		call = agent.Asking.Tool
	}
	if call.Approval != nil {
		needs = call.Approval.Reason
	} else if len(call.View.Questions) > 0 {
		needs = call.View.Questions[0].Prompt
	}
	return needs, true
}

func waitsForUser(item event.Item) bool {
	call := item.Tool
	return call != nil && (call.Status == event.CallWaiting || call.View.Agent != nil && call.View.Agent.Asking != nil)
}

// last finds the latest item that matches.
func (t *transcript) last(matches func(event.Item) bool) (event.Item, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, item := range slices.Backward(t.items) {
		if matches(item) {
			return item, true
		}
	}
	return event.Item{}, false
}

func (t *transcript) add(item event.Item) (id int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	item.ID, item.Turn = nextID(t.items), t.turn
	t.items = append(t.items, item)
	t.changed(item.ID)
	return item.ID
}

// change edits a copy, because snapshots and events share the old value.
func (t *transcript) change(id int, edit func(*event.Item)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	item := &t.items[id-1]
	if item.Tool != nil {
		item.Tool = new(*item.Tool)
	}
	edit(item)
	t.changed(id)
}

func (t *transcript) changed(id int) {
	t.unsaved[id] = true
	t.host.Publish(event.Event{Type: event.ItemChanged, Chat: t.chat, Item: new(t.items[id-1])})
}

func (t *transcript) extend(id int, text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	item := &t.items[id-1]
	if t.streamedID != id {
		t.streamed.Reset()
		t.streamed.WriteString(item.Text)
		t.streamedID = id
	}
	t.streamed.WriteString(text)
	item.Text, t.unsaved[id] = t.streamed.String(), true
	t.host.Publish(event.Event{Type: event.TextDelta, Chat: t.chat, ItemID: id, Text: text})
}

// takeUnsaved returns the items that have changed since it was last called.
func (t *transcript) takeUnsaved() []event.Item {
	t.mu.Lock()
	defer t.mu.Unlock()
	var items []event.Item
	for id := range t.unsaved {
		items = append(items, t.items[id-1])
	}
	clear(t.unsaved)
	return items
}

// settled marks a call as stopped if it was still under way when its process ended.
func settled(item event.Item) (_ event.Item, changed bool) {
	underWay := []event.CallStatus{event.CallStreaming, event.CallWaiting, event.CallRunning}
	if item.Tool == nil || !slices.Contains(underWay, item.Tool.Status) {
		return item, false
	}
	item.Tool = new(*item.Tool)
	item.Tool.Status, item.Tool.Approval = event.CallStopped, nil
	if agent := item.Tool.View.Agent; agent != nil {
		item.Tool.View.Agent = new(*agent)
		item.Tool.View.Agent.Asking = nil
	}
	return item, true
}
