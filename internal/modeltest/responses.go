package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Item is one entry of a history in the Responses API.
type Item struct {
	Type, Input      string
	CallID           string `json:"call_id"`
	EncryptedContent string `json:"encrypted_content"`
}

// checkItems wants each call answered once, by an output of its own kind.
func (r Request) checkItems() error {
	open := map[string]string{}
	for _, item := range r.Input {
		switch kind, isOutput := strings.CutSuffix(item.Type, "_output"); {
		case isOutput && open[item.CallID] != kind:
			return fmt.Errorf("%s %q answers no open call of its kind", item.Type, item.CallID)
		case isOutput:
			delete(open, item.CallID)
		case strings.HasSuffix(kind, "_call"):
			open[item.CallID] = kind
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("calls %v have no result", open)
	}
	return nil
}

// writeItems streams a reply in the Responses API. Its reasoning comes back as "sealed " and its text.
func (r Reply) writeItems(w io.Writer, request Request, firstCall int) {
	send := func(kind string, fields Args) {
		fields["type"] = "response." + kind
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", fields["type"], encode(fields))
	}
	stream := func(item Args, kind, delta string) {
		send("output_item.added", Args{"item": item})
		send(kind+".delta", Args{"delta": delta})
		send("output_item.done", Args{"item": item})
	}
	if r.Reasoning != "" {
		stream(Args{"type": "reasoning", "summary": []Args{}, "encrypted_content": "sealed " + r.Reasoning}, "reasoning_summary_text", r.Reasoning)
	}
	if r.Text != "" {
		stream(Args{"type": "message", "role": "assistant", "content": []Args{{"type": "output_text", "text": r.Text}}}, "output_text", r.Text)
	}
	for n, call := range r.Calls {
		item := Args{"type": "function_call", "call_id": fmt.Sprintf("call_%d", firstCall+n), "name": call.Name}
		var arguments struct{ Patch string }
		if slices.Contains(request.Tools, Tool{Type: "custom", Name: call.Name}) && json.Unmarshal([]byte(call.Arguments), &arguments) == nil {
			item["type"], item["input"] = "custom_tool_call", arguments.Patch
			stream(item, "custom_tool_call_input", arguments.Patch)
		} else {
			item["arguments"] = call.Arguments
			stream(item, "function_call_arguments", call.Arguments)
		}
	}
	status := "completed"
	if r.Cut {
		status = "incomplete"
	}
	send(status, Args{"response": Args{"id": "resp_1", "status": status, "usage": r.Usage}})
}
