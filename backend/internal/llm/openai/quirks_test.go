package openai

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
)

var withTools = llm.Request{
	System: "system", Messages: hello.Messages,
	Tools: []llm.ToolSpec{{Name: "ApplyPatch", Parameters: []byte("{}"), Grammar: &llm.Grammar{Argument: "patch", Lark: "start: /.*/"}}},
}

func responsesModel(endpoint transport.Endpoint) fit.Model {
	model := chatModel(endpoint)
	model.API = setting.ResponsesAPI
	return model
}

// answered is a request that goes on from a reply.
func answered(reply llm.Message) llm.Request {
	request := withTools
	request.Messages = []llm.Message{hello.Messages[0], reply}
	for _, call := range reply.Calls {
		request.Messages = append(request.Messages, llm.Message{Role: llm.Tool, CallID: call.ID, Text: "result"})
	}
	return request
}

// exchangeWith returns the reply and the last exchange.
func exchangeWith(t *testing.T, model fit.Model, request llm.Request) (reply llm.Message, last *llm.Exchange) {
	t.Helper()
	reply, err := model.Stream(t.Context(), request, func(delta llm.Delta) { last = cmp.Or(delta.Exchange, last) })
	if err != nil {
		t.Fatal(err)
	}
	return reply, last
}

// expect checks a body for parts, or for the lack of those that start with "!".
func expect(t *testing.T, body string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text, unwanted := strings.CutPrefix(part, "!"); strings.Contains(body, text) == unwanted {
			t.Errorf("want %s in %s", part, body)
		}
	}
}

func TestReasoningGoesBackToItsAuthorAlone(t *testing.T) {
	first := modeltest.Patch("+<x>")
	first.Reasoning = "thought"
	server, endpoint := serve(t, first)
	reply, exchange := exchangeWith(t, responsesModel(endpoint), withTools)
	if exchange.Reply.Reasoning != "thought" || !strings.HasPrefix(reply.Calls[0].Arguments, `{"patch":"*** Begin`) {
		t.Fatalf("%+v", reply)
	}
	exchangeWith(t, responsesModel(endpoint), answered(reply))
	expect(t, server.Last().Body, "sealed thought", `"input":"*** Begin Patch\n+<x>`, "custom_tool_call_output", `"store":false`, `"effort":"medium"`,
		`"input":[{"type":"message","role":"developer"`, "!instructions", `!"input":null`)
	other := responsesModel(endpoint)
	other.Name = "other"
	for _, model := range []fit.Model{other, chatModel(endpoint)} {
		exchangeWith(t, model, answered(reply))
		expect(t, server.Last().Body, "!sealed", "Begin Patch")
	}
}

func TestAnInvalidReplyGoesBackRepaired(t *testing.T) {
	server, endpoint := serve(t, modeltest.Reply{Reasoning: "thought", Calls: []modeltest.Call{{Name: "Read", Arguments: "{bad"}}})
	reply, _ := exchangeWith(t, responsesModel(endpoint), withTools)
	exchangeWith(t, responsesModel(endpoint), answered(reply))
	expect(t, server.Last().Body, `"arguments":"{}"`, "!{bad", "!sealed")
}

func TestResponsesStreamsThatEndOddly(t *testing.T) {
	const text = `data: {"type":"response.output_text.delta","delta":"hi"}` + "\n\n"
	for raw, want := range map[string]string{
		text:        "was interrupted",
		text + done: "was interrupted",
		text + `data: {"type":"error","code":"server_error","message":"Fell over"}` + "\n\n":                                 "Fell over",
		text + `data: {"type":"response.failed","response":{"error":{"code":"context_length_exceeded"}}}` + "\n\n":           "does not fit",
		text + `data: {"type":"response.incomplete","response":{"status":"incomplete"}}` + "\n\n":                            "hi, cut",
		`{"object":"response","status":"completed","error":null,"output":[{"type":"message","content":[{"text":"whole"}]}]}`: "whole",
	} {
		_, endpoint := serve(t, modeltest.Reply{Raw: raw})
		reply, err := responsesModel(endpoint).Stream(t.Context(), hello, ignore)
		got := reply.Text
		if err != nil {
			got = err.Error()
		} else if reply.Cut {
			got += ", cut"
		}
		expect(t, got, want)
	}
}

func TestARefusedExtraIsLeftOutFromThenOn(t *testing.T) {
	for said, extra := range map[string]string{
		"Your organization must be verified to generate reasoning summaries.": `"summary"`,
		"Unsupported parameter: 'reasoning.effort'":                           `"effort"`,
		"Invalid value: 'custom'":                                             `"lark"`,
	} {
		server, endpoint := serve(t, modeltest.Fail(400, said))
		model := responsesModel(endpoint)
		exchangeWith(t, model, withTools)
		exchangeWith(t, model, withTools)
		if requests := server.Requests(); len(requests) != 3 {
			t.Errorf("%s: %d requests", said, len(requests))
		}
		expect(t, server.Requests()[0].Body, extra)
		expect(t, server.Last().Body, "!"+extra, "ApplyPatch")
	}
}

