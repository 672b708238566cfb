package openai

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/transport"
)

type chunk struct {
	Model        string
	Error, Usage json.RawMessage
	Choices      []struct {
		Delta        delta
		Message      *delta // from a server that ignored the request to stream
		FinishReason string `json:"finish_reason"`
	}
}

type delta struct {
	Content   content
	Refusal   string
	ToolCalls []callDelta `json:"tool_calls"`
	// Servers differ in where they put reasoning.
	Reasoning        string
	ReasoningContent string       `json:"reasoning_content"`
	ReasoningDetails []fit.Object `json:"reasoning_details"`
	ThinkingBlocks   []fit.Object `json:"thinking_blocks"`
}

// content is a delta's text, which some servers send as a list of parts, with reasoning among them.
type content struct{ text, reasoning string }

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Text     string
		Thinking content
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		c.text, c.reasoning = c.text+part.Text, c.reasoning+part.Thinking.text
	}
	return err
}

// chatDecoder gathers the chunks of Chat Completions into a message.
type chatDecoder struct {
	reply *transport.Reply
	usage usage
	tags  thinkTags
	calls []*partialCall
	// reasoningField is where plain reasoning came, and so where it goes back.
	reasoningField    string
	details, thinking reasoningBlocks
	finishReason      string
	// answered is set once a chunk has held a choice.
	answered bool
}

func (d *chatDecoder) Add(data []byte) error {
	var next chunk
	if err := transport.Decode(data, &next); err != nil {
		return err
	}
	if isSet(next.Error) {
		return transport.StreamError(next.Error)
	}
	d.reply.Model = cmp.Or(next.Model, d.reply.Model)
	d.usage.add(next.Usage, d.reply)
	if len(next.Choices) == 0 {
		return nil
	}
	choice := next.Choices[0]
	d.answered = true
	if choice.Message != nil && d.reply.IsEmpty() && choice.Delta.Content == (content{}) && choice.Delta.ToolCalls == nil {
		choice.Delta = *choice.Message
	}
	d.addReasoning(choice.Delta)
	d.tags.add(choice.Delta.Content.text+choice.Delta.Refusal, d.reply)
	for _, piece := range choice.Delta.ToolCalls {
		d.addCall(piece)
	}
	d.finishReason = cmp.Or(strings.ToLower(choice.FinishReason), d.finishReason)
	switch {
	case d.finishedWith("content_filter", "safety", "recitation", "prohibited_content", "blocklist", "refusal", "sensitive"):
		return transport.ErrFiltered
	case d.finishedWith("function_call_filter", "malformed", "unexpected_tool_call"):
		return transport.ErrMalformed
	}
	return nil
}

// finishedWith goes by the start of the reason, to which Gemini adds details.
func (d *chatDecoder) finishedWith(reasons ...string) bool {
	return slices.ContainsFunc(reasons, func(reason string) bool { return strings.HasPrefix(d.finishReason, reason) })
}

func (d *chatDecoder) addReasoning(piece delta) {
	switch {
	case piece.ReasoningContent != "":
		d.reasoningField = "reasoning_content"
	case piece.Reasoning != "":
		d.reasoningField = "reasoning"
	}
	d.reply.Think(cmp.Or(piece.ReasoningContent, piece.Reasoning, piece.Content.reasoning))
	d.reply.Hold(d.details.add(piece.ReasoningDetails) + d.thinking.add(piece.ThinkingBlocks))
}

// Whole does not treat a bare [DONE] as a reply, because gateways send that when the model behind them has failed.
func (d *chatDecoder) Whole(done bool) bool {
	return !d.finishedWith("error", "abort", "network_error", "insufficient_system_resource") && (done && d.answered || d.finishReason != "")
}

func (d *chatDecoder) Message() llm.Message {
	d.tags.flush(d.reply)
	var calls []llm.Call
	for _, partial := range d.calls {
		partial.Arguments = partial.joinedArguments()
		calls = append(calls, partial.Call)
	}
	message := d.reply.With(calls)
	message.Cut = d.finishedWith("length", "max_tokens", "model_length", "model_context_window")
	switch {
	case len(d.details) > 0:
		message.Replay["reasoning_details"] = d.details.joined()
	case len(d.thinking) > 0:
		message.Replay["thinking_blocks"] = d.thinking.joined()
	case d.reasoningField != "":
		message.Replay[d.reasoningField] = fit.Quote(d.reply.Reasoning())
	}
	return message
}
