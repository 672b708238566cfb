package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bottega/backend/internal/clip"
)

const (
	maxToolNames   = 4000
	maxSchemaShown = 12_000
	maxComplaint   = 1000
)

// Decode reads JSON with its numbers as they are written, so that a long id keeps its last digits.
func Decode(data []byte, into any) error {
	if !json.Valid(data) {
		return errors.New("it is not valid JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// fit checks arguments against a tool's schema. It fixes the mistakes whose meaning is clear: a null
// for what is left out, and a value in quotes.
func fit(tool *sdk.Tool, arguments map[string]any) (map[string]any, error) {
	schema := compile(tool.InputSchema)
	if validate(schema, arguments) == nil {
		return arguments, nil
	}
	mended := coerce(arguments, schema.Schema()).(map[string]any)
	if err := validate(schema, mended); err != nil {
		return nil, fmt.Errorf("the arguments do not match the schema of %s: %s\nCall it again with arguments that match:\n%s",
			tool.Name, clip.Head(err.Error(), maxComplaint), clip.Head(Text(tool.InputSchema), maxSchemaShown))
	}
	return mended, nil
}

// compile returns nil for a schema that cannot be used here, such as one with a remote $ref, which is never fetched, or a
// pattern that Go does not support. The server then validates the arguments.
func compile(written any) *jsonschema.Resolved {
	var schema jsonschema.Schema
	if json.Unmarshal(encode(written, ""), &schema) != nil || written == nil {
		return nil
	}
	if schema.Schema = ""; strings.Contains(Text(written), "json-schema.org/draft-0") {
		schema.Schema = "http://json-schema.org/draft-07/schema#"
	}
	resolved, _ := schema.Resolve(nil)
	return resolved
}

func validate(schema *jsonschema.Resolved, value any) error {
	if schema == nil {
		return nil
	}
	var plain any
	if err := json.Unmarshal(encode(value, ""), &plain); err != nil {
		return err
	}
	if err := schema.Validate(plain); err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "validating root: "))
	}
	return nil
}

func coerce(value any, schema *jsonschema.Schema) any {
	if schema == nil {
		return value
	}
	types := typesOf(schema)
	switch written := value.(type) {
	case string:
		var parsed any
		if len(types) > 0 && !slices.Contains(types, "string") && Decode([]byte(written), &parsed) == nil {
			if _, stillText := parsed.(string); !stillText {
				return coerce(parsed, schema)
			}
		}
	case json.Number:
		if slices.Equal(types, []string{"string"}) {
			return written.String()
		}
	case []any:
		items := slices.Clone(written)
		for n := range items {
			items[n] = coerce(items[n], schema.Items)
		}
		return items
	case map[string]any:
		members := maps.Clone(written)
		for name, member := range written {
			property := schema.Properties[name]
			if members[name] = coerce(member, property); member == nil && (property == nil || !slices.Contains(typesOf(property), "null")) {
				delete(members, name)
			}
		}
		return members
	}
	return value
}

func typesOf(schema *jsonschema.Schema) []string {
	types := slices.Clone(schema.Types)
	if schema.Type != "" {
		types = append(types, schema.Type)
	}
	for _, choice := range schema.AnyOf {
		types = append(types, typesOf(choice)...)
	}
	return types
}
