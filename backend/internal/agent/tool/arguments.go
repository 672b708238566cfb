package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// normalise converts the model's arguments to match the schema, correcting mistakes whose meaning is clear.
func normalise(arguments string, schema *jsonschema.Schema) ([]byte, error) {
	if strings.TrimSpace(arguments) == "" {
		arguments = "{}"
	}
	if inner := ""; strings.HasPrefix(arguments, `"{`) && json.Unmarshal([]byte(arguments), &inner) == nil { // encoded twice
		arguments = inner
	}
	var fields map[string]any
	if err := json.Unmarshal([]byte(arguments), &fields); err != nil {
		if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType {
			return nil, errors.New("the arguments must be a JSON object")
		}
		return nil, fmt.Errorf("the arguments are not valid JSON (%w)", err)
	}
	fields, err := rename(fields, schema)
	if err != nil {
		return nil, err
	}
	known := map[string]any{}
	for _, name := range schema.PropertyOrder {
		value, property := fields[name], schema.Properties[name]
		if value == nil || value == "" && property.Type != "string" {
			if slices.Contains(schema.Required, name) {
				return nil, fmt.Errorf("the argument %q is missing", name)
			}
			continue
		}
		fitted, ok := fit(value, property)
		if !ok {
			return nil, fmt.Errorf("the argument %q must be of type %s", name, property.Type)
		}
		if known[name], err = fitWithin(fitted, property); err != nil {
			return nil, fmt.Errorf("in %q, %w", name, err)
		}
	}
	return json.Marshal(known)
}

// fitWithin corrects the same mistakes inside lists and objects, and accepts a number as an id. The decoder rejects values of the wrong type.
func fitWithin(value any, schema *jsonschema.Schema) (_ any, err error) {
	if schema == nil {
		return value, nil
	}
	if fitted, ok := fit(value, schema); ok {
		value = fitted
	}
	switch inner := value.(type) {
	case float64:
		if schema.Type == "string" {
			return strconv.FormatFloat(inner, 'f', -1, 64), nil
		}
	case []any:
		for n := 0; n < len(inner) && err == nil; n++ {
			inner[n], err = fitWithin(inner[n], schema.Items)
		}
	case map[string]any:
		if len(schema.Properties) == 0 { // it takes any names, as an MCP tool's arguments do
			break
		}
		inner, err = rename(inner, schema)
		for name := range inner {
			if inner[name], err = fitWithin(inner[name], schema.Properties[name]); err != nil {
				break
			}
		}
		value = inner
	}
	return value, err
}

func fit(value any, schema *jsonschema.Schema) (any, bool) {
	text, isText := value.(string)
	switch schema.Type {
	case "string":
		return value, isText
	case "boolean":
		if isText {
			parsed, err := strconv.ParseBool(strings.TrimSpace(text))
			return parsed, err == nil
		}
		_, ok := value.(bool)
		return value, ok
	case "integer", "number":
		number, ok := value.(float64)
		if isText {
			parsed, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			number, ok = parsed, err == nil
		}
		ok = ok && math.Abs(number) < 1<<53
		return number, ok && (schema.Type == "number" || number == math.Trunc(number))
	case "array":
		var list []any
		if isText && json.Unmarshal([]byte(text), &list) == nil {
			return list, true
		} else if isText && schema.Items != nil && schema.Items.Type == "string" {
			return []any{text}, true
		}
		_, ok := value.([]any)
		return value, ok
	}
	return value, true
}

// signature is a one-line reminder of a tool's arguments, such as {path: string, limit?: integer}.
func signature(schema *jsonschema.Schema) string {
	var parts []string
	for _, name := range schema.PropertyOrder {
		optional := "?"
		if slices.Contains(schema.Required, name) {
			optional = ""
		}
		parts = append(parts, name+optional+": "+schema.Properties[name].Type)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
