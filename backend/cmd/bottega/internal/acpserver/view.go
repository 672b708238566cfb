package acpserver

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/coder/acp-go-sdk"

	"bottega/backend/event"
)

// view is what the client has been sent of one turn, or of a replay. Its maps are keyed by idOf.
type view struct {
	*session
	texts   map[string]*text
	calls   map[string]acp.SessionUpdateToolCall
	waiting map[string]bool
}

type text struct {
	item event.Item
	sent strings.Builder
}

func newView(s *session) *view {
	return &view{s, map[string]*text{}, map[string]acp.SessionUpdateToolCall{}, map[string]bool{}}
}

// idOf names an item of the chat or of one of its subagents.
func idOf(chat string, item int) string { return fmt.Sprint(chat, "-", item) }

// item sends what is new in an item.
func (v *view) item(chat string, item event.Item) {
	id := idOf(chat, item.ID)
	switch known := v.texts[id]; {
	case item.Tool != nil:
		v.call(id, item.Tool)
	case item.Kind == event.NoticeItem:
		v.notice(item.Text)
	case item.Kind == event.UserItem: // the client already has its own message
	case known == nil:
		v.grow(chat, item, item.Text)
	default: // the protocol cannot retract text, which a retry would need
		if rest, grown := strings.CutPrefix(item.Text, known.sent.String()); grown {
			v.delta(chat, item.ID, rest)
		}
	}
}

func (v *view) grow(chat string, item event.Item, piece string) {
	v.texts[idOf(chat, item.ID)] = &text{item: item}
	v.delta(chat, item.ID, piece)
}

func (v *view) delta(chat string, item int, piece string) {
	known := v.texts[idOf(chat, item)]
	if known == nil || piece == "" {
		return
	}
	known.sent.WriteString(piece)
	content, id := acp.TextBlock(piece), new(acp.MessageId(idOf(chat, item)))
	switch known.item.Kind {
	case event.UserItem:
		v.send(acp.SessionUpdate{UserMessageChunk: &acp.SessionUpdateUserMessageChunk{Content: content, MessageId: id}})
	case event.ReasoningItem:
		v.send(acp.SessionUpdate{AgentThoughtChunk: &acp.SessionUpdateAgentThoughtChunk{Content: content, MessageId: id}})
	default:
		v.send(acp.SessionUpdate{AgentMessageChunk: &acp.SessionUpdateAgentMessageChunk{Content: content, MessageId: id}})
	}
}

// call announces a call once its arguments are known, and then sends the fields that have changed.
func (v *view) call(id string, call *event.ToolCall) {
	if call.Status == event.CallStreaming {
		return
	}
	if call.View.Kind == event.TodoView && call.Error == "" {
		if call.Status == event.CallDone {
			v.send(planOf(call.View.Todos))
		}
		return
	}
	before, announced := v.calls[id]
	now := v.describe(id, call)
	if v.calls[id] = now; !announced {
		v.send(acp.SessionUpdate{ToolCall: &now})
	} else if !reflect.DeepEqual(before, now) {
		v.send(acp.SessionUpdate{ToolCallUpdate: &acp.SessionToolCallUpdate{
			ToolCallId: now.ToolCallId, Title: changed(before.Title, now.Title), Kind: changed(before.Kind, now.Kind), Status: changed(before.Status, now.Status),
			Content: changed(before.Content, now.Content), Locations: changed(before.Locations, now.Locations),
		}})
	}
}

func changed[T any](before, now T) (patch acp.Patch[T]) {
	if reflect.DeepEqual(before, now) {
		return patch
	}
	return acp.PatchSet(now)
}

// beginsToWait reports whether a call has just started waiting for the user.
func (v *view) beginsToWait(chat string, item event.Item) bool {
	id := idOf(chat, item.ID)
	waited := v.waiting[id]
	v.waiting[id] = item.Tool.Status == event.CallWaiting
	return v.waiting[id] && !waited
}

func planOf(todos []event.Todo) acp.SessionUpdate {
	entries := []acp.PlanEntry{}
	for _, todo := range todos {
		if todo.Status != event.TodoCancelled { // the other states have the same names
			entries = append(entries, acp.PlanEntry{Content: todo.Content, Priority: acp.PlanEntryPriorityMedium, Status: acp.PlanEntryStatus(todo.Status)})
		}
	}
	return acp.UpdatePlan(entries...)
}
