//go:build live

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"bottega/backend/engine"
	"bottega/internal/testkit"
)

// SmolLM2 has no tokens for filling a gap, so three others play their part. That proves the wire, and nothing about quality.
// The grammar keeps its replies short.
const withFillTokens = `#!/bin/sh
exec %q "$@" --threads 1 --grammar 'root ::= " " [a-z]{1,6}' \
	--override-kv tokenizer.ggml.fim_pre_token_id=int:6,tokenizer.ggml.fim_suf_token_id=int:7,tokenizer.ggml.fim_mid_token_id=int:8
`

// call calls a service as the page does, with JSON for the arguments and the result.
func call(ctx context.Context, services []any, name string, arguments ...string) (string, error) {
	for _, service := range services {
		method := reflect.ValueOf(service).MethodByName(name)
		if !method.IsValid() {
			continue
		}
		var in []reflect.Value
		if method.Type().NumIn() > len(arguments) {
			in = append(in, reflect.ValueOf(ctx))
		}
		for _, argument := range arguments {
			value := reflect.New(method.Type().In(len(in)))
			if err := json.Unmarshal([]byte(argument), value.Interface()); err != nil {
				return "", err
			}
			in = append(in, value.Elem())
		}
		out := method.Call(in)
		result, _ := json.Marshal(out[0].Interface())
		err, _ := out[len(out)-1].Interface().(error)
		return string(result), err
	}
	return "", fmt.Errorf("no service has %s", name)
}

func TestLivePredictionWithLlamaServer(t *testing.T) {
	const model = "SmolLM2-135M-Instruct-Q4_0"
	llamaDir, bin := installLlama(t), t.TempDir()
	file := installModel(t, llamaDir, "HuggingFaceTB/SmolLM2-135M-Instruct", model)
	must(t, os.WriteFile(filepath.Join(bin, "llama-server"), fmt.Appendf(nil, withFillTokens, filepath.Join(llamaDir, "llama-server")), 0o700))
	home, models := openHome(t, bin)
	folder := addModel(t, models.Prediction, file)
	baseURL, err := models.Prediction.Start(model)
	if err != nil {
		t.Fatalf("%v\n%+v", err, models.Prediction.Status())
	}
	workspace, err := home.Open(t.TempDir(), engine.Options{})
	must(t, err)
	defer workspace.Close()
	services := append(home.Services()[""], workspace.Services()[""]...)
	predict := func(ctx context.Context, format, above, line string) (string, error) {
		_, err := call(ctx, services, "SetPrediction", fmt.Sprintf(`{"format": %q, "base_url": %q, "model": %q}`, format, baseURL, model), "null")
		must(t, err)
		_, err = call(ctx, services, "EditDocument", fmt.Sprintf(`{"path": "a.py", "text": %q}`, above+line+"\n"))
		must(t, err)
		return call(ctx, services, "Predict", fmt.Sprintf(`{"path": "a.py", "line": %d, "column": 99}`, strings.Count(above, "\n")+1))
	}
	const above = "def add(a, b):\n    return a + b\n\ndef subtract(a, b):\n    return a - b\n\ndef multiply(a, b):\n"
	for _, format := range []string{"llamacpp", "completions", "sweep", "chat"} {
		for _, line := range []string{"    return", "    return a"} {
			predicted, err := predict(t.Context(), format, above, line)
			if t.Logf("%s: %s", format, predicted); err != nil || !strings.Contains(predicted, `"asked":true`) || strings.Contains(predicted, "problem") {
				t.Errorf("%s failed: %v", format, err)
			} else if (format == "llamacpp" || format == "completions") && !strings.Contains(predicted, `"text":" `) {
				t.Errorf("%s gave no text", format)
			}
		}
		last, _ := call(t.Context(), services, "LastPrediction")
		counts := regexp.MustCompile(`cache_n\\":(\d+),\\"prompt_n\\":(\d+)`).FindStringSubmatch(last)
		if counts == nil {
			t.Fatalf("%s gave no counts: %.2000s", format, last)
		}
		reused, _ := strconv.Atoi(counts[1])
		read, _ := strconv.Atoi(counts[2])
		if t.Logf("%s: after a key, %d tokens were reused and %d read", format, reused, read); reused < read && format != "sweep" {
			t.Error("the prompt cache was missed")
		}
	}

	logged := func(text string) int {
		log, _ := os.ReadFile(filepath.Join(folder, "server.log"))
		return strings.Count(string(log), text)
	}
	ctx, press := context.WithCancel(t.Context())
	defer press()
	go func(started int) {
		for ctx.Err() == nil && logged("processing task") == started {
			time.Sleep(time.Millisecond)
		}
		press()
	}(logged("processing task"))
	cancelled := logged("cancel task")
	_, err = predict(ctx, "llamacpp", strings.Repeat("count = count + 1\n", 100), "count")
	testkit.FailsWith(t, err, "canceled")
	testkit.Eventually(t, "the server cancels its task", func() bool { return logged("cancel task") > cancelled })
}
