package openai

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
)

type callDelta struct {
	Index    *int
	ID       json.RawMessage // a number, from some servers
	Function struct {
		Name      string
		Arguments json.RawMessage
	}
	ExtraContent json.RawMessage `json:"extra_content"`
}

type partialCall struct {
	llm.Call
	index     *int
	arguments strings.Builder
}

func (d *chatDecoder) addCall(piece callDelta) {
	call := d.continued(piece)
	if call == nil {
		call = &partialCall{index: piece.Index}
		d.calls = append(d.calls, call)
		d.reply.BeginCall(idOf(piece), piece.Function.Name)
	}
	if call.isNamedFurtherBy(piece) {
		call.Name += strings.TrimPrefix(piece.Function.Name, call.Name)
	}
	call.ID, call.Name = cmp.Or(call.ID, idOf(piece)), cmp.Or(call.Name, piece.Function.Name)
	arguments := textOf(piece.Function.Arguments)
	call.arguments.WriteString(arguments)
	d.reply.Hold(len(arguments) + len(piece.Function.Name) + len(piece.ID) + len(piece.ExtraContent))
	if isSet(piece.ExtraContent) {
		call.Replay = llm.Replay{"extra_content": piece.ExtraContent}
	}
}

func idOf(piece callDelta) string { return textOf(piece.ID) }

// continued finds the call that a piece adds to. Some servers leave out the index, or give every call the same.
func (d *chatDecoder) continued(piece callDelta) *partialCall {
	id := idOf(piece)
	known := id != "" && slices.ContainsFunc(d.calls, func(call *partialCall) bool { return call.ID == id })
	for _, call := range slices.Backward(d.calls) {
		if piece.Index != nil && call.index != nil && *piece.Index != *call.index || known && call.ID != id {
			continue
		}
		if call.isFollowedBy(piece) {
			return nil
		}
		return call
	}
	return nil
}

// isNamedFurtherBy recognises a name that comes in pieces: before any argument, and without the id that starts a call.
func (c *partialCall) isNamedFurtherBy(piece callDelta) bool {
	return c.ID != "" && idOf(piece) == "" && c.arguments.Len() == 0
}

// isFollowedBy tells the start of another call from a piece that merely repeats the name.
func (c *partialCall) isFollowedBy(piece callDelta) bool {
	id, before, more := idOf(piece), c.arguments.String(), textOf(piece.Function.Arguments)
	switch {
	case piece.Function.Name == "" || c.Name == "" || c.isNamedFurtherBy(piece):
		return false
	case piece.Function.Name != c.Name:
		return true
	case id == "" || c.ID == "":
		return more != "" && isWholeJSON(before)
	case id != c.ID: // some servers make up an id for every piece
		return !strings.HasPrefix(before, "{") || strings.HasPrefix(more, `{"`) && json.Valid([]byte(more)) || isWholeJSON(before)
	}
	// With one id for all, other arguments make another call. The same ones are the whole call sent again.
	return strings.HasPrefix(more, "{") && json.Valid([]byte(before)) && before != "{}" && more != "{}" && !sameJSON(before, more)
}

// isWholeJSON looks at the end first, since it is asked after every piece of a long call.
func isWholeJSON(text string) bool {
	text = strings.TrimSpace(text)
	return (strings.HasSuffix(text, "}") || strings.HasSuffix(text, "]")) && json.Valid([]byte(text))
}

// joinedArguments drops what servers add to the one object: an empty one before or after it, or a copy.
func (c *partialCall) joinedArguments() string {
	all := c.arguments.String()
	if json.Valid([]byte(all)) {
		return all
	}
	kept := ""
	for values := json.NewDecoder(strings.NewReader(all)); ; {
		var value json.RawMessage
		switch err := values.Decode(&value); {
		case errors.Is(err, io.EOF):
			return kept
		case err != nil:
			return all
		case kept == "" || kept == "{}":
			kept = string(value)
		case string(value) != "{}" && !sameJSON(kept, string(value)):
			return all
		}
	}
}

func sameJSON(a, b string) bool {
	var first, second any
	return json.Unmarshal([]byte(a), &first) == nil && json.Unmarshal([]byte(b), &second) == nil && string(fit.Quote(first)) == string(fit.Quote(second))
}
