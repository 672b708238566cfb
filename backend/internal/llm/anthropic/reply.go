package anthropic

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/transport"
)

// blockSize is the minimum that a block counts toward the size limit of a reply.
const blockSize = 256

// wholeMessage starts a stream. It is also all that comes from a server that ignored the request to stream.
type wholeMessage struct {
	Model      string
	Content    []fragment
	StopReason string `json:"stop_reason"`
	Usage      json.RawMessage
}

type streamEvent struct {
	Type    string
	Index   int
	Message json.RawMessage
	Block   fragment `json:"content_block"`
	Delta   fragment
	Error   json.RawMessage
	wholeMessage
}

// fragment is the start of a block, or more of one.
type fragment struct {
	Type, ID, Name                  string
	Text, Thinking, Signature, Data string
	Input                           json.RawMessage
	PartialJSON                     string `json:"partial_json"`
	StopReason                      string `json:"stop_reason"`
}

type block struct {
	start fragment
	// content is the text, the thinking or the arguments.
	content, signature strings.Builder
}

// Usage is the API's token counts. Its input leaves the cache out.
type Usage struct {
	Input      int `json:"input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Output     int `json:"output_tokens"`
	Details    struct {
		Thinking int `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
	Cost any // from a gateway, as a number
}

// Tokens converts the counts to Bottega's format.
func (u Usage) Tokens() event.Usage {
	read, written := max(u.CacheRead, 0), max(u.CacheWrite, 0)
	return event.Usage{Input: max(u.Input, 0) + read + written, CacheRead: read, CacheWrite: written, Output: max(u.Output, 0), Reasoning: max(u.Details.Thinking, 0)}
}

// decoder gathers the events of the Messages API into a message.
type decoder struct {
	reply      *transport.Reply
	blocks     []*block
	byIndex    map[int]*block
	usage      Usage
	stopReason string
}

func (d *decoder) Add(data []byte) error {
	var next streamEvent
	if err := transport.Decode(data, &next); err != nil {
		return err
	}
	switch next.Type {
	case "message_start":
		if err := transport.Decode(next.Message, &next.wholeMessage); err != nil {
			return err
		}
		fallthrough
	case "message":
		d.reply.Model = next.Model
		for n, start := range next.Content {
			d.begin(n, start)
		}
		return d.conclude(next.StopReason, next.Usage)
	case "content_block_start":
		d.begin(next.Index, next.Block)
	case "content_block_delta":
		if d.byIndex[next.Index] == nil {
			return transport.ErrBrokeOff
		}
		d.extend(d.byIndex[next.Index], next.Delta)
	case "message_delta":
		return d.conclude(next.Delta.StopReason, next.Usage)
	case "message_stop":
		return io.EOF
	case "error", "":
		if len(next.Error) > 0 {
			return transport.StreamError(next.Error)
		}
	}
	return nil
}

func (d *decoder) begin(index int, start fragment) {
	if d.byIndex == nil {
		d.byIndex = map[int]*block{}
	}
	b := &block{start: start}
	d.blocks, d.byIndex[index] = append(d.blocks, b), b
	d.reply.Hold(blockSize + len(start.Type) + len(start.ID) + len(start.Name) + len(start.Data) + len(start.Input))
	switch {
	case start.Type == "tool_use":
		d.reply.BeginCall(start.ID, start.Name)
	case start.Type == "thinking" && d.reply.Reasoning() != "":
		d.reply.Think("\n\n")
	}
	d.extend(b, start)
}

func (d *decoder) extend(b *block, more fragment) {
	b.content.WriteString(more.Text + more.Thinking + more.PartialJSON)
	b.signature.WriteString(more.Signature)
	d.reply.Hold(len(more.PartialJSON) + len(more.Signature))
	d.reply.Think(more.Thinking)
	d.reply.Say(more.Text)
}

// conclude takes the counts, which are running totals, and the reason for stopping if there is one yet.
func (d *decoder) conclude(stopReason string, counts json.RawMessage) error {
	before := d.usage
	_ = json.Unmarshal(counts, &d.usage)                                      // a malformed count must not discard the reply
	if d.usage.Tokens().Input < before.Tokens().Input && d.usage.Input == 0 { // some gateways end with zeros
		d.usage.Input, d.usage.CacheRead, d.usage.CacheWrite = before.Input, before.CacheRead, before.CacheWrite
	}
	d.reply.Usage = d.usage.Tokens()
	if cost, ok := d.usage.Cost.(float64); ok && cost >= 0 {
		d.reply.Cost = &cost
	}
	switch d.stopReason = cmp.Or(stopReason, d.stopReason); d.stopReason {
	case "refusal":
		return transport.ErrFiltered
	case "schema_enforcement_failed":
		return transport.ErrMalformed
	}
	return nil
}

func (d *decoder) Whole(bool) bool { return d.stopReason != "" }

func (d *decoder) Message() llm.Message {
	var calls []llm.Call
	var order []fit.Object
	thought := false
	for _, b := range d.blocks {
		switch kind, content := b.start.Type, b.content.String(); {
		case kind == "text":
			order = append(order, textBlocks(content)...)
		case kind == "tool_use":
			calls = append(calls, llm.Call{ID: b.start.ID, Name: b.start.Name, Arguments: cmp.Or(content, string(b.start.Input))})
			order = append(order, fit.Object{"type": kind})
		case kind == "thinking" && b.signature.Len() > 0: // thinking cannot be sent back without a signature
			order, thought = append(order, fit.Object{"type": kind, "thinking": content, "signature": b.signature.String()}), true
		case kind == "redacted_thinking":
			order, thought = append(order, fit.Object{"type": kind, "data": b.start.Data}), true
		}
	}
	message := d.reply.With(calls)
	message.Cut = d.stopReason == "max_tokens" || d.stopReason == "model_context_window_exceeded" || d.stopReason == "pause_turn"
	if thought {
		message.Replay[llm.BoundReasoning] = fit.Quote(order)
	}
	return message
}
