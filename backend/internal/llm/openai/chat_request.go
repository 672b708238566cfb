package openai

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"

	goopenai "github.com/sashabaranov/go-openai"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/transport"
)

// foreignSignature is what Gemini accepts on a call that another model made.
var foreignSignature = fit.Object{"google": fit.Object{"thought_signature": "skip_thought_signature_validator"}}

// Chat implements fit.Adapter for Chat Completions. go-openai writes the request, and the tools and each
// message of the history once; those then join the body as they were written, so that a long chat stays quick.
func Chat(ctx context.Context, call *transport.Call, r *fit.Request, onDelta func(llm.Delta)) (llm.Message, *llm.Exchange) {
	request := chatRequest(r)
	// A side call is never extended, so caching it would only cost more.
	writer := chatWriter{quirks: r.Quirks, inParts: r.Quirks.CacheMarks && len(r.Tools) > 0 && r.Use(fit.CacheMarks)}
	lead := func() any {
		return writer.messages([]llm.Message{{Role: goopenai.ChatMessageRoleSystem, Text: r.System}}, writer.inParts)[0]
	}
	// The library refuses tools for some models by name, though a gateway may serve them. That is left to the server.
	if goopenai.NewReasoningValidator().Validate(request) != nil {
		request.Model = ""
	}
	call.Complete = func(body []byte) [][]byte {
		if rest, unnamed := bytes.CutPrefix(body, []byte(`{"model":""`)); unnamed {
			body = append([]byte(`{"model":`+string(fit.Quote(r.Name))), rest...)
		}
		return fit.Body(body, chatTools(r.Tools), "messages", r.Items(lead, writer.messages))
	}
	reply := &transport.Reply{OnDelta: onDelta}
	return call.Stream(ctx, reply, &chatDecoder{reply: reply}, func() (transport.Events, error) {
		return clientOf(call).CreateChatCompletionStream(ctx, request)
	})
}

func chatRequest(r *fit.Request) goopenai.ChatCompletionRequest {
	request := goopenai.ChatCompletionRequest{Model: r.Name, MaxTokens: r.MaxOutput} //nolint:staticcheck // most servers know no other name
	if goopenai.NewReasoningValidator().Validate(request) != nil {
		request = goopenai.ChatCompletionRequest{Model: r.Name, MaxCompletionTokens: r.MaxOutput}
	}
	if r.Use(fit.StreamedUsage) {
		request.StreamOptions = &goopenai.StreamOptions{IncludeUsage: true}
	}
	if r.Effort != "" && r.Use(fit.ReasoningEffort) {
		request.ReasoningEffort = r.Effort
	}
	return request
}

type writtenTools struct {
	specs []llm.ToolSpec
	json  []byte
}

// lastTools serves every step of a turn, since its tools stay the same.
var lastTools atomic.Pointer[writtenTools]

func chatTools(specs []llm.ToolSpec) []byte {
	if len(specs) == 0 {
		return nil
	}
	same := func(a, b llm.ToolSpec) bool {
		return a.Name == b.Name && a.Description == b.Description && bytes.Equal(a.Parameters, b.Parameters)
	}
	if last := lastTools.Load(); last != nil && slices.EqualFunc(last.specs, specs, same) {
		return last.json
	}
	var tools []goopenai.Tool
	for _, spec := range specs {
		function := &goopenai.FunctionDefinition{Name: spec.Name, Description: spec.Description, Parameters: spec.Parameters}
		tools = append(tools, goopenai.Tool{Type: goopenai.ToolTypeFunction, Function: function})
	}
	written := &writtenTools{slices.Clone(specs), fit.Quote(tools)}
	lastTools.Store(written)
	return written.json
}

type chatWriter struct {
	quirks fit.Quirks
	// inParts writes content as parts, because only a part can carry a cache mark. The message keeps that form after the mark moves on.
	inParts bool
}

func (w chatWriter) messages(step []llm.Message, marked bool) (messages []any) {
	for n, message := range step {
		if message.Role == llm.Assistant {
			messages = append(messages, w.reply(message))
		} else {
			messages = append(messages, w.message(message, marked && n == len(step)-1))
		}
	}
	return messages
}

func (w chatWriter) message(message llm.Message, marked bool) any {
	written := goopenai.ChatCompletionMessage{Role: string(message.Role), ToolCallID: message.CallID}
	if len(message.Images) == 0 && (!w.inParts || message.Text == "") {
		return withText(written, message.Text, fit.Object{})
	}
	parts := []any{goopenai.ChatMessagePart{Type: goopenai.ChatMessagePartTypeText, Text: message.Text}}
	if message.Text == "" {
		parts = nil
	}
	for _, image := range message.Images {
		parts = append(parts, goopenai.ChatMessagePart{Type: goopenai.ChatMessagePartTypeImageURL, ImageURL: &goopenai.ChatMessageImageURL{URL: dataURL(image)}})
	}
	if last := len(parts) - 1; marked {
		parts[last] = json.RawMessage("{" + fit.CacheMark + string(fit.Quote(parts[last])[len("{"):]))
	}
	return extended(written, fit.Object{"content": parts})
}

func (w chatWriter) reply(message llm.Message) any {
	members := membersOf(message.Replay)
	var calls []any
	for n, call := range message.Calls {
		more := membersOf(call.Replay)
		if n == 0 && w.quirks.Signatures && more["extra_content"] == nil {
			more["extra_content"] = foreignSignature
		}
		function := goopenai.FunctionCall{Name: call.Name, Arguments: fit.Arguments(call)}
		calls = append(calls, extended(goopenai.ToolCall{ID: call.ID, Type: goopenai.ToolTypeFunction, Function: function}, more))
	}
	if len(calls) > 0 {
		if members["tool_calls"] = calls; w.quirks.Reasoning && members["reasoning_content"] == nil {
			members["reasoning_content"] = ""
		}
	}
	return withText(goopenai.ChatCompletionMessage{Role: goopenai.ChatMessageRoleAssistant}, message.Text, members)
}

// withText gives a message content even if that is empty, as many servers demand.
func withText(message goopenai.ChatCompletionMessage, text string, members fit.Object) any {
	if message.Content = text; text == "" {
		members["content"] = ""
	}
	return extended(message, members)
}

func membersOf(replay llm.Replay) fit.Object {
	members := fit.Object{}
	for name, value := range replay {
		members[name] = value
	}
	return members
}
