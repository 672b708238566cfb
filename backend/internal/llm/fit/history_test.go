package fit_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
	"bottega/internal/modeltest"
)

func chatWith(t *testing.T, api setting.API, script ...modeltest.Reply) (*chat, *modeltest.Server) {
	server := modeltest.Start(t, script...)
	return &chat{t: t, model: modelAt(server.URL, api)}, server
}

func TestRolesAlternateWhereATemplateNeedsIt(t *testing.T) {
	c, server := chatWith(t, setting.ChatAPI, modeltest.Fail(500, "Jinja Exception: conversation roles must alternate user and assistant"))
	reminder := user("<system_reminder>\nnote")
	c.say(slices.Concat([]llm.Message{user("one"), user("two")}, step("a"), []llm.Message{reminder}, step("b"), []llm.Message{user("stop"), reminder})...)
	c.expect(2, `"one\n\ntwo"`, `"result\n\n<system_reminder>`, `"role":"user","content":"stop\n\n<system_reminder>`)
	c.say(llm.Message{Role: llm.Assistant, Text: "again"}, user("more"))
	c.expect(1)
	var roles string
	for _, message := range server.Last().Messages {
		roles += message.Role[:1]
	}
	if roles != "suatatauauau" {
		t.Error(roles)
	}
}

func TestCallIDsSuitTheModelAndStayTheSame(t *testing.T) {
	history := slices.Concat([]llm.Message{user("go")}, step("call_0", "functions.Read:1"), step("call_0", strings.Repeat("x", 80)))
	for _, test := range []struct {
		api     setting.API
		script  []modeltest.Reply
		pattern string
	}{
		{setting.MessagesAPI, nil, `^[\w-]{1,40}$`},
		{setting.ChatAPI, nil, `^[\w-]{1,40}$`},
		{setting.ChatAPI, []modeltest.Reply{modeltest.Fail(400, "Tool call id was call_0 but must be a-z, A-Z, 0-9, with a length of 9.")}, `^[A-Za-z0-9]{9}$`},
	} {
		c, server := chatWith(t, test.api, test.script...)
		var lists []string
		for _, more := range [][]llm.Message{history, {user("more")}} {
			c.say(more...)
			var ids []string
			for _, message := range server.Last().Messages {
				if id := message.ToolCallID; id != "" && !slices.Contains(ids, id) && regexp.MustCompile(test.pattern).MatchString(id) {
					ids = append(ids, id)
				}
			}
			if lists = append(lists, fmt.Sprint(ids)); len(ids) != 4 || lists[0] != fmt.Sprint(ids) {
				t.Errorf("%s: %v", test.api, lists)
			}
		}
	}
}

func TestGeminiGetsPlainSchemasAndTheToolItsOwnArguments(t *testing.T) {
	c, server := chatWith(t, setting.ChatAPI, modeltest.Use("T", modeltest.Args{"_i": true, "more": `{"a":1}`}))
	c.model.Quirks.PlainSchemas = true
	request := llm.Request{Messages: []llm.Message{user("go")}, Tools: []llm.ToolSpec{
		{Name: "T", Parameters: []byte(`{"type":"object","properties":{"-i":{"type":"boolean"},"more":{"type":"object"}}}`)},
		{Name: "Bare", Parameters: []byte(`{"type":"object"}`)},
	}}
	reply, _, err := ask(t, c.model, request)
	if err != nil || reply.Calls[0].Arguments != `{"-i":true,"more":{"a":1}}` {
		t.Fatalf("%+v, %v", reply, err)
	}
	request.Messages = append(request.Messages, reply, llm.Message{Role: llm.Tool, CallID: reply.Calls[0].ID})
	_, bodies, _ := ask(t, c.model, request)
	c.sent = bodies[0]
	c.expect(0, "!-i", `"_i":{"type":"boolean"}`, `"more":{"type":"string"`, `!{"type":"object"}`)
	if got := server.Last().Messages[1].ToolCalls[0].Function.Arguments; got != `{"_i":true,"more":"{\"a\":1}"}` {
		t.Error(got)
	}
}

// strictServer serves Chat Completions, and refuses what object rejects.
func strictServer(t *testing.T, status int, object func(body string) string) *chat {
	return &chat{t: t, model: modelAt(serve(t, func(body string) (int, string) {
		if said := object(body); said != "" {
			return status, string(fit.Quote(fit.Object{"error": fit.Object{"message": said}}))
		}
		return http.StatusOK, `{"choices":[{"message":{"content":"Seen."},"finish_reason":"stop"}]}`
	}), setting.ChatAPI)}
}

// pictures have their names where a request shows the media type.
func pictures(names ...string) llm.Message {
	message := user("look")
	for _, name := range names {
		message.Images = append(message.Images, llm.Image{MediaType: name})
	}
	return message
}

