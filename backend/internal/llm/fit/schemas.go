package fit

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"bottega/backend/internal/llm"
)

// renaming is an argument that a model knows in another form than its tool does.
type renaming struct {
	name, offered string
	// asText is set for an object of any shape, which the model writes as a string of JSON.
	asText bool
}

// renamings are by the name of the tool.
type renamings map[string][]renaming

// plainSchemas keeps to what Gemini documents: names of letters, digits and _, and no object without properties.
func plainSchemas(tools []llm.ToolSpec) ([]llm.ToolSpec, renamings) {
	tools, renamed := slices.Clone(tools), renamings{}
	for n, tool := range tools {
		var schema jsonschema.Schema
		if json.Unmarshal(tool.Parameters, &schema) != nil {
			continue
		}
		if len(schema.Properties) == 0 {
			tools[n].Parameters = nil
		} else if changes := makePlain(&schema); len(changes) > 0 {
			tools[n].Parameters, renamed[tool.Name] = Quote(&schema), changes
		}
	}
	return tools, renamed
}

func makePlain(schema *jsonschema.Schema) (changes []renaming) {
	properties := map[string]*jsonschema.Schema{}
	for name, property := range schema.Properties {
		change := renaming{name: name, offered: strings.Map(func(r rune) rune {
			if isWordCharacter(r) {
				return r
			}
			return '_'
		}, name)}
		if change.asText = len(property.Properties) == 0 && (property.Type == "object" || slices.Contains(property.Types, "object")); change.asText {
			property = &jsonschema.Schema{Type: "string", Description: strings.TrimSpace(property.Description + " Write it as a JSON object in a string.")}
		}
		if at := slices.Index(schema.Required, name); at >= 0 {
			schema.Required[at] = change.offered
		}
		if properties[change.offered] = property; change.asText || change.offered != name {
			changes = append(changes, change)
		}
	}
	schema.Properties, schema.PropertyOrder = properties, nil
	return changes
}

// apply puts the calls of a history in the form that the model is offered.
func (r renamings) apply(history []llm.Message) {
	for n := 0; len(r) > 0 && n < len(history); n++ {
		history[n].Calls = r.convert(history[n].Calls, func(change renaming, value json.RawMessage) json.RawMessage {
			if change.asText && value[0] == '{' {
				return Quote(string(value))
			}
			return value
		}, func(change renaming) (from, to string) { return change.name, change.offered })
	}
}

// restore puts a reply's calls in the form that the tools take.
func (r renamings) restore(calls []llm.Call) []llm.Call {
	return r.convert(calls, func(change renaming, value json.RawMessage) json.RawMessage {
		if text := ""; change.asText && json.Unmarshal(value, &text) == nil && json.Valid([]byte(text)) {
			return json.RawMessage(text)
		}
		return value
	}, func(change renaming) (from, to string) { return change.offered, change.name })
}

func (r renamings) convert(calls []llm.Call, recast func(renaming, json.RawMessage) json.RawMessage, names func(renaming) (from, to string)) []llm.Call {
	calls = slices.Clone(calls)
	for n, call := range calls {
		var arguments map[string]json.RawMessage
		if len(r[call.Name]) == 0 || json.Unmarshal([]byte(call.Arguments), &arguments) != nil {
			continue
		}
		for _, change := range r[call.Name] {
			from, to := names(change)
			if value, given := arguments[from]; given {
				delete(arguments, from)
				arguments[to] = recast(change, value)
				calls[n].Arguments = string(Quote(arguments))
			}
		}
	}
	return calls
}
