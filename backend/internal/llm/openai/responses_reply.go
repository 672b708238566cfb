package openai

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"bottega/backend/internal/llm"
)

type responsesEvent struct {
	Type               string
	Delta, Item, Error json.RawMessage
	Response           response
	// Object is "response" when a server ignored the request to stream.
	Object string
}

type response struct {
	Model, Status string
	Output        []json.RawMessage
	Error, Usage  json.RawMessage
	Incomplete    struct{ Reason string } `json:"incomplete_details"`
}

type outputItem struct {
	Type, Name, Input string
	CallID            string `json:"call_id"`
	EncryptedContent  string `json:"encrypted_content"`
	Arguments         json.RawMessage
	Content           []struct{ Text, Refusal string }
}

func (i outputItem) isCall() bool { return i.Type == "function_call" || i.Type == "custom_tool_call" }

// responsesDecoder gathers the events of the Responses API into a message.
type responsesDecoder struct {
	*reply
	tools      []llm.ToolSpec
	items      []json.RawMessage
	calls      []llm.Call
	ended, cut bool
	// unsealed is set when reasoning came without its encrypted content. The server stores nothing, so that cannot go back.
	unsealed bool
}

func (d *responsesDecoder) add(data []byte) error {
	var next responsesEvent
	if err := decodeEvent(data, &next); err != nil {
		return err
	}
	if next.Object == "response" {
		next.Type = "response.completed"
		if err := decodeEvent(data, &next.Response); err != nil {
			return err
		}
	}
	if isSet(next.Error) {
		return streamError(next.Error)
	}
	switch next.Type {
	case "response.output_text.delta", "response.refusal.delta":
		d.emit(llm.Delta{Text: textOf(next.Delta)})
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		d.emit(llm.Delta{Reasoning: textOf(next.Delta)})
	case "response.reasoning_summary_part.added":
		if d.reasoning.Len() > 0 {
			d.emit(llm.Delta{Reasoning: "\n\n"})
		}
	case "response.output_item.added":
		return d.begin(next.Item)
	case "response.output_item.done":
		d.items = append(d.items, next.Item)
	case "response.completed", "response.incomplete", "response.failed":
		return d.end(next.Response)
	case "error":
		return streamError(data)
	}
	return nil
}

func (d *responsesDecoder) begin(data json.RawMessage) error {
	var item outputItem
	err := decodeEvent(data, &item)
	switch {
	case item.isCall():
		d.emit(llm.Delta{Call: cmp.Or(item.Name, unnamed)})
	case item.Type == "message" && d.text.Len() > 0:
		d.emit(llm.Delta{Text: "\n\n"})
	}
	return err
}

func (d *responsesDecoder) end(final response) error {
	d.model, d.cut = final.Model, final.Status == "incomplete"
	d.count(final.Usage)
	switch {
	case isSet(final.Error):
		return streamError(final.Error)
	case final.Incomplete.Reason == "content_filter":
		return errFiltered
	case final.Status == "failed":
		return errCut
	case len(final.Output) > len(d.items):
		d.items = final.Output
	}
	streamed := d.text.Len() > 0
	for _, data := range d.items {
		var item outputItem
		if err := decodeEvent(data, &item); err != nil {
			return err
		}
		d.take(item, streamed)
	}
	d.ended = true
	return io.EOF
}

func (d *responsesDecoder) take(item outputItem, streamed bool) {
	switch {
	case item.isCall():
		d.calls = append(d.calls, llm.Call{ID: item.CallID, Name: item.Name, Arguments: d.arguments(item)})
	case item.Type == "reasoning" && item.EncryptedContent == "":
		d.unsealed = true
	case item.Type == "message" && !streamed:
		for _, part := range item.Content {
			d.emit(llm.Delta{Text: part.Text + part.Refusal})
		}
	}
}

// arguments gives a custom tool's text the form that it has in Chat Completions, so that a chat can move between them.
func (d *responsesDecoder) arguments(item outputItem) string {
	for _, spec := range d.tools {
		if item.Type == "custom_tool_call" && spec.Name == item.Name && spec.Grammar != nil {
			return string(quote(map[string]string{spec.Grammar.Argument: item.Input}))
		}
	}
	return textOf(item.Arguments) + item.Input
}

func (d *responsesDecoder) whole(bool) bool { return d.ended }

func (d *responsesDecoder) message() llm.Message {
	message := d.withCalls(slices.Clone(d.calls))
	message.Cut = d.cut
	sound := slices.EqualFunc(d.calls, message.Calls, func(sent, kept llm.Call) bool {
		return sent.ID == kept.ID && sent.Arguments == objectArguments(kept)
	})
	if sound && !d.cut && !d.unsealed && len(d.items) > 0 {
		message.Replay[outputItems] = quote(d.items)
	}
	return message
}
