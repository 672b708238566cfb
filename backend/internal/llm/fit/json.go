package fit

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"bottega/backend/internal/llm"
)

// Object is a piece of a request. Its members are written in the order of their names.
type Object = map[string]any

// CacheMark is what Mark adds to a block. It moves on with each request.
const CacheMark = `"cache_control":{"type":"ephemeral"},`

// Mark asks for all up to the end of this block to be cached.
func Mark(block Object) { block["cache_control"] = Object{"type": "ephemeral"} }

// Quote writes JSON that is easy to read in the inspector.
func Quote(value any) json.RawMessage {
	data, _ := json.Marshal(value) // callers pass plain data, and values that came from JSON
	return readable(data)
}

var unescaper = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// readable undoes the escapes for HTML, which go-openai's types give no way to turn off.
func readable(data []byte) []byte {
	if !bytes.Contains(data, []byte(`\u00`)) {
		return data
	}
	return []byte(unescaper.Replace(string(data)))
}

// Body makes items the last member of the JSON object setup, in the pieces of llm.Exchange.
func Body(setup []byte, listName string, items [][]byte) [][]byte {
	setup = bytes.Replace(setup, []byte(`"`+listName+`":null,`), nil, 1)
	lead := append(readable(setup[:len(setup)-len("}")]), `,"`+listName+`":[`...)
	return slices.Concat([][]byte{lead}, items, [][]byte{[]byte("]}")})
}

// Arguments replaces arguments that would make a server refuse the history. The call's result says what was wrong.
func Arguments(call llm.Call) string {
	if !strings.HasPrefix(strings.TrimSpace(call.Arguments), "{") || !json.Valid([]byte(call.Arguments)) {
		return "{}"
	}
	return call.Arguments
}
