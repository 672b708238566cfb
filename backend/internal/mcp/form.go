package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"bottega/backend/event"
)

// field is a property of the schema that a server wants filled in.
type field struct {
	event.McpField
	schema *jsonschema.Schema
}

// fieldsOf puts the required fields first, and the others by name: the SDK does not keep the order of properties.
func fieldsOf(written any) (fields []*field) {
	var schema jsonschema.Schema
	_ = json.Unmarshal(encode(written, ""), &schema) // the SDK has checked it
	for _, name := range slices.Concat(schema.Required, slices.Sorted(maps.Keys(schema.Properties))) {
		if property := schema.Properties[name]; property != nil {
			delete(schema.Properties, name)
			fields = append(fields, newField(name, property, slices.Contains(schema.Required, name)))
		}
	}
	return fields
}

func newField(name string, schema *jsonschema.Schema, required bool) *field {
	question := event.Question{ID: name, Prompt: cmp.Or(schema.Title, name), Options: optionsOf(schema), AllowMultiple: schema.Type == "array"}
	f := &field{event.McpField{Question: question, Required: required, Hint: schema.Description, Format: formatOf(schema)}, schema}
	f.Answer.Question = name
	var preset any
	_ = Decode(schema.Default, &preset) // most have none
	if several, ok := preset.([]any); ok {
		for _, one := range several {
			f.Answer.Options = append(f.Answer.Options, Text(one))
		}
	} else if preset != nil && question.Options != nil {
		f.Answer.Options = []string{Text(preset)}
	} else if preset != nil {
		f.Answer.Text = Text(preset)
	}
	return f
}

func optionsOf(schema *jsonschema.Schema) (options []event.Option) {
	if schema.Type == "boolean" {
		return []event.Option{{ID: "true", Label: "Yes"}, {ID: "false", Label: "No"}}
	} else if schema.Items != nil {
		return optionsOf(schema.Items)
	}
	labels, _ := schema.Extra["enumNames"].([]any)
	for n, value := range schema.Enum {
		if options = append(options, event.Option{ID: Text(value), Label: Text(value)}); n < len(labels) {
			options[n].Label = Text(labels[n])
		}
	}
	for _, choice := range slices.Concat(schema.OneOf, schema.AnyOf) {
		if choice.Const != nil {
			options = append(options, event.Option{ID: Text(*choice.Const), Label: choice.Title})
		}
	}
	return options
}

// formatOf says in words what a field takes, if that is not just any text or option.
func formatOf(s *jsonschema.Schema) string {
	switch s.Type {
	case "integer":
		return "a whole number" + bounds(s.Minimum, s.Maximum, "")
	case "number":
		return "a number" + bounds(s.Minimum, s.Maximum, "")
	case "array":
		return "a choice" + cmp.Or(bounds(s.MinItems, s.MaxItems, " options"), " of any options")
	}
	formats := map[string]string{
		"email": "an email address", "uri": "an address such as https://example.com",
		"date": "a date such as 2030-12-31", "date-time": "a time such as 2030-12-31T09:30:00Z",
	}
	limits := bounds(s.MinLength, s.MaxLength, " characters")
	if s.Pattern != "" {
		limits += " that matches " + s.Pattern
	}
	if limits == "" {
		return formats[s.Format]
	}
	return cmp.Or(formats[s.Format], "text") + limits
}

func bounds[T int | float64](low, high *T, unit string) string {
	switch {
	case low != nil && high != nil:
		return fmt.Sprintf(" of %s to %s%s", Text(*low), Text(*high), unit)
	case low != nil:
		return fmt.Sprintf(" of at least %s%s", Text(*low), unit)
	case high != nil:
		return fmt.Sprintf(" of at most %s%s", Text(*high), unit)
	}
	return ""
}

// fill turns the user's choices into values. Where one does not fit, its field says so.
func fill(fields []*field, choices []event.Choice) (content map[string]any, fits bool) {
	content, fits = map[string]any{}, true
	for _, f := range fields {
		f.Answer, f.Problem = event.Choice{Question: f.Question.ID}, ""
		if at := slices.IndexFunc(choices, func(c event.Choice) bool { return c.Question == f.Question.ID }); at >= 0 {
			f.Answer = choices[at]
		}
		switch value, ok := f.value(); {
		case len(f.Answer.Options) == 0 && strings.TrimSpace(f.Answer.Text) == "":
			if f.Required {
				f.Problem = "This field is required."
			}
		case !ok || validate(compile(f.schema), value) != nil:
			f.Problem = "This must be " + cmp.Or(f.Format, "one of the options") + "."
		default:
			content[f.Question.ID] = value
		}
		fits = fits && f.Problem == ""
	}
	return content, fits
}

func (f *field) value() (value any, ok bool) {
	text := strings.TrimSpace(f.Answer.Text)
	if len(f.Answer.Options) > 0 {
		text = f.Answer.Options[0]
	}
	var err error
	switch f.schema.Type {
	case "array":
		return f.Answer.Options, true
	case "boolean":
		value, err = strconv.ParseBool(text)
		return value, err == nil
	case "integer", "number":
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
	}
	switch f.schema.Format {
	case "email":
		address, err := mail.ParseAddress(text)
		return text, err == nil && address.Address == text
	case "uri":
		address, err := url.Parse(text)
		return text, err == nil && address.Scheme != ""
	case "date":
		_, err = time.Parse(time.DateOnly, text)
	case "date-time":
		_, err = time.Parse(time.RFC3339, text)
	}
	return text, err == nil
}
