package modeltest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Reply is one step of a script.
type Reply struct {
	Reasoning, Text string
	Calls           []Call
	// Cut ends the reply as if at the output limit.
	Cut bool
	// Usage is sent as it is, if it is set.
	Usage Args
	// Pace is the pause after each word of Text, for benchmarks.
	Pace time.Duration
	// Hold, when set, pauses the stream after Text until it is closed.
	Hold <-chan struct{}
	// Status and Raw, when set, are the whole response.
	Status int
	Raw    string
}

// Call is a tool call, with its arguments as they go out.
type Call struct{ Name, Arguments string }

// Args are the arguments of a tool call.
type Args = map[string]any

// Say answers in words alone.
func Say(text string) Reply { return Reply{Text: text} }

// Use calls one tool.
func Use(name string, args Args) Reply { return Reply{Calls: []Call{{name, encode(args)}}} }

// Read calls the Read tool.
func Read(path string) Reply { return Use("Read", Args{"path": path}) }

// Shell calls the Shell tool.
func Shell(command string) Reply { return Use("Shell", Args{"command": command}) }

// Patch calls ApplyPatch with these lines inside the envelope.
func Patch(lines ...string) Reply {
	return Use("ApplyPatch", Args{"patch": "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch\n"})
}

// Task starts a subagent, whose card has its prompt for a title.
func Task(kind, prompt string) Reply {
	return Use("Task", Args{"description": prompt, "prompt": prompt, "subagent_type": kind})
}

// Fail refuses a request.
func Fail(status int, message string) Reply {
	return Reply{Status: status, Raw: encode(Args{"error": Args{"message": message}})}
}

// Counted gives a reply its token counts.
func (r Reply) Counted(input, cached, output int) Reply {
	r.Usage = Args{"prompt_tokens": input, "prompt_tokens_details": Args{"cached_tokens": cached}, "completion_tokens": output}
	return r
}

// And joins two replies into one.
func (r Reply) And(other Reply) Reply {
	r.Text += other.Text
	r.Calls = append(r.Calls[:len(r.Calls):len(r.Calls)], other.Calls...)
	return r
}

func (r Reply) write(ctx context.Context, w http.ResponseWriter, request Request, firstCall int) {
	w.Header().Set("Content-Type", "text/event-stream")
	if r.Status != 0 || r.Raw != "" {
		w.WriteHeader(max(r.Status, http.StatusOK))
		fmt.Fprint(w, r.Raw)
		return
	}
	if request.prompt != nil {
		r.writeBlocks(ctx, w, request, firstCall)
		return
	}
	if request.Input != nil {
		r.writeItems(w, request, firstCall)
		return
	}
	send := func(choice Args) {
		fmt.Fprintf(w, "data: %s\n\n", encode(Args{"choices": []Args{choice}}))
		_ = http.NewResponseController(w).Flush() // the client may have gone
	}
	if r.Reasoning != "" {
		send(Args{"delta": Args{"reasoning_content": r.Reasoning}})
	}
	for _, word := range strings.SplitAfter(r.Text, " ") {
		send(Args{"delta": Args{"content": word}})
		time.Sleep(r.Pace)
	}
	if !r.wait(ctx) {
		return
	}
	for n, call := range r.Calls {
		head := Args{"index": n, "id": fmt.Sprintf("call_%d", firstCall+n), "function": Args{"name": call.Name}}
		send(Args{"delta": Args{"tool_calls": []Args{head}}})
		send(Args{"delta": Args{"tool_calls": []Args{{"index": n, "function": Args{"arguments": call.Arguments}}}}})
	}
	reason := "stop"
	if r.Cut {
		reason = "length"
	}
	send(Args{"delta": Args{}, "finish_reason": reason})
	if r.Usage != nil {
		fmt.Fprintf(w, "data: %s\n\n", encode(Args{"choices": []Args{}, "usage": r.Usage}))
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// wait reports false if the client went away during the hold.
func (r Reply) wait(ctx context.Context) bool {
	if r.Hold != nil {
		select {
		case <-r.Hold:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

func encode(value Args) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
