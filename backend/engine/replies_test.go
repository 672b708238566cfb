package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func TestACutReplyRunsNoCallInAnyAPI(t *testing.T) {
	for _, api := range []string{"chat", "responses", "messages"} {
		cut := modeltest.Patch("*** Add File: a.txt", "+whole").And(modeltest.Patch("*** Add File: b.txt", "+ha"))
		cut.Cut = true
		r := newRig(t, event.ApproveAll, cut)
		r.setenv("BOTTEGA_API", api)
		r.turn("Go.")
		if r.content("a.txt") != "absent" || r.content("b.txt") != "absent" || strings.Count(r.model.Last().Body, "cut off at the output limit") != 2 {
			t.Errorf("%s: %s", api, r.model.Last().Body)
		}
		r.expect(r.shown(event.NoticeItem), "none of its calls ran")
	}
}

func TestOnlyAValidReplyIsTheAnswer(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	thought := modeltest.Reply{Reasoning: "Hm."}
	for want, script := range map[string][]modeltest.Reply{
		"One, two.": {{Text: "One,", Cut: true}, modeltest.Say(" two.")},
		"At last.":  {{}, thought, modeltest.Read("a.txt"), {}, modeltest.Say("At last.")},
		"Really.":   {modeltest.Say(`<tool_call>{"name": "Read"}</tool_call>`), modeltest.Say("Really.")},
		"42":        {modeltest.Say("Is it 41? No. </think> 42")},
		"":          {{}, thought, {Reasoning: "Hm.", Cut: true}},
	} {
		r.model.Add(script...)
		r.send("Go.")
		if ending := r.ending(); strings.TrimSpace(ending.Text) != want || (ending.Outcome == event.TurnFailed) != (want == "") {
			t.Errorf("want %q: %+v", want, ending)
		}
	}
	r.expect(r.shown(event.ReasoningItem), "Is it 41?")
	r.expect(r.shown(event.ErrorItem), "3 unusable replies in a row", "output limit")
	r.expect(r.model.Last().From("user"), "exact place where it ended", "no text and no tool call", "tool call as text")
}

func TestTheNextModelTakesOverFromOneThatSaysNothing(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Reply{}, modeltest.Reply{}, modeltest.Reply{})
	r.setenv("BOTTEGA_MODEL", "mute,strong")
	if r.turn("Go."); r.model.Last().Model != "strong" || len(r.model.Requests()) != 4 {
		t.Errorf("%s answered request %d", r.model.Last().Model, len(r.model.Requests()))
	}
}

func TestAWaitShowsWhenItEndsAndCanBeStopped(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Fail(429, "Please try again in 10m."))
	earliest := time.Now().Add(10 * time.Minute).UnixMilli()
	r.send("Go.")
	notice := r.waitFor(func(e event.Event) bool { return e.Item != nil && e.Item.Kind == event.NoticeItem }).Item
	r.Stop(r.chat)
	if ending := r.ending(); notice.RetryAtMS < earliest || ending.Outcome != event.TurnStopped {
		t.Errorf("%+v, %+v", notice, ending)
	}
}

func TestAModelsRetirementIsAnnounced(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.model.SetPage("/v1/models", `{"data": [{"id": "scripted", "retires_at": "2020-02-03T00:00:00Z"}]}`)
	r.turn("Go.")
	r.expect(r.shown(event.NoticeItem), "scripted was due to retire on 2020-02-03")
}

func TestTheLoginShellsKeyContinueslyToItsOwnEndpoint(t *testing.T) {
	r := newSerialRig(t, event.ApproveAll)
	for _, name := range []string{"OPENAI_API_KEY", "TERM"} {
		t.Setenv(name, "")
	}
	for more, want := range map[string]string{"": "from-profile", " OPENAI_BASE_URL=https://elsewhere.invalid/v1": ""} {
		r.must(os.WriteFile(filepath.Join(os.Getenv("HOME"), ".profile"), []byte("export OPENAI_API_KEY=from-profile"+more), 0o600))
		home, err := FindHome()
		r.must(err)
		if key, err := home.core.Config.Key(r.model.URL, true); key != want || err != nil {
			t.Errorf("with%s: %q, %v", more, key, err)
		}
	}
}
