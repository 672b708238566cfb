package fit_test

import (
	"encoding/json"
	"net/http"
	"sync/atomic"
	"testing"

	"bottega/backend/internal/llm"
)

// FuzzStream holds that whatever a server sends, a reply that is taken can be stored and sent back.
func FuzzStream(f *testing.F) {
	f.Add(`: ping

data: {"model":"m","choices":[{"delta":{"content":"a","reasoning_content":"r","reasoning_details":[{"type":"t","index":0,"text":"x"}]}}]}
data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c","extra_content":{},"function":{"name":"Read","arguments":"{"}}]}}]}
data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"}"}}]},
data: "finish_reason":"stop"}],"usage":{"prompt_tokens":3}}
data: [DONE]
`, uint8(0))
	f.Add(`{"choices":[{"message":{"content":[{"type":"text","text":"a"}]},"finish_reason":"length"}]}`, uint8(0))
	f.Add(`data: {"type":"response.output_text.delta","delta":"a"}
data: {"type":"response.output_item.done","output_index":0,"item":{"type":"reasoning","encrypted_content":"e"}}
data: {"type":"response.output_item.added","output_index":1,"item":{"type":"custom_tool_call","name":"ApplyPatch"}}
data: {"type":"response.output_item.done","output_index":1,"item":{"type":"custom_tool_call","call_id":"c","name":"ApplyPatch","input":"p"}}
data: {"type":"response.completed","response":{"output":[{"type":"function_call","call_id":"d","name":"Read","arguments":"{}"}]}}
`, uint8(1))
	f.Add(`data: {"type":"message_start","message":{"model":"m","usage":{"input_tokens":3}}}
data: {"type":"content_block_start","index":0,"content_block":{"type":"thinking","signature":"s"}}
data: {"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"c","name":"Read","input":{}}}
data: {"type":"content_block_delta","index":1,"delta":{"partial_json":"{"}}
data: {"type":"message_delta","delta":{"stop_reason":"tool_use"}}
`, uint8(2))
	var served atomic.Value
	address := serve(f, func(string) (int, string) { return http.StatusOK, served.Load().(string) })
	f.Fuzz(func(t *testing.T, stream string, api uint8) {
		served.Store(stream)
		model, request := modelAt(address, apis[int(api)%len(apis)]), llm.Request{Tools: tools, Messages: []llm.Message{user("hello")}}
		reply, _, err := ask(t, model, request)
		if err != nil {
			return
		}
		if _, err := json.Marshal(reply); err != nil {
			t.Fatalf("the reply cannot be stored: %v", err)
		}
		request.Messages = append(request.Messages, reply)
		ids := map[string]bool{"": true}
		for _, call := range reply.Calls {
			if ids[call.ID] || call.Name == "" {
				t.Fatalf("a call has no name or no id of its own: %+v", reply.Calls)
			}
			ids[call.ID], request.Messages = true, append(request.Messages, llm.Message{Role: llm.Tool, CallID: call.ID})
		}
		if _, bodies, _ := ask(t, model, request); !json.Valid([]byte(bodies[0])) {
			t.Fatalf("the reply cannot be sent back: %s", bodies[0])
		}
	})
}
