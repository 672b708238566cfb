package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bottega/backend/internal/clip"
)

// The SDK refuses a whole result for one member of the wrong type. This file takes such members out before it looks.

// maxQuotedMedia is how much is shown of an image or a sound that cannot be read.
const maxQuotedMedia = 200

type members = map[string]json.RawMessage

// adapt rewrites a line that holds a whole message, bare or as an event's data, so that the SDK accepts it.
func adapt(line []byte) []byte { return markNumbers(repairResult(line)) }

func repairResult(line []byte) []byte {
	text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("data:")))
	var message, result members
	if !bytes.Contains(text, []byte(`"result"`)) || json.Unmarshal(text, &message) != nil || json.Unmarshal(message["result"], &result) != nil {
		return line
	}
	changed := false
	for name, coerce := range map[string]func(json.RawMessage) json.RawMessage{
		"content": repairContent, "tools": readable[sdk.Tool], "prompts": readable[sdk.Prompt],
		"resources": readable[sdk.Resource], "resourceTemplates": readable[sdk.ResourceTemplate],
	} {
		var items []json.RawMessage
		_ = json.Unmarshal(result[name], &items) // if it is not a list, the SDK reports the error
		differs := false
		for n, item := range items {
			items[n] = coerce(item)
			differs = differs || !bytes.Equal(items[n], item)
		}
		if differs {
			result[name], changed = compact(items), true
		}
	}
	if !changed {
		return line
	}
	message["result"] = compact(result)
	return bytes.Replace(line, text, compact(message), 1)
}

func compact(value any) []byte { return bytes.TrimSpace(encode(value, "")) }

// readable drops the members of an object that cannot be decoded into a T.
func readable[T any](item json.RawMessage) json.RawMessage {
	var object members
	if json.Unmarshal(item, new(T)) == nil || json.Unmarshal(item, &object) != nil {
		return item
	}
	maps.DeleteFunc(object, func(name string, value json.RawMessage) bool {
		return json.Unmarshal(compact(members{name: value}), new(T)) != nil
	})
	return compact(object)
}

// repairContent drops the optional members of an unreadable part. If that does not help, it passes the part on as text.
func repairContent(item json.RawMessage) json.RawMessage {
	reads := func(item []byte) bool {
		return new(sdk.CallToolResult).UnmarshalJSON(fmt.Appendf(nil, `{"content":[%s]}`, item)) == nil
	}
	if reads(item) {
		return item
	}
	var object members
	_ = json.Unmarshal(item, &object) // what is no object becomes text
	for _, trimming := range []string{"annotations", "_meta", "icons", "size"} {
		delete(object, trimming)
	}
	if bare := compact(object); reads(bare) {
		return bare
	}
	shown := string(item)
	if kind := string(object["type"]); kind == `"image"` || kind == `"audio"` {
		shown = clip.Head(shown, maxQuotedMedia)
	}
	return compact(map[string]string{"type": "text", "text": "[This part is not valid MCP content, and is shown unchanged.] " + shown})
}
