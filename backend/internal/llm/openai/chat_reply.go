package openai

import (
	"cmp"
	"encoding/json"
	"maps"

	"bottega/backend/internal/llm"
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
	ReasoningContent string   `json:"reasoning_content"`
	ReasoningDetails []object `json:"reasoning_details"`
	ThinkingBlocks   []object `json:"thinking_blocks"`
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
	*reply
	tags  thinkTags
	calls []*partialCall
	// reasoningField is where plain reasoning came, and so where it goes back.
	reasoningField    string
	details, thinking []object
	finishReason      string
	// answered is set once a chunk has held a choice.
	answered bool
}

func (d *chatDecoder) add(data []byte) error {
	var next chunk
	if err := decodeEvent(data, &next); err != nil {
		return err
	}
	if isSet(next.Error) {
		return streamError(next.Error)
	}
	d.model = cmp.Or(next.Model, d.model)
	d.count(next.Usage)
	if len(next.Choices) == 0 {
		return nil
	}
	choice := next.Choices[0]
	d.answered = true
	if choice.Message != nil && d.firstToken.IsZero() && choice.Delta.Content == (content{}) && choice.Delta.ToolCalls == nil {
		choice.Delta = *choice.Message
	}
	d.addReasoning(choice.Delta)
	d.say(d.tags.split(choice.Delta.Content.text + choice.Delta.Refusal))
	for _, piece := range choice.Delta.ToolCalls {
		d.addCall(piece)
	}
	if d.finishReason = cmp.Or(choice.FinishReason, d.finishReason); d.finishReason == "content_filter" {
		return errFiltered
	}
	return nil
}

func (d *chatDecoder) say(reasoning, text string) {
	d.emit(llm.Delta{Reasoning: reasoning})
	d.emit(llm.Delta{Text: text})
}

func (d *chatDecoder) addReasoning(piece delta) {
	switch {
	case piece.ReasoningContent != "":
		d.reasoningField = "reasoning_content"
	case piece.Reasoning != "":
		d.reasoningField = "reasoning"
	}
	d.emit(llm.Delta{Reasoning: cmp.Or(piece.ReasoningContent, piece.Reasoning, piece.Content.reasoning)})
	d.details, d.thinking = joinBlocks(d.details, piece.ReasoningDetails), joinBlocks(d.thinking, piece.ThinkingBlocks)
}

// joinBlocks puts streamed blocks of reasoning back together. A signature or ciphertext ends a block.
func joinBlocks(blocks, fragments []object) []object {
	for _, fragment := range fragments {
		var last object
		if len(blocks) > 0 {
			last = blocks[len(blocks)-1]
		}
		signature, _ := last["signature"].(string)
		if last == nil || signature != "" || last["data"] != nil || string(quote(last["type"])) != string(quote(fragment["type"])) {
			blocks = append(blocks, fragment)
			continue
		}
		for _, field := range []string{"text", "summary", "thinking"} {
			if before, ok := last[field].(string); ok && fragment != nil {
				more, _ := fragment[field].(string)
				fragment[field] = before + more
			}
		}
		maps.Copy(last, fragment)
	}
	return blocks
}

// whole does not take a bare [DONE] for a reply: gateways send that when the model behind them has failed.
func (d *chatDecoder) whole(done bool) bool {
	return d.finishReason != "error" && (done && d.answered || d.finishReason != "")
}

func (d *chatDecoder) message() llm.Message {
	d.say(d.tags.flush())
	var calls []llm.Call
	for _, partial := range d.calls {
		partial.Arguments = partial.joinedArguments()
		calls = append(calls, partial.Call)
	}
	message := d.withCalls(calls)
	message.Cut = d.finishReason == "length"
	switch {
	case len(d.details) > 0:
		message.Replay["reasoning_details"] = quote(d.details)
	case len(d.thinking) > 0:
		message.Replay["thinking_blocks"] = quote(d.thinking)
	case d.reasoningField != "":
		message.Replay[d.reasoningField] = quote(d.reasoning.String())
	}
	return message
}