func TestWhatProvidersWantOfAnotherModelsCalls(t *testing.T) {
	const marked = fit.CacheMark + `"type":"text","text":`
	foreign := answered(llm.Message{Role: llm.Assistant, Calls: []llm.Call{{ID: "a", Name: "Read", Arguments: "{}"}}})
	for quirks, parts := range map[fit.Quirks][]string{
		{}:                 {"!extra_content", "!reasoning", "!cache_control"},
		{Signatures: true}: {"skip_thought_signature_validator"},
		{Reasoning: true}:  {`"reasoning_content":""`},
		{CacheMarks: true}: {marked + `"system"`, marked + `"hello"`, marked + `"result"`},
	} {
		server, endpoint := serve(t)
		model := chatModel(endpoint)
		model.Quirks = quirks
		exchangeWith(t, model, foreign)
		expect(t, server.Last().Body, parts...)
	}
}

func TestStreamedReasoningBlocksGoBackWhole(t *testing.T) {
	server, endpoint := serve(t, modeltest.Reply{Raw: deltas(
		`{"reasoning":"a","reasoning_details":[{"type":"reasoning.text","text":"a"}]}`,
		`{"reasoning":"b","reasoning_details":[{"type":"reasoning.text","text":"b"}]}`,
		`{"reasoning_details":[{"type":"reasoning.text","signature":"s"},{"type":"reasoning.encrypted","data":"d"}],"content":"hi"}`,
	) + done})
	reply, _ := exchangeWith(t, chatModel(endpoint), hello)
	exchangeWith(t, chatModel(endpoint), answered(reply))
	expect(t, server.Last().Body, `"reasoning_details":[{"signature":"s","text":"ab","type":"reasoning.text"},{"data":"d","type":"reasoning.encrypted"}]`)
}

func TestUsageInEachProvidersFormat(t *testing.T) {
	want := event.Usage{Input: 100, CacheRead: 60, Output: 7}
	for _, usage := range []modeltest.Args{
		{"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": modeltest.Args{"cached_tokens": 60}, "cost": 0.25},
		{"prompt_tokens": 100, "completion_tokens": 7, "prompt_cache_hit_tokens": 60, "completion_tokens_details": nil},
		{"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107, "prompt_cache_hit_tokens": 60},
		{"prompt_tokens": 40, "completion_tokens": 7, "total_tokens": 107, "prompt_cache_hit_tokens": 60},
		{"input_tokens": 100, "output_tokens": 7, "input_tokens_details": modeltest.Args{"cached_tokens": 60}},
	} {
		_, endpoint := serve(t, modeltest.Reply{Text: "hi", Usage: usage})
		_, exchange := exchangeWith(t, chatModel(endpoint), hello)
		if exchange.Usage != want || (exchange.Cost != nil) != (usage["cost"] != nil) {
			t.Errorf("%v gave %+v, %v", usage, exchange.Usage, exchange.Cost)
		}
	}
}

func TestWhatIsBilledOutsideTheUsualCounts(t *testing.T) {
	_, endpoint := serve(t, modeltest.Reply{Text: "hi", Usage: modeltest.Args{
		"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 507,
		"cost": 0.25, "is_byok": true, "cost_details": modeltest.Args{"upstream_inference_cost": 2},
	}})
	if _, exchange := exchangeWith(t, chatModel(endpoint), hello); exchange.Usage != (event.Usage{Input: 100, Output: 407, Reasoning: 400}) || *exchange.Cost != 2.25 {
		t.Errorf("%+v, $%v", exchange.Usage, *exchange.Cost)
	}
}

func TestTheServerDecidesWhetherAModelTakesToolsInChat(t *testing.T) {
	server, endpoint := serve(t)
	model := chatModel(endpoint)
	model.Name, model.MaxOutput = "gpt-6-sol", 900
	exchangeWith(t, model, withTools)
	expect(t, server.Last().Body, `{"model":"gpt-6-sol",`, "ApplyPatch", `"max_completion_tokens":900`, `!"messages":null`)
}

func TestOverflowsAreKnownAndTheirContextWindowsRead(t *testing.T) {
	for said, window := range map[string]int{
		"This model's maximum context length is 8192 tokens. However, you requested 9000":        8192,
		"request (5000 tokens) exceeds the available context size (4096 tokens), try again":      4096,
		"prompt is too long: 210000 tokens > 200000 maximum":                                     200_000,
		"The input token count (2000000) exceeds the maximum number of tokens allowed (1048576)": 1_048_576,
		"Your input exceeds the context window of this model.":                                   0,
	} {
		_, endpoint := serve(t, modeltest.Fail(400, said))
		model := chatModel(endpoint)
		_, err := model.Stream(t.Context(), hello, ignore)
		if failure, ok := errors.AsType[*llm.Error](err); !ok || !failure.Overflow || model.LearnedQuirks.Window() != window {
			t.Errorf("%s: %v, a window of %d", said, err, model.LearnedQuirks.Window())
		}
	}
}
