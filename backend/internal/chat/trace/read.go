package trace

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/store"
)

// Spending adds up a chat's calls.
func (t Tracer) Spending(chat string) (event.Spending, error) {
	calls, err := t.Store.Calls(chat)
	if err != nil {
		return event.Spending{}, err
	}
	spending := event.Spending{Turns: map[int]event.Tally{}}
	for _, call := range calls {
		spending.Chat.Add(call)
		turn := spending.Turns[call.Turn]
		turn.Add(call)
		spending.Turns[call.Turn] = turn
	}
	spending.Context, err = t.Store.ContextUse(chat)
	return spending, err
}

// Call is all of one call.
func (t Tracer) Call(chat string, id int) (event.ModelCall, error) {
	call, err := t.Store.Call(chat, id)
	if err != nil {
		return event.ModelCall{}, err
	}
	calls, err := t.Store.Calls(chat)
	if err != nil {
		return event.ModelCall{}, err
	}
	var previous store.Call
	for _, earlier := range slices.Backward(calls) {
		if earlier.ID < id && threadOf(earlier) == threadOf(call.ModelCall) {
			previous, err = t.Store.Call(chat, earlier.ID)
			break
		}
	}
	return assemble(call, previous), err
}

// Export writes all of a chat's calls as a JSON array, one call a line.
func (t Tracer) Export(chat string, out io.Writer) error {
	calls, err := t.Store.Calls(chat)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(out, "[\n"); err != nil {
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	previous := map[string]store.Call{}
	for n, listed := range calls {
		call, err := t.Store.Call(chat, listed.ID)
		if err == nil && n > 0 {
			_, err = io.WriteString(out, ",")
		}
		if err == nil {
			err = encoder.Encode(assemble(call, previous[threadOf(listed)]))
		}
		if err != nil {
			return err
		}
		previous[threadOf(listed)] = call
	}
	_, err = io.WriteString(out, "]\n")
	return err
}

// threadOf returns a key shared by the calls that continue the same conversation.
func threadOf(call event.ModelCall) string { return string(call.Purpose) + " " + call.Agent }

func assemble(call, previous store.Call) event.ModelCall {
	call.Request = bytes.Join(call.Pieces, nil)
	if len(call.Pieces) < 2 || len(previous.Pieces) < 2 {
		return call.ModelCall
	}
	now, before := messagesOf(call.Pieces), messagesOf(previous.Pieces)
	kept := 0
	for kept < min(len(now), len(before)) && bytes.Equal(unmarked(now[kept]), unmarked(before[kept])) {
		kept++
	}
	call.Change = &event.RequestChange{
		Since: previous.ID, Kept: kept, Removed: len(before) - kept, Added: len(now) - kept,
		Setup: !bytes.Equal(call.Pieces[0], previous.Pieces[0]),
	}
	return call.ModelCall
}

func messagesOf(pieces [][]byte) [][]byte { return pieces[1 : len(pieces)-1] }

func unmarked(message []byte) []byte { return bytes.Replace(message, []byte(fit.CacheMark), nil, 1) }
