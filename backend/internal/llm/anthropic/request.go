// Package anthropic speaks Anthropic's Messages API.
package anthropic

import (
	"context"
	"encoding/json"
	"strings"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/transport"
)

// minBudget is the least that a model may be given to think with.
const minBudget = 1024

// budgets map each effort to a thinking budget in tokens, for models that do not support efforts.
var budgets = map[string]int{"minimal": minBudget, "low": 2048, "medium": 8192, "high": 16384, "xhigh": 24576, "max": 32768}

// Messages implements fit.Adapter. The request must have a MaxOutput.
func Messages(ctx context.Context, call *transport.Call, r *fit.Request, onDelta func(llm.Delta)) (llm.Message, *llm.Exchange) {
	setup := fit.Object{"model": r.Name, "max_tokens": r.MaxOutput, "stream": true}
	// A side call is never extended, so caching it would only cost more.
	marks := len(r.Tools) > 0 && r.Use(fit.CacheMarks)
	if system := textBlocks(r.System); len(system) > 0 {
		if setup["system"] = system; marks {
			fit.Mark(system[0]) // this mark also covers the tools, and is shared by every chat
		}
	}
	var tools []fit.Object
	for _, spec := range r.Tools {
		tool := fit.Object{"name": spec.Name, "description": spec.Description, "input_schema": spec.Parameters}
		if spec.Parameters == nil {
			tool["input_schema"] = fit.Object{"type": "object"}
		}
		tools = append(tools, tool)
	}
	if len(tools) > 0 {
		setup["tools"] = tools
	}
	addThinking(setup, r)
	call.Complete = func(body []byte) [][]byte { return fit.Body(body, nil, "messages", r.Items(nil, messagesOf)) }
	reply := &transport.Reply{OnDelta: onDelta}
	return call.Stream(ctx, reply, &decoder{reply: reply}, func() (transport.Events, error) { return call.Post(ctx, "/messages", fit.Quote(setup)) })
}

func addThinking(setup fit.Object, r *fit.Request) {
	switch budget := min(budgets[r.Effort], r.MaxOutput/2); {
	case r.Thinking == fit.NoThinking:
	case r.Effort == "" && len(r.Tools) == 0: // a title or a summary does not need thinking
	case r.Thinking == fit.BudgetThinking:
		if budget >= minBudget && r.Use(fit.ThinkingOption) {
			setup["thinking"] = fit.Object{"type": "enabled", "budget_tokens": budget}
		}
	case r.Effort == "none":
		if r.Use(fit.ThinkingOption) {
			setup["thinking"] = fit.Object{"type": "disabled"}
		}
	default:
		if r.Use(fit.ThinkingOption) {
			thinking := fit.Object{"type": "adaptive"}
			if setup["thinking"] = thinking; r.Use(fit.ReasoningSummary) {
				thinking["display"] = "summarized" // newer models show none unless asked
			}
		}
		if r.Effort != "" && r.Use(fit.ReasoningEffort) {
			setup["output_config"] = fit.Object{"effort": strings.Replace(r.Effort, "minimal", "low", 1)}
		}
	}
}

// messagesOf writes a step as the reply and one message of the user's. Current models refuse a history that ends with a reply.
func messagesOf(step []llm.Message, marked bool) (messages []any) {
	if step[0].Role == llm.Assistant {
		if blocks := replyBlocks(step[0]); len(blocks) > 0 {
			messages = append(messages, fit.Object{"role": "assistant", "content": blocks})
		}
		step = step[1:]
	}
	var blocks []fit.Object
	for _, message := range step {
		content := textBlocks(message.Text)
		for _, image := range message.Images {
			content = append(content, fit.Object{"type": "image", "source": fit.Object{"type": "base64", "media_type": image.MediaType, "data": image.Data}})
		}
		if message.Role == llm.Tool {
			content = []fit.Object{resultBlock(message, content)}
		}
		blocks = append(blocks, content...)
	}
	if len(blocks) == 0 {
		blocks = textBlocks(fit.GoOn)
	}
	if marked {
		fit.Mark(blocks[len(blocks)-1])
	}
	return append(messages, fit.Object{"role": "user", "content": blocks})
}

func resultBlock(message llm.Message, content []fit.Object) fit.Object {
	result := fit.Object{"type": "tool_result", "tool_use_id": message.CallID, "content": message.Text}
	if len(content) == 0 {
		result["content"] = "(no output)"
	} else if len(message.Images) > 0 {
		result["content"] = content
	} else if strings.HasPrefix(message.Text, "Error:") {
		result["is_error"] = true
	}
	return result
}

// textBlocks returns none for blank text, which the API refuses.
func textBlocks(text string) []fit.Object {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return []fit.Object{{"type": "text", "text": text}}
}

// replyBlocks keeps a reply that has thinking in the order in which it came. Its tool_use blocks only hold the calls' places.
func replyBlocks(reply llm.Message) (blocks []fit.Object) {
	var order []fit.Object
	if json.Unmarshal(reply.Replay[llm.BoundReasoning], &order) != nil {
		order = textBlocks(reply.Text)
	}
	calls := reply.Calls
	takeCall := func() {
		call := calls[0]
		calls = calls[1:]
		blocks = append(blocks, fit.Object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": json.RawMessage(fit.Arguments(call))})
	}
	for _, block := range order {
		if block["type"] != "tool_use" {
			blocks = append(blocks, block)
		} else if len(calls) > 0 {
			takeCall()
		}
	}
	for len(calls) > 0 {
		takeCall()
	}
	return blocks
}
