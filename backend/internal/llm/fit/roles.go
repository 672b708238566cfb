package fit

import (
	"slices"
	"strings"

	"bottega/backend/internal/llm"
)

// GoOn is what the user is made to say where an API needs a message between two replies, or after the last.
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

// alternating has the user and the assistant take turns, and no user speak right after a tool.
// A reminder joins the result before it. The user's own words keep their role, after a word from the assistant.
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
