package compact

import (
	"cmp"
	"context"
	_ "embed" // for the instructions
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/llm"
)

//go:embed summarise.md
var instructions string

const (
	maxSummary = 2000 // tokens
	maxFiles   = 40
	// maxQuoted is the most bytes of an earlier request that are kept, and of a result that the summariser reads.
	maxQuoted = 2000
	omission  = "\n[...]\n"
)

// summaryOf is the message that stands for older ones. Its Keep carries over to the next summary.
func summaryOf(older []llm.Message, text string, room int) llm.Message {
	var keep llm.Keep
	for _, message := range older {
		keep.Setting, keep.Todos = cmp.Or(keep.Setting, message.Keep.Setting), cmp.Or(message.Keep.Todos, keep.Todos)
		keep.Requests = append(keep.Requests, message.Keep.Requests...)
		keep.Files = slices.DeleteFunc(keep.Files, func(file string) bool { return slices.Contains(message.Keep.Files, file) })
		keep.Files = append(keep.Files, message.Keep.Files...)
	}
	keep.Files = keep.Files[max(len(keep.Files)-maxFiles, 0):]
	keep.Requests = fitRequests(keep.Requests, room/4*llm.BytesPerToken)

	parts := []string{keep.Setting, "The earlier part of this chat has been summarised to make room. Continue from there, and Read a file again before you change it."}
	add := func(tag, text string) {
		if text != "" {
			parts = append(parts, prompt.Tagged(tag, text))
		}
	}
	for _, request := range keep.Requests {
		add("user_query", request)
	}
	add("summary", text)
	add("todo_list", keep.Todos)
	add("files_in_play", strings.Join(keep.Files, "\n"))
	return llm.Message{Role: llm.User, Text: strings.TrimSpace(strings.Join(parts, "\n\n")), Keep: keep}
}

// fitRequests keeps all the requests if they fit a budget of bytes.
// Otherwise it prefers the last, then the first, then the most recent. The summary covers the rest.
func fitRequests(requests []string, budget int) []string {
	if len(strings.Join(requests, "")) <= budget {
		return requests
	}
	last := len(requests) - 1
	kept := make([]string, len(requests))
	kept[last] = llm.Clip(requests[last], budget*3/4, omission)
	budget -= len(kept[last])
	for step := range last {
		n := (last - step) % last // 0, and then from the end
		if request := llm.Clip(requests[n], min(maxQuoted, max(budget, stubSize)), omission); len(request) <= budget {
			kept[n], budget = request, budget-len(request)
		}
	}
	return slices.DeleteFunc(kept, func(request string) bool { return request == "" })
}

// Summarise asks a model for a summary of messages, in up to limit tokens.
// Messages too long for its context window are sent in parts, each with the summary so far.
func Summarise(ctx context.Context, model llm.Model, messages []llm.Message, limit int) (llm.Message, error) {
	window := model.Prepare(ctx).Window
	limit = min(limit, window/8)
	var notes llm.Message
	for _, part := range transcript(messages, int(float64(window)/2/Scale(messages))*llm.BytesPerToken) {
		text := prompt.Tagged("transcript", part) + fmt.Sprintf("\n\nWrite the notes now, in at most %d words.", limit/2)
		if notes.Text != "" {
			text = prompt.Tagged("notes_so_far", notes.Text) + "\n\n" + text
		}
		request := llm.Request{System: instructions, Messages: []llm.Message{{Role: llm.User, Text: text}}}
		reply, err := model.Stream(ctx, request, func(llm.Delta) {})
		if err != nil {
			return llm.Message{}, err
		}
		if notes.Text = llm.Clip(strings.TrimSpace(reply.Text), limit*llm.BytesPerToken*3/2, omission); notes.Text == "" {
			return llm.Message{}, &llm.Error{Message: model.Name().Model + " wrote no summary.", Transient: true}
		}
	}
	return notes, nil
}

// transcript writes messages as plain text, in parts of up to size bytes.
func transcript(messages []llm.Message, size int) []string {
	var parts []string
	var part strings.Builder
	add := func(speaker, text string, limit int) {
		if text == "" {
			return
		}
		entry := speaker + ": " + llm.Clip(text, min(limit, size), omission) + "\n\n"
		if part.Len() > 0 && part.Len()+len(entry) > size {
			parts = append(parts, part.String())
			part.Reset()
		}
		part.WriteString(entry)
	}
	for _, message := range messages {
		switch message.Role {
		case llm.User:
			add("User", strings.TrimPrefix(message.Text, message.Keep.Setting), size)
		case llm.Tool:
			add("Result", message.Text, maxQuoted)
		case llm.Assistant:
			add("Agent", message.Text, size)
			for _, call := range message.Calls {
				add("Call", call.Name+" "+call.Arguments, maxQuoted)
			}
		}
	}
	return append(parts, part.String())
}
