//go:build live

package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"image"
	"image/png"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// messagesJob has every kind of block: thinking, parallel calls, a call that fails, and an image.
var messagesJob = []modeltest.Reply{
	modeltest.Reply{Reasoning: "Both are needed.", Text: "I will look."}.And(modeltest.Read("note.txt")).And(modeltest.Read("dot.png")),
	modeltest.Say("One more.").And(modeltest.Read("missing.txt")),
	modeltest.Say("The door is green."),
}

func runMessagesJob(t *testing.T, env ...string) {
	t.Helper()
	var dot bytes.Buffer
	must(t, png.Encode(&dot, image.NewGray(image.Rect(0, 0, 8, 8))))
	dir := t.TempDir()
	must(t, writeFiles(dir, map[string][]byte{"note.txt": []byte("Paint: green\n"), "dot.png": dot.Bytes()}))
	turn, err := isolated(t).with("BOTTEGA_API=messages", "BOTTEGA_EMBEDDING_MODEL=none").with(env...).run(t.Context(), dir, "Which colour?", limits{time: 5 * time.Minute, steps: 9})
	must(t, err)
	kinds := map[event.ItemKind]int{}
	for _, item := range turn.items {
		kinds[item.Kind]++
	}
	if turn.answer != "The door is green." || kinds[event.ToolItem] != 3 || kinds[event.ReasoningItem] != 1 || kinds[event.NoticeItem] > 0 {
		t.Errorf("%s: %+v", turn.ending, turn.inOrder())
	}
}

func TestLiveMessagesFitTheOfficialSDKsTypes(t *testing.T) {
	python := filepath.Join(installPython(t, "anthropic", "anthropic"), "python")
	check := func(bodies string) (string, error) {
		cmd := exec.CommandContext(t.Context(), python, "testdata/check_messages.py")
		cmd.Stdin = strings.NewReader(bodies)
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	var bodies string
	for _, c := range [][2]string{{"claude-sonnet-5-5", "xhigh"}, {"claude-haiku-4-5", "high"}, {"claude-next", "none"}, {"claude-next", "minimal"}} {
		model := modeltest.Start(t, messagesJob...)
		runMessagesJob(t, "OPENAI_BASE_URL="+model.URL, "OPENAI_API_KEY="+modeltest.Key, "BOTTEGA_MODEL="+c[0], "BOTTEGA_EFFORT="+c[1])
		for _, request := range model.Requests() {
			bodies += request.Body + "\n"
		}
	}
	testkit.Contains(t, bodies, `"adaptive"`, `"budget_tokens"`, `"disabled"`, `"signature"`, `"media_type"`, `"is_error"`, `"cache_control"`)
	if output, err := check(bodies); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	for _, member := range []string{"media_type", "signature", "ephemeral", "xhigh", "input_schema"} {
		if _, err := check(strings.ReplaceAll(bodies, `"`+member+`"`, `"misspelt"`)); err == nil {
			t.Errorf("the check does not notice a misspelt %s", member)
		}
	}
}

const messagesConfig = `
model_list:
  - {model_name: passed, litellm_params: {model: anthropic/claude-sonnet-5-5, api_base: %q, api_key: %[3]s}}
  - {model_name: translated, litellm_params: {model: hosted_vllm/scripted, api_base: %[2]q, api_key: %[3]s}}
router_settings: {num_retries: 0}
litellm_settings: {telemetry: false}
`

// LiteLLM passes one model's requests on, and for the other it reads our requests and writes the stream itself.
func TestLiveMessagesThroughLiteLLM(t *testing.T) {
	upstreams := map[string]*modeltest.Server{"passed": modeltest.Start(t, messagesJob...), "translated": modeltest.Start(t, messagesJob...)}
	key := "sk-" + rand.Text() + rand.Text()
	proxy := startLiteLLM(t, key, fmt.Sprintf(messagesConfig, strings.TrimSuffix(upstreams["passed"].URL, "/v1"), upstreams["translated"].URL, modeltest.Key))
	for name, upstream := range upstreams {
		t.Run(name, func(t *testing.T) {
			runMessagesJob(t, "OPENAI_BASE_URL="+proxy, "OPENAI_API_KEY="+key, "BOTTEGA_MODEL="+name)
			testkit.Contains(t, strings.Join(upstream.Last().Results(), "\n"), "Paint: green", "8x8 pixels", "Error:")
		})
	}
	testkit.Contains(t, upstreams["passed"].Last().Body, "Both are needed.", "cache_control", "adaptive")
}
