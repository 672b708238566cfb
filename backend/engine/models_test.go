package engine

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

// newChainRig has the chain "cheap,strong", at $1 and $10 for a million tokens of input.
func newChainRig(t *testing.T, script ...modeltest.Reply) *rig {
	r := newRig(t, event.ApproveAll, script...)
	r.setenv("BOTTEGA_MODEL", "cheap,strong")
	r.model.SetPage("/v1/models", `{"data": [
		{"id": "cheap", "context_length": 16000, "pricing": {"prompt": "0.000001", "completion": "0", "input_cache_read": "0"}},
		{"id": "strong", "pricing": {"prompt": "0.00001", "completion": "0"}}]}`)
	r.write("a.txt", "one\n")
	return r
}

func (r *rig) modelsCalled() string {
	var names []string
	for _, request := range r.model.Requests() {
		names = append(names, request.Model)
	}
	return strings.Join(names, " ")
}

// shown joins the texts of the items of one kind.
func (r *rig) shown(kind event.ItemKind) (text string) {
	for _, item := range r.items() {
		if item.Kind == kind {
			text += item.Text + "\n"
		}
	}
	return text
}

func TestAModelWhoseCallsFailIsReplacedAndEachModelGetsItsOwnToolset(t *testing.T) {
	miss := modeltest.Use("StrReplace", modeltest.Args{"path": "a.txt", "old_string": "absent", "new_string": "x"})
	fits := modeltest.Use("StrReplace", modeltest.Args{"path": "a.txt", "old_string": "one", "new_string": "two"})
	r := newChainRig(t, modeltest.Use("Edit", nil), modeltest.Read("a.txt"), miss, modeltest.Read("a.txt"), miss, fits)
	r.turn("Change it.")
	r.turn("Thanks.")
	requests := r.model.Requests()
	if got := r.modelsCalled(); got != "cheap cheap cheap cheap cheap strong strong cheap" || r.content("a.txt") != "two\n" {
		t.Errorf("%s left %q", got, r.content("a.txt"))
	}
	small, large := requests[0], requests[5]
	if small.ToolNames() != "Read StrReplace Write Delete Shell Grep Glob" || len(small.Body) > len(large.Body)/2 || strings.Contains(small.Body, "ApplyPatch") {
		t.Errorf("the small window got %s", small.Body)
	}
	if names := large.ToolNames(); !strings.Contains(names, "ApplyPatch") || strings.Contains(names, "StrReplace") {
		t.Errorf("the large window got %s", names)
	}
	r.expect(r.shown(event.NoticeItem), "cheap keeps making calls that fail, so strong takes over")
}

func TestCostsSavingsAndTheCap(t *testing.T) {
	r := newChainRig(t, modeltest.Read("a.txt").Counted(3000, 1000, 5), modeltest.Say("One.").Counted(4000, 3000, 5))
	r.must(r.home.SetRouting(event.Routing{SpendingCap: 0.002}))
	r.send("Read it.")
	if ending, items := r.ending(), r.items(); ending.Outcome != event.TurnFailed || !items[len(items)-1].Paused || len(r.model.Requests()) != 1 {
		t.Fatalf("%+v", items)
	}
	r.must(r.Resume(r.chat))
	answer := r.ending().Text
	spending, err := r.Spending(r.chat)
	r.must(err)
	turn := spending.Turns[1]
	if answer != "One." || math.Abs(turn.Dollars()-0.003) > 1e-9 || math.Abs(turn.Saved-0.067) > 1e-9 || turn.Usage.CacheRead != 4000 {
		t.Errorf("%q cost $%g: %+v", answer, turn.Dollars(), turn)
	}
	if spending.Context != (event.ContextUse{Used: 4005, Window: 16000}) {
		t.Errorf("%+v", spending.Context)
	}
}

func TestAnotherProviderTakesOverAndNoKeyLeaks(t *testing.T) {
	const spare = "sk-spare-0123456789"
	r := newSerialRig(t, event.ApproveAll)
	second := modeltest.Start(t, modeltest.Shell("env; cat keys.txt"))
	r.write("keys.txt", spare+modeltest.Key)
	t.Setenv("OPENAI_API_KEY", "sk-wrong-0123456789")
	t.Setenv("SPARE_KEY", spare)
	r.setenv("BOTTEGA_MODEL", "a, b, c@second")
	r.must(r.home.SetProvider(event.Provider{Name: "second", BaseURL: second.URL}, new(modeltest.Key)))
	r.must(r.home.SetProvider(event.Provider{Name: "unused", BaseURL: r.model.URL + "/unused"}, new(spare)))
	r.turn("Go.")
	var exported strings.Builder
	r.must(r.ExportTrace(r.chat, &exported))
	r.expect(exported.String(), "did not accept the API key", `"attempt":"fallback"`, "[your key][your key]")
	if strings.Contains(exported.String(), "-0123456789") || strings.Contains(exported.String(), `"model":"b"`) || strings.Contains(second.Last().Body, "SPARE_KEY") {
		t.Error(exported.String())
	}
}

