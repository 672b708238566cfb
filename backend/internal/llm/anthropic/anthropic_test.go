package anthropic

import (
	"cmp"
	"errors"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/transport"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

type rig struct {
	t       *testing.T
	server  *modeltest.Server
	model   fit.Model
	request llm.Request
	last    *llm.Exchange
}

func newRig(t *testing.T, script ...modeltest.Reply) *rig {
	server := modeltest.Start(t, script...)
	return &rig{t: t, server: server,
		model: fit.Model{
			Endpoint: transport.Endpoint{BaseURL: server.URL, Key: modeltest.Key, Anthropic: true}, Options: fit.Options{Name: "m", MaxOutput: 32000},
			API: setting.MessagesAPI, Adapters: map[setting.API]fit.Adapter{setting.MessagesAPI: Messages}, LearnedQuirks: &fit.LearnedQuirks{},
		},
		request: llm.Request{
			System: "system", Tools: []llm.ToolSpec{{Name: "Read", Parameters: []byte(`{"type":"object"}`)}},
			Messages: []llm.Message{{Role: llm.User, Text: "hello"}}, Memo: &llm.Memo{},
		},
	}
}

func (r *rig) ask() (llm.Message, error) {
	return r.model.Stream(r.t.Context(), r.request, func(delta llm.Delta) { r.last = cmp.Or(delta.Exchange, r.last) })
}

// step adds a reply to the history, with this result for each of its calls.
func (r *rig) step(result llm.Message) llm.Message {
	r.t.Helper()
	reply, err := r.ask()
	testkit.Must(r.t, err)
	r.request.Messages = append(r.request.Messages, reply)
	for _, call := range reply.Calls {
		result.Role, result.CallID = llm.Tool, call.ID
		r.request.Messages = append(r.request.Messages, result)
	}
	return reply
}

func events(data ...string) modeltest.Reply {
	return modeltest.Reply{Raw: "data: " + strings.Join(data, "\n\ndata: ") + "\n\n"}
}

func start(index, block string) string {
	return `{"type":"content_block_start","index":` + index + `,"content_block":` + block + "}"
}

func stop(reason string) string {
	return `{"type":"message_delta","delta":{"stop_reason":"` + reason + `"},"usage":{"input_tokens":0,"output_tokens":9}}`
}

func TestEachRequestReadsTheLastFromTheCacheEvenAfter25Calls(t *testing.T) {
	wide := modeltest.Reply{Reasoning: "All at once."}
	for range 25 {
		wide = wide.And(modeltest.Read("a"))
	}
	r, before := newRig(t, modeltest.Read("a"), wide, wide, modeltest.Read("a")), 0
	for n := range 6 {
		r.step(llm.Message{Text: "result"})
		if usage := r.last.Usage; usage.CacheRead != before || usage.CacheRead+usage.CacheWrite != usage.Input {
			t.Fatalf("step %d: %+v after a request of %d", n, usage, before)
		}
		if before = r.last.Usage.Input; n >= 2 {
			r.request.Messages = append(r.request.Messages, llm.Message{Role: llm.User, Text: "more"})
		}
	}
	r.request.Messages = []llm.Message{{Role: llm.User, Text: "another chat"}}
	if r.step(llm.Message{}); r.last.Usage.CacheRead == 0 {
		t.Error("the tools and the prompt are not shared between chats")
	}
}

func TestAReplyGoesBackInItsOrder(t *testing.T) {
	r := newRig(t, events(
		`{"type":"message_start","message":{"model":"m-1","usage":{"input_tokens":5,"cache_read_input_tokens":60,"cache_creation_input_tokens":35}}}`,
		start("0", `{"type":"redacted_thinking","data":"sealed"}`), start("1", `{"type":"tool_use","id":"a","name":"Read","input":{}}`),
		start("2", `{"type":"thinking","thinking":"unsigned"}`), start("3", `{"type":"text","text":"Next."}`),
		start("4", `{"type":"tool_use","id":"b","name":"Read","input":{}}`), `{"type":"content_block_delta","index":4,"delta":{"partial_json":"{bad"}}`, stop("tool_use"),
	))
	reply := r.step(llm.Message{Images: []llm.Image{{MediaType: "image/png", Data: []byte("png")}}})
	if want := (event.Usage{Input: 100, CacheRead: 60, CacheWrite: 35, Output: 9}); r.last.Usage != want || r.last.AnsweredBy != "m-1" || reply.Calls[1].Arguments != "{bad" {
		t.Errorf("%+v, %+v", r.last.Usage, reply)
	}
	r.step(llm.Message{})
	testkit.Contains(t, r.server.Last().Body,
		`[{"data":"sealed","type":"redacted_thinking"},{"id":"a","input":{},"name":"Read","type":"tool_use"},{"text":"Next.","type":"text"},{"id":"b","input":{},`,
		`"content":[{"source":{"data":"cG5n","media_type":"image/png","type":"base64"},"type":"image"}],"tool_use_id":"a"`)
}

func TestHowAStreamEnds(t *testing.T) {
	text, call := start("0", `{"type":"text","text":"hi"}`), start("1", `{"type":"tool_use","id":"a","name":"Read","input":{}}`)
	failure := func(kind string) string { return `{"type":"error","error":{"type":"` + kind + `","message":"Oh."}}` }
	for want, reply := range map[string]modeltest.Reply{
		"hi, cut":                          events(text, call, stop("max_tokens")),
		"whole":                            {Raw: `{"type":"message","content":[{"type":"text","text":"whole"}],"stop_reason":"end_turn"}`},
		"was interrupted. Try again.again": events(text, call, `{"type":"message_stop"}`),
		"another model.final":              events(text, call, stop("refusal")),
		"shortly. It said: Oh.again":       events(text, failure("overloaded_error")),
		"plan. It said: Oh.again":          events(failure("rate_limit_error")),
		"400. It said: Oh.final":           events(failure("invalid_request_error")),
	} {
		message, err := newRig(t, reply).ask()
		got := message.Text + map[bool]string{true: ", cut"}[message.Cut]
		if failed, ok := errors.AsType[*llm.Error](err); ok && len(message.Calls) == 0 {
			got = failed.Message + map[bool]string{true: "again", false: "final"}[failed.Transient]
		}
		testkit.Contains(t, got, want)
	}
}

func TestThinkingIsAskedForAsTheModelTakesIt(t *testing.T) {
	for want, options := range map[string]fit.Options{
		`"thinking":{"display":"summarized","type":"adaptive"}`: {},
		`"output_config":{"effort":"xhigh"}`:                    {Effort: "xhigh"},
		`"thinking":{"type":"disabled"}`:                        {Effort: "none"},
		`"thinking":{"budget_tokens":4000,"type":"enabled"}`:    {Effort: "high", Thinking: fit.BudgetThinking},
		`"type":"text"}],"tools"`:                               {Thinking: fit.BudgetThinking},
	} {
		r := newRig(t)
		r.model.Effort, r.model.Thinking, r.model.MaxOutput = options.Effort, options.Thinking, 8000
		r.step(llm.Message{})
		testkit.Contains(t, r.server.Last().Body, want)
	}
	r := newRig(t, modeltest.Fail(400, "adaptive thinking is not supported on this model"))
	if r.step(llm.Message{}); strings.Contains(r.server.Last().Body, "thinking") {
		t.Error(r.server.Last().Body)
	}
}
