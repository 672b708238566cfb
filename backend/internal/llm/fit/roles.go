package fit

import (
	"slices"
	"strings"

	"bottega/backend/internal/llm"
)

// GoOn is the filler user message for APIs that need one between two replies, or after the last.
const GoOn = "Continue."

// imagesAfterResults is for the APIs in which a tool's result cannot hold an image.
func imagesAfterResults(step []llm.Message) []llm.Message {
	var images []llm.Image
	end := 0
	for n := range step {
		if step[n].Role == llm.Tool {
			images, step[n].Images, end = append(images, step[n].Images...), nil, n+1
		}
	}
	if len(images) == 0 {
		return step
	}
	return slices.Insert(step, end, llm.Message{Role: llm.User, Text: "The images from the tool results above:", Images: images})
}

// alternating makes user and assistant messages alternate, with no user message right after a tool result.
// A reminder joins the preceding result. The user's own message keeps its role, after a filler assistant message.
func alternating(step []llm.Message) []llm.Message {
	turns := append(make([]llm.Message, 0, len(step)+1), step[0])
	for _, message := range step[1:] {
		switch last := &turns[len(turns)-1]; {
		case message.Role != llm.User || last.Role == llm.Assistant:
			turns = append(turns, message)
		case last.Role == llm.User || isReminder(message):
			last.Text, last.Images = last.Text+"\n\n"+message.Text, slices.Concat(last.Images, message.Images)
		default:
			turns = append(turns, llm.Message{Role: llm.Assistant, Text: "I have the results."}, message)
		}
	}
	if turns[len(turns)-1].Role == llm.Assistant {
		turns = append(turns, llm.Message{Role: llm.User, Text: GoOn})
	}
	return turns
}

func isReminder(message llm.Message) bool {
	return len(message.Images)+len(message.Keep.Requests) == 0 && strings.HasPrefix(message.Text, "<system_reminder>")
}