func TestAChatMovesBetweenAPIsAndShowsItsReasoning(t *testing.T) {
	first := modeltest.Patch("*** Add File: a.txt", "+one")
	first.Reasoning = "A file is needed."
	r := newRig(t, event.ApproveAll, first, modeltest.Say("Made."), modeltest.Patch("*** Update File: a.txt", "+two"))
	for _, api := range []string{"responses", "chat", "responses"} {
		r.setenv("BOTTEGA_API", api)
		r.turn("Go on.")
	}
	custom := slices.DeleteFunc(r.model.Last().Input, func(item modeltest.Item) bool { return item.Type != "custom_tool_call" })
	if r.content("a.txt") != "one\ntwo\n" || len(custom) != 2 {
		t.Errorf("%q after %s", r.content("a.txt"), r.model.Last().Body)
	}
	r.expect(r.model.Last().Body, "sealed A file is needed.")
	r.expect(r.shown(event.ReasoningItem), "A file is needed.")
}

func TestALongChatIsSummarisedAndCanStillBeEdited(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.setenv("BOTTEGA_CONTEXT_TOKENS", "9000")
	r.model.AnswerSideCalls(modeltest.Say("THE NOTES"))
	r.must(r.home.SetRouting(event.Routing{SideModel: "scribe"}))
	r.write("a.txt", strings.Repeat("a line of the file\n", 2000))
	for turn := 1; turn <= 3; turn++ {
		for range 4 {
			r.model.Add(modeltest.Say(fmt.Sprint("turn", turn, strings.Repeat(" words,words,words", 150))).And(modeltest.Read("a.txt")))
		}
		r.turn(fmt.Sprint("REQUEST ", turn))
	}
	for _, request := range append(r.model.Requests(), r.model.SideCalls()...) {
		if len(request.Body) > 9000*4 || (len(request.Tools) == 0) != (request.Model == "scribe") {
			t.Fatalf("%d bytes for %s", len(request.Body), request.Model)
		}
	}
	last := r.model.Last()
	r.expect(last.From("user"), "Workspace root", "REQUEST 1", "REQUEST 2", "REQUEST 3", "THE NOTES", "<files_in_play>\na.txt")
	r.expect(r.shown(event.AssistantItem), "turn1 words")

	r.turn("REQUEST 4")
	if extended := r.model.Last().Body; !strings.HasPrefix(extended, strings.TrimSuffix(last.Body, "]}")) {
		t.Errorf("the stored history differs from the one that was sent:\n%.2000s", extended)
	}
	r.must(r.Resend(t.Context(), r.chat, 2, event.Message{Text: "INSTEAD"}, false))
	r.ending()
	if body := r.model.Last().Body; !strings.Contains(body, "turn1 words") || strings.Contains(body, "turn2") || strings.Contains(body, "REQUEST 3") {
		t.Errorf("%.3000s", body)
	}
}

func TestAnOverflowBringsACompaction(t *testing.T) {
	read := modeltest.Read("a.txt")
	r := newRig(t, event.ApproveAll, read, read, read, modeltest.Fail(400, "Your input exceeds the context window"))
	r.write("a.txt", strings.Repeat("a line of the file\n", 1000))
	r.turn("Read it often.")
	if requests := r.model.Requests(); len(requests) != 5 || len(requests[4].Body) > len(requests[3].Body)*2/3 {
		t.Errorf("%d requests, the last of %d bytes", len(requests), len(r.model.Last().Body))
	}
}

func TestAnOverflowThatNothingFixesEndsTheTurn(t *testing.T) {
	overflow := modeltest.Fail(400, "prompt is too long")
	r := newRig(t, event.ApproveAll, modeltest.Read("absent"), overflow, overflow, overflow)
	r.model.AnswerSideCalls(modeltest.Say("THE NOTES"))
	r.send("Read it.")
	if r.ending().Outcome != event.TurnFailed || len(r.model.Requests()) != 3 || len(r.model.SideCalls()) != 1 {
		t.Errorf("%d requests", len(r.model.Requests()))
	}
	r.expect(r.model.Last().Body, "Read it.", "THE NOTES")
	r.expect(r.shown(event.ErrorItem), "does not fit")
}

func TestASummaryThatFailsLosesNothing(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Say("First answer."))
	r.turn("One.")
	r.turn("Two.")
	r.model.AnswerSideCalls(modeltest.Fail(400, "No summaries today"))
	r.must(r.Compact(r.chat))
	r.ending()
	r.turn("Three.")
	r.expect(r.shown(event.NoticeItem), "could not be summarised", "No summaries today")
	r.expect(r.model.Last().Body, "First answer.")
}

func TestATinyContextWindowIsWarnedOf(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.model.SetPage("/v1/models", `{"data": [{"id": "x", "owned_by": "llamacpp"}]}`)
	r.model.SetPage("/props", `{"default_generation_settings": {"n_ctx": 2048}}`)
	facts, err := r.home.TestConnection(t.Context(), event.Connection{BaseURL: r.model.URL, Model: "x"})
	r.must(err)
	r.turn("Hello.")
	r.expect(facts.Warning, "2048 tokens", "--ctx-size")
	r.expect(r.shown(event.NoticeItem), "2048 tokens", "--ctx-size")
}
