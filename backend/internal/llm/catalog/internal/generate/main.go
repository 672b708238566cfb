// Generate writes the catalogue from the price list in a wheel of LiteLLM.
package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm/catalog"
)

const priceList = "model_prices_and_context_window_backup.json"

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: generate litellm-VERSION-….whl models.jsonl")
	}
	if err := generate(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func generate(wheel, output string) error {
	archive, err := zip.OpenReader(wheel)
	if err != nil {
		return err
	}
	defer archive.Close()
	data, err := fs.ReadFile(archive, "litellm/"+priceList)
	if err != nil {
		return err
	}
	var entries map[string]entry
	if err := json.Unmarshal(data, &entries); err != nil {
		return err
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	version, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(wheel), "litellm-"), "-")
	err = encoder.Encode(catalog.Edition{Source: "LiteLLM " + version, Date: time.Now().UTC().Format(time.DateOnly)})
	for _, provider := range catalog.Providers {
		models := modelsOf(provider, entries)
		if len(models) == 0 {
			return fmt.Errorf("%s lists no model of %s; its format may have changed", priceList, provider)
		}
		for _, id := range slices.Sorted(maps.Keys(models)) {
			err = cmp.Or(err, encoder.Encode(models[id]))
		}
	}
	if err != nil {
		return err
	}
	return os.WriteFile(output, lines.Bytes(), 0o644)
}

type entry map[string]any

func modelsOf(provider string, entries map[string]entry) map[string]catalog.Model {
	models := map[string]catalog.Model{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		e, id := entries[name], strings.TrimPrefix(name, provider+"/")
		model := catalog.Model{
			Provider: provider, ID: id, Window: e.count("max_input_tokens"), MaxOutput: e.count("max_output_tokens"), Prices: e.prices(""),
			Vision: e["supports_vision"] == true, Efforts: e.efforts(provider), Adaptive: e["supports_adaptive_thinking"] == true,
		}
		model.Retires, _ = e["deprecation_date"].(string)
		for member := range e {
			var thousands int
			if _, err := fmt.Sscanf(member, "input_cost_per_token_above_%dk", &thousands); err == nil && strings.HasSuffix(member, "k_tokens") {
				model.LongAbove, model.LongPrices = thousands*1000, e.prices(strings.TrimPrefix(member, "input_cost_per_token"))
			}
		}
		// A name with a slash or a colon is a region's or a fine-tuned copy.
		codes := (e["mode"] == "chat" || e["mode"] == "responses") && e["supports_function_calling"] == true && e["supports_audio_output"] != true
		if e["litellm_provider"] == provider && codes && model.Window > 0 && !strings.ContainsAny(id, "/:") {
			models[id] = model
		}
	}
	return models
}

func (e entry) count(name string) int {
	number, _ := e[name].(float64)
	return int(number)
}

// prices are for a million tokens. The list has 0 for what it does not know.
func (e entry) prices(suffix string) *setting.Prices {
	price := func(name string) *float64 {
		value, _ := e[name+suffix].(float64)
		if value <= 0 {
			return nil
		}
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value*1e6, 'g', 10, 64), 64)
		return &value
	}
	input, output := price("input_cost_per_token"), price("output_cost_per_token")
	if input == nil || output == nil {
		return nil
	}
	return &setting.Prices{Input: *input, Output: *output, CacheRead: price("cache_read_input_token_cost"), CacheWrite: price("cache_creation_input_token_cost")}
}

func (e entry) efforts(provider string) (efforts []string) {
	if e["supports_reasoning"] != true {
		return nil
	}
	usual := map[string]bool{"low": true, "medium": true, "high": true, "none": provider == "anthropic" && e["thinking_always_on"] != true}
	for _, effort := range []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"} {
		if supported, listed := e["supports_"+effort+"_reasoning_effort"].(bool); supported || !listed && usual[effort] {
			efforts = append(efforts, effort)
		}
	}
	return efforts
}
