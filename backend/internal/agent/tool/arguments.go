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

// decode fills args from what the model wrote, forgiving the slips whose meaning is plain.
func decode(arguments string, schema *jsonschema.Schema, args any) error {
	if strings.TrimSpace(arguments) == "" {
		arguments = "{}"
	}
	if inner := ""; strings.HasPrefix(arguments, `"{`) && json.Unmarshal([]byte(arguments), &inner) == nil { // encoded twice
		arguments = inner
	}
	var fields map[string]any
	if err := json.Unmarshal([]byte(arguments), &fields); err != nil {
		if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType {
			return errors.New("the arguments must be a JSON object")
		}
		return fmt.Errorf("the arguments are not valid JSON (%w)", err)
	}
	known := map[string]any{}
	for _, name := range schema.PropertyOrder {
		value, property := fields[name], schema.Properties[name]
		if value == nil || value == "" && property.Type != "string" {
			if slices.Contains(schema.Required, name) {
				return fmt.Errorf("the argument %q is missing", name)
			}
			continue
		}
		fitted, ok := fit(value, property)
		if !ok {
			return fmt.Errorf("the argument %q must be of type %s", name, property.Type)
		}
		known[name] = fitWithin(fitted, property)
	}
	data, err := json.Marshal(known)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, args)
}

// fitWithin forgives the same slips inside lists and objects, and a number in place of an id.
// What it cannot mend is left for the decoder to refuse.
func fitWithin(value any, schema *jsonschema.Schema) any {
	if schema == nil {
		return value
	}
	if fitted, ok := fit(value, schema); ok {
		value = fitted
	}
	switch inner := value.(type) {
	case float64:
		if schema.Type == "string" {
			return strconv.FormatFloat(inner, 'f', -1, 64)
		}
	case []any:
		for n := range inner {
			inner[n] = fitWithin(inner[n], schema.Items)
		}
	case map[string]any:
		for name := range inner {
			inner[name] = fitWithin(inner[name], schema.Properties[name])
		}
	}
	return value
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
