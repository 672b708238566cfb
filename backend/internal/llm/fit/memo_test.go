package fit_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
)

func anyMessages(random *rand.Rand) []llm.Message {
	message := user([]string{"", "a <b>", "é\n", "<system_reminder>"}[random.IntN(4)])
	if random.IntN(4) == 0 {
		message.Images = []llm.Image{{MediaType: "image/png", Data: []byte{byte(random.IntN(3))}}}
	}
	if random.IntN(3) == 0 {
		return []llm.Message{message}
	}
	call := llm.Call{ID: fmt.Sprint(random.IntN(3)), Name: []string{"ApplyPatch", "Read"}[random.IntN(2)], Arguments: `{"patch":"p"}`}
	reply := llm.Message{Role: llm.Assistant, Calls: []llm.Call{call}, Author: "m chat", Replay: llm.Replay{"reasoning": fit.Quote(call.ID)}}
	if random.IntN(6) == 0 {
		reply.Omitted = &llm.Omitted{Reasoning: true, Images: []llm.ImageRef{{Back: 1}}}
	}
	message.Role, message.CallID = llm.Tool, call.ID
	return []llm.Message{reply, message}
}

func TestAMemoNeverChangesWhatIsSent(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	flip := func() bool { return random.IntN(2) == 0 }
	model := modelAt(serve(t, func(string) (int, string) { return http.StatusTeapot, "" }), apis[0])
	request, memo := llm.Request{Tools: tools, Messages: []llm.Message{user("hello")}}, &llm.Memo{}
	for step := range 400 {
		switch at := random.IntN(len(request.Messages)); random.IntN(16) {
		case 0:
			request.Messages = slices.Clone(request.Messages[:at+1])
		case 1:
			request.Messages[at].Text += "changed"
		case 2:
			model.Blind, model.Name = flip(), []string{"m", "n"}[random.IntN(2)]
		case 3:
			model.Quirks = fit.Quirks{CacheMarks: flip(), Alternate: flip(), ShortIDs: flip(), Signatures: flip()}
		case 4:
			request.System, request.Tools = fmt.Sprint(random.IntN(2)), tools[:random.IntN(2)]
		case 5:
			model.API = apis[random.IntN(len(apis))]
		default:
			request.Messages = slices.Concat(request.Messages, anyMessages(random))
		}
		remembered, before := request, string(fit.Quote(request.Messages))
		remembered.Memo = memo
		_, want, _ := ask(t, model, request)
		_, got, _ := ask(t, model, remembered)
		if !json.Valid([]byte(got[0])) || got[0] != want[0] || string(fit.Quote(request.Messages)) != before {
			t.Fatalf("step %d:\n%s\nwant\n%s", step, got, want)
		}
	}
}