func TestOneBadImageIsLeftOutAndNoOther(t *testing.T) {
	for _, said := range []string{"Could not process image", "You uploaded an unsupported image.", "The model does not support image format gif", "image exceeds 5 MB maximum"} {
		c := strictServer(t, http.StatusBadRequest, func(body string) string {
			return map[bool]string{true: said}[strings.Contains(body, "data:bad")]
		})
		c.say(pictures("old"))
		c.say(pictures("bad", "good"))
		c.expect(3, "data:old", "data:good", "An image was left out")
		c.say(pictures("new"))
		c.expect(1, "data:old", "data:good", "data:new")
	}
}

func TestTooManyImagesCostOnlyTheOldest(t *testing.T) {
	for status, said := range map[int]string{400: "request contains 3 images, exceeding the maximum of 2", 413: "Request exceeds the maximum size"} {
		c := strictServer(t, status, func(body string) string { return map[bool]string{true: said}[strings.Count(body, "data:") > 2] })
		c.say(pictures("a", "b"))
		c.say(pictures("c"))
		c.expect(2, "!data:a", "data:c")
		c.say(pictures("a"))
		c.expect(1, "data:c", "data:a")
		c.history = nil
		c.say(pictures("a", "b"))
		c.expect(1, "data:a", "data:b")
	}
}

func TestOnlyAServerThatSaysSoIsAssumedToLackVision(t *testing.T) {
	for _, said := range []string{
		"No endpoints found that support image input", "image input is not supported - hint: provide the mmproj", "This model does not support images.",
		"image_url is only supported by certain models.", "m is not a multimodal model", "unknown variant `image_url`, expected `text`",
	} {
		c := strictServer(t, http.StatusBadRequest, func(body string) string { return map[bool]string{true: said}[strings.Contains(body, "data:")] })
		c.say(pictures("a"))
		c.say(pictures("b"))
		c.expect(1, "does not support images")
	}
}

func TestAChangeThatDidNotHelpIsForgotten(t *testing.T) {
	c, _ := chatWith(t, setting.ResponsesAPI, modeltest.Fail(400, "Your custom words were flagged."), modeltest.Fail(400, "Your custom words were flagged."))
	if _, bodies, err := ask(t, c.model, llm.Request{Tools: tools, Messages: []llm.Message{user("hi")}}); err == nil || len(bodies) != 2 {
		t.Fatalf("%d requests, %v", len(bodies), err)
	}
	c.say(user("hi"))
	c.expect(1, `"lark"`)
}

func TestARefusalThatPointsToAnotherAPIIsFollowedOnce(t *testing.T) {
	toResponses := modeltest.Fail(400, "Function tools are not supported in /v1/chat/completions. Please use /v1/responses instead.")
	c, server := chatWith(t, setting.ChatAPI, toResponses)
	c.say(user("hi"))
	c.say(user("more"))
	if c.expect(1); server.Last().Path != "/v1/responses" {
		t.Error(server.Last().Path)
	}
	c, _ = chatWith(t, setting.ChatAPI, toResponses, modeltest.Fail(400, "Model not supported"))
	if _, bodies, err := ask(t, c.model, llm.Request{Messages: []llm.Message{user("hi")}}); err == nil || len(bodies) != 2 {
		t.Errorf("%d requests, %v", len(bodies), err)
	}
}

func TestStaleThinkingIsDroppedAndLaterThinkingKept(t *testing.T) {
	thinks := func(thought string) modeltest.Reply {
		return modeltest.Reply{Reasoning: thought}.And(modeltest.Read("a"))
	}
	c, _ := chatWith(t, setting.MessagesAPI, thinks("first"), thinks("second"))
	c.say(user("hi"))
	c.history[0].Text = "changed"
	c.say()
	c.expect(2, "!first", `"adaptive"`)
	c.model.LearnedQuirks = &fit.LearnedQuirks{} // as in a later run
	c.say()
	c.expect(1, "!first", "second")
}

func TestACompactionDropsOnlyTheThinkingAfterIt(t *testing.T) {
	c, _ := chatWith(t, setting.MessagesAPI, modeltest.Reply{Reasoning: "first"}.And(modeltest.Read("a")), modeltest.Reply{Reasoning: "second"}.And(modeltest.Read("b")))
	c.say(user("hi"))
	c.say()
	c.history = llm.Compaction{Shortened: map[int]string{2: "short"}}.Apply(c.history)
	c.say()
	c.expect(1, "first", "!second")
}

func TestAStatedOutputLimitIsKept(t *testing.T) {
	c, _ := chatWith(t, setting.MessagesAPI, modeltest.Fail(400, "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for m"))
	c.say(user("hi"))
	c.say(user("more"))
	c.expect(1, `"max_tokens":8192`)
}
