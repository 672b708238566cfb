package openai

import (
	"cmp"
	"context"
	"encoding/json"

	goopenai "github.com/sashabaranov/go-openai"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/transport"
)

// DefaultEffort is the reasoning effort of a Responses call, unless the model's profile gives one.
const DefaultEffort = goopenai.ReasoningEffortMedium

// outputItems is the member of a reply's Replay that holds its items as they came. The server checks
// that each piece of reasoning is followed by the very item that it led to.
const outputItems = "output"

// Responses implements fit.Adapter for the Responses API. Its history joins the body as in Chat.
func Responses(ctx context.Context, call *transport.Call, r *fit.Request, onDelta func(llm.Delta)) (llm.Message, *llm.Exchange) {
	request := goopenai.CreateResponseRequest{Model: r.Name, Store: new(false), MaxOutputTokens: r.MaxOutput}
	if r.Thinking != fit.NoThinking && r.Use(fit.ReasoningEffort) {
		request.Reasoning = &goopenai.ResponseReasoning{Effort: cmp.Or(r.Effort, DefaultEffort)}
		request.Include = []goopenai.ResponseInclude{goopenai.ResponseIncludeReasoningEncryptedContent}
		if r.Use(fit.ReasoningSummary) {
			request.Reasoning.Summary = "auto"
		}
	}
	custom := customTools{}
	for _, spec := range r.Tools {
		tool := goopenai.NewResponseFunctionTool(goopenai.FunctionDefinition{Name: spec.Name, Description: spec.Description, Parameters: spec.Parameters})
		tool.Parameters["strict"] = false // strict is the default here, and would make every optional argument required
		if spec.Grammar != nil && r.Use(fit.Grammars) {
			format := fit.Object{"type": "grammar", "syntax": "lark", "definition": spec.Grammar.Lark}
			tool = goopenai.ResponseTool{Type: goopenai.ToolTypeCustom, Parameters: fit.Object{"name": spec.Name, "description": spec.Description, "format": format}}
			custom[spec.Name] = spec.Grammar.Argument
		}
		request.Tools = append(request.Tools, tool)
	}
	// The system prompt is not sent as instructions, which newer models put after the input, where they are never cached.
	lead := func() any { return inputMessage(goopenai.ChatMessageRoleDeveloper, llm.Message{Text: r.System}) }
	call.Complete = func(body []byte) [][]byte { return fit.Body(body, nil, "input", r.Items(lead, custom.items)) }
	reply := &transport.Reply{OnDelta: onDelta}
	return call.Stream(ctx, reply, &responsesDecoder{reply: reply, tools: r.Tools}, func() (transport.Events, error) {
		return clientOf(call).CreateResponseStream(ctx, request)
	})
}

// customTools name the one argument of each tool that has a grammar.
type customTools map[string]string

func (c customTools) items(step []llm.Message, _ bool) (items []any) {
	kindOfCall := map[string]string{}
	for _, message := range step {
		switch message.Role {
		case llm.Assistant:
			for _, item := range c.replyItems(message) {
				id, _ := item["call_id"].(string)
				kindOfCall[id], _ = item["type"].(string)
				items = append(items, item)
			}
		case llm.Tool:
			kind := cmp.Or(kindOfCall[message.CallID], "function_call") + "_output"
			items = append(items, goopenai.ResponseFunctionCallOutput{Type: kind, CallID: message.CallID, Output: message.Text})
		default:
			items = append(items, inputMessage(goopenai.ChatMessageRoleUser, message))
		}
	}
	return items
}

func inputMessage(role string, message llm.Message) goopenai.ResponseInputMessage {
	parts := []any{goopenai.ResponseInputText{Type: "input_text", Text: message.Text}}
	for _, image := range message.Images {
		parts = append(parts, goopenai.ResponseInputImage{Type: "input_image", ImageURL: dataURL(image), Detail: "auto"})
	}
	return goopenai.ResponseInputMessage{Type: "message", Role: role, Content: parts}
}

func (c customTools) replyItems(message llm.Message) (items []fit.Object) {
	if json.Unmarshal(message.Replay[outputItems], &items) == nil {
		return items
	}
	if message.Text != "" {
		items = append(items, fit.Object{"type": "message", "role": "assistant", "content": []goopenai.ResponseOutputContent{{Type: "output_text", Text: message.Text}}})
	}
	for _, call := range message.Calls {
		item := fit.Object{"call_id": call.ID, "name": call.Name}
		if argument, custom := c[call.Name]; custom {
			var arguments map[string]string
			_ = json.Unmarshal([]byte(call.Arguments), &arguments) // if it is invalid, the call's result says so
			item["type"], item["input"] = "custom_tool_call", arguments[argument]
		} else {
			item["type"], item["arguments"] = "function_call", fit.Arguments(call)
		}
		items = append(items, item)
	}
	return items
}
