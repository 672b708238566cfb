package openai

import (
	"encoding/json"
	"io"
	"slices"

	goopenai "github.com/sashabaranov/go-openai"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/transport"
)

// responsesEvent keeps items as they came, because go-openai's types drop encrypted reasoning and a custom tool's input.
type responsesEvent struct {
	Type               goopenai.ResponseStreamEventType
	Delta, Item, Error json.RawMessage
	Response           response
	// Object is "response" when a server ignored the request to stream.
	Object string
}

type response struct {
	Model        string
	Status       goopenai.ResponseStatus
	Output       []json.RawMessage
	Error, Usage json.RawMessage
	Incomplete   goopenai.ResponseIncompleteDetails `json:"incomplete_details"`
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
	reply      *transport.Reply
	tools      []llm.ToolSpec
	items      []json.RawMessage
	calls      []llm.Call
	ended, cut bool
	// unsealed is set when reasoning came without its encrypted content. The server stores nothing, so that cannot go back.
	unsealed bool
}

func (d *responsesDecoder) Add(data []byte) error {
	var next responsesEvent
	if err := transport.Decode(data, &next); err != nil {
		return err
	}
	if next.Object == "response" {
		next.Type = goopenai.ResponseStreamEventCompleted
		if err := transport.Decode(data, &next.Response); err != nil {
			return err
		}
	}
	if isSet(next.Error) {
		return transport.StreamError(next.Error)
	}
	switch next.Type {
	case goopenai.ResponseStreamEventOutputTextDelta, goopenai.ResponseStreamEventRefusalDelta:
		d.reply.Say(textOf(next.Delta))
	case goopenai.ResponseStreamEventReasoningSummaryTextDelta, goopenai.ResponseStreamEventReasoningTextDelta:
		d.reply.Think(textOf(next.Delta))
	case goopenai.ResponseStreamEventReasoningSummaryPartAdded:
		if d.reply.Reasoning() != "" {
			d.reply.Think("\n\n")
		}
	case goopenai.ResponseStreamEventOutputItemAdded:
		return d.begin(next.Item)
	case goopenai.ResponseStreamEventOutputItemDone:
		d.items = append(d.items, next.Item)
		d.reply.Hold(len(next.Item))
	case goopenai.ResponseStreamEventFunctionArgumentsDelta, goopenai.ResponseStreamEventCustomToolInputDelta:
		d.reply.Hold(len(next.Delta))
	case goopenai.ResponseStreamEventIncomplete:
		next.Response.Status = goopenai.ResponseStatusIncomplete
		return d.end(next.Response)
	case goopenai.ResponseStreamEventCompleted, goopenai.ResponseStreamEventFailed:
		return d.end(next.Response)
	case goopenai.ResponseStreamEventError:
		return transport.StreamError(data)
	}
	return nil
}

func (d *responsesDecoder) begin(data json.RawMessage) error {
	var item outputItem
	err := transport.Decode(data, &item)
	switch {
	case item.isCall():
		d.reply.BeginCall(item.CallID, item.Name)
	case item.Type == "message" && d.reply.Text() != "":
		d.reply.Say("\n\n")
	}
	return err
}

func (d *responsesDecoder) end(final response) error {
	d.reply.Model, d.cut = final.Model, final.Status == goopenai.ResponseStatusIncomplete
	new(usage).add(final.Usage, d.reply)
	switch {
	case isSet(final.Error):
		return transport.StreamError(final.Error)
	case final.Incomplete.Reason == "content_filter":
		return transport.ErrFiltered
	case final.Status == goopenai.ResponseStatusFailed:
		return transport.ErrBrokeOff
	case len(final.Output) > len(d.items):
		d.items = final.Output
	}
	streamed := d.reply.Text() != ""
	for _, data := range d.items {
		var item outputItem
		if err := transport.Decode(data, &item); err != nil {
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
			d.reply.Say(part.Text + part.Refusal)
		}
	}
}

// arguments gives a custom tool's text the form that it has in Chat Completions, so that a chat can move between them.
func (d *responsesDecoder) arguments(item outputItem) string {
	for _, spec := range d.tools {
		if item.Type == "custom_tool_call" && spec.Name == item.Name && spec.Grammar != nil {
			return string(fit.Quote(map[string]string{spec.Grammar.Argument: item.Input}))
		}
	}
	return textOf(item.Arguments) + item.Input
}

func (d *responsesDecoder) Whole(bool) bool { return d.ended }

func (d *responsesDecoder) Message() llm.Message {
	message := d.reply.With(slices.Clone(d.calls))
	message.Cut = d.cut
	sound := slices.EqualFunc(d.calls, message.Calls, func(sent, kept llm.Call) bool {
		return sent.ID == kept.ID && sent.Arguments == fit.Arguments(kept)
	})
	if sound && !d.cut && !d.unsealed && len(d.items) > 0 {
		message.Replay[outputItems] = fit.Quote(d.items)
	}
	return message
}
