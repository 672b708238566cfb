package config

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"bottega/backend/internal/config/setting"
)

//go:generate go run ./internal/schemagen settings.schema.json

// DescribeSettings makes the JSON Schema of settings.json from its structs.
func DescribeSettings() ([]byte, error) {
	schema, err := jsonschema.For[storedSettings](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[setting.Theme]():      choice(themes),
		reflect.TypeFor[setting.Approve]():    choice(levels),
		reflect.TypeFor[setting.API]():        choice(apis),
		reflect.TypeFor[setting.EditFormat](): choice(editFormats),

		reflect.TypeFor[setting.PredictionFormat](): choice(predictionFormats),
	}})
	if err != nil {
		return nil, err
	}
	requireNothing(schema)
	schema.Schema, schema.Title = "http://json-schema.org/draft-07/schema#", "Bottega's settings"
	// VS Code reads these two.
	schema.Extra = map[string]any{"allowComments": true, "allowTrailingCommas": true}
	schema.Properties["spending_cap"].Minimum = new(0.0)
	provider := schema.Properties["providers"].Items
	provider.Required = []string{"name", "base_url"}
	delete(provider.Properties, "key")
	provider.Properties["idle_seconds"].Minimum, provider.Properties["idle_seconds"].Maximum = new(0.0), new(float64(maxIdleSeconds))
	profile := provider.Properties["profiles"].AdditionalProperties
	profile.Properties["effort"].Enum = choice(efforts).Enum
	profile.Properties["window"].Minimum, profile.Properties["window"].Maximum = new(float64(minWindow)), new(float64(maxWindow))
	data, err := json.MarshalIndent(schema, "", "  ")
	return append(data, '\n'), err
}

func choice[T ~string](values []T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		schema.Enum = append(schema.Enum, string(value))
	}
	return schema
}

func requireNothing(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	schema.Required = nil
	requireNothing(schema.Items)
	requireNothing(schema.AdditionalProperties)
	for _, member := range schema.Properties {
		requireNothing(member)
	}
}
