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

// Quote writes JSON that is easy to read in the inspector. Callers pass plain data, and values that came from JSON.
func Quote(value any) json.RawMessage {
	var data []byte
	switch value := value.(type) {
	case json.RawMessage:
		return value
	case json.Marshaler: // json.Marshal would go through its output once more
		data, _ = value.MarshalJSON()
	default:
		data, _ = json.Marshal(value)
	}
	return readable(data)
}

var htmlEscapes = map[string]byte{`\u003c`: '<', `\u003e`: '>', `\u0026`: '&'}

// readable undoes the escapes for HTML, which go-openai's types give no way to turn off.
func readable(data []byte) []byte {
	const escapeSize = len(`\u003c`)
	plain := make([]byte, 0, len(data))
	for {
		at := bytes.IndexByte(data, '\\')
		if at < 0 || at+escapeSize > len(data) {
			return append(plain, data...)
		}
		if character, escaped := htmlEscapes[string(data[at:at+escapeSize])]; escaped {
			plain, data = append(append(plain, data[:at]...), character), data[at+escapeSize:]
		} else {
			plain, data = append(plain, data[:at+2]...), data[at+2:]
		}
	}
}

// Body makes items the last member of the JSON object setup, in the pieces of llm.Exchange.
// tools, if set, is the output of Quote for a member of that name.
func Body(setup, tools []byte, listName string, items [][]byte) [][]byte {
	setup = bytes.Replace(setup, []byte(`"`+listName+`":null,`), nil, 1)
	if setup = readable(setup[:len(setup)-len("}")]); tools != nil {
		setup = append(setup, `,"tools":`...)
	}
	lead := slices.Concat(setup, tools, []byte(`,"`+listName+`":[`))
	return slices.Concat([][]byte{lead}, items, [][]byte{[]byte("]}")})
}

// Arguments replaces arguments that would make a server refuse the history. The call's result says what was wrong.
func Arguments(call llm.Call) string {
	if !strings.HasPrefix(strings.TrimSpace(call.Arguments), "{") || !json.Valid([]byte(call.Arguments)) {
		return "{}"
	}
	return call.Arguments
}
