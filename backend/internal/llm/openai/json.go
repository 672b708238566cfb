package openai

import (
	"encoding/base64"
	"encoding/json"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
)

// extended is one of go-openai's values, with members that its type drops or leaves out when they are empty.
func extended(value any, members fit.Object) json.RawMessage {
	data := fit.Quote(value)
	if len(members) == 0 {
		return data
	}
	return append(append(data[:len(data)-len("}")], ','), fit.Quote(members)[len("{"):]...)
}

func dataURL(image llm.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}

func isSet(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }

// textOf reads a string, or returns the JSON of what a server sent in its place.
func textOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}
