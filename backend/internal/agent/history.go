package agent

import (
	"strings"

	"bottega/backend/escape"
	"bottega/backend/internal/agent/compact"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
)

// Remind wraps notes in the tag that the system prompt tells the model to trust.
func Remind(notes []string) string {
	var text strings.Builder
	for _, note := range notes {
		// A note may quote a file or a command, which must not be able to close the tag or speak as the user.
		note = escape.Tags(note, "system_reminder", "user_query")
		text.WriteString("<system_reminder>\n" + strings.TrimSpace(note) + "\n</system_reminder>\n")
	}
	return text.String()
}

// MissingResults answers the calls that a killed process left open at the end of a history.
func MissingResults(history []llm.Message) []llm.Message {
	last := len(history) - 1
	for last >= 0 && history[last].Role == llm.Tool {
		last--
	}
	if last < 0 {
		return nil
	}
	calls, answered := history[last].Calls, len(history)-1-last
	var results []llm.Message
	for _, call := range calls[min(answered, len(calls)):] {
		results = append(results, llm.Message{
			Role: llm.Tool, CallID: call.ID,
			Text: "Error: Bottega was closed before this call finished. It may have run in part: check before you repeat it.",
		})
	}
	return results
}

// resultRoom is how many bytes one result may take: a quarter of the context window.
func resultRoom(window int) int {
	return min(tool.MaxResult, max(window, minWindow/2)/4*llm.BytesPerToken)
}

// fitResult is the last guard on a result's size. Tools page their output before it comes to this.
func fitResult(text string, window int) string {
	return strings.ToValidUTF8(llm.Clip(text, resultRoom(window), compact.Gap), "?")
}
