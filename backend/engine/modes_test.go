package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func switchTo(mode string) modeltest.Reply {
	return modeltest.Use("SwitchMode", modeltest.Args{"target_mode_id": mode})
}

func addFile(name string) modeltest.Reply { return modeltest.Patch("*** Add File: "+name, "+x") }

func TestAskAndPlanChangeNothingAtAnyLevel(t *testing.T) {
	for mode, approve := range map[event.Mode]event.Approve{event.AskMode: event.ApproveAll, event.PlanMode: event.ApproveAuto} {
		r := newRig(t, approve, addFile("b.txt").And(modeltest.Shell("echo x > b.txt")).And(modeltest.Use("Delete", modeltest.Args{"path": "a.txt"})).And(modeltest.Shell("cat a.txt")))
		r.write("a.txt", "alpha\n")
		r.must(r.SetMode(r.chat, mode))
		r.turn("Go.")
		results := r.model.Last().Results()
		for _, result := range results[:3] {
			r.expect(result, "Error: "+mode.Title()+" mode is read-only")
		}
		r.expect(results[3]+r.content("a.txt")+r.content("b.txt"), "Exit code: 0", "alpha\nabsent")
		if items := r.items(); items[len(items)-1].Plan != (mode == event.PlanMode) {
			t.Errorf("%s ended with %+v", mode, items[len(items)-1])
		}
	}
}

func TestOnlyASwitchPastTheTurnsFirstModeAsks(t *testing.T) {
	r := newRig(t, event.ApproveAll, switchTo("plan").And(addFile("early.txt")), switchTo("debug").And(addFile("a.txt")), switchTo("ask"))
	r.turn("Down, up and down.")
	r.expect(r.content("early.txt")+r.content("a.txt"), "absentx")

	r.model.Add(switchTo("agent").And(addFile("denied.txt")), switchTo("agent").And(addFile("b.txt")))
	r.send("Up.")
	r.must(r.Answer(r.chat, r.callIs(event.CallWaiting).ID, false, ""))
	r.must(r.Answer(r.chat, r.callIs(event.CallWaiting).ID, true, ""))
	r.ending()
	r.expect(r.content("denied.txt")+r.content("b.txt"), "absentx")

	requests := r.model.Requests()
	for n, request := range requests[1:] {
		if before := requests[n]; request.ToolNames() != before.ToolNames() || !strings.HasPrefix(fmt.Sprint(request.Messages), strings.TrimSuffix(fmt.Sprint(before.Messages), "]")) {
			t.Errorf("request %d does not extend the last", n+2)
		}
	}
	if told := strings.Count(r.model.Last().From("user"), "You are now in"); told != 4 {
		t.Errorf("the model was told of four switches %d times", told)
	}
}

func TestTheUsersSwitchHoldsInARunningTurnAndItsSubagents(t *testing.T) {
	hold := make(chan struct{})
	r := newRig(t, event.ApproveAll, modeltest.Task("generalPurpose", "CHILD"), addFile("parent.txt"))
	r.model.Branch("CHILD", modeltest.Reply{Text: "Writing", Hold: hold}.And(addFile("child.txt")))
	r.send("Go.")
	r.waitFor(func(e event.Event) bool { return e.Type == event.TextDelta })
	r.must(r.SetMode(r.chat, event.AskMode))
	close(hold)
	r.ending()
	r.expect(r.content("parent.txt")+r.content("child.txt"), "absentabsent")
	r.expect(fmt.Sprint(r.SetMode(r.chat, "turbo")), "not a mode")
}

func TestTodosMergeAcrossTurnsAndABadListChangesNothing(t *testing.T) {
	write := func(merge bool, todos ...modeltest.Args) modeltest.Reply {
		return modeltest.Use("TodoWrite", modeltest.Args{"merge": merge, "todos": todos})
	}
	r := newRig(t, event.ApproveAll, write(false, modeltest.Args{"id": 1, "content": "Write", "status": "in_progress"}, modeltest.Args{"id": "2", "content": "Test", "status": "pending"}))
	r.turn("Plan.")
	r.model.Add(write(false, modeltest.Args{"id": "9", "content": "Lost", "status": "soon"}).And(write(true, modeltest.Args{"id": "1", "status": "completed"})))
	r.turn("Work.")
	results := r.model.Last().Results()
	r.expect(results[1], "Error: ", "not a status")
	r.expect(results[2], "- [completed] Write (id: 1)\n- [pending] Test (id: 2)")
}

func TestAFormWaitsForItsAnswers(t *testing.T) {
	options := []modeltest.Args{{"id": "a", "label": "SQLite"}, {"id": "b", "label": "Postgres"}}
	r := newRig(t, event.ApproveAll, modeltest.Use("AskQuestion", modeltest.Args{"questions": []modeltest.Args{
		{"id": "db", "prompt": "Which store?", "options": options}, {"id": "cache", "prompt": "Which cache?", "options": options},
	}}))
	r.send("Go.")
	r.must(r.Choose(r.chat, r.callIs(event.CallWaiting).ID, []event.Choice{{Question: "db", Options: []string{"b"}, Text: "version 16"}}))
	r.ending()
	r.expect(r.model.Last().Results()[0], "chose: Postgres (id: b)\nThe user wrote: version 16", "(id: cache)\nThe user skipped")
}

func TestSilenceBringsAReminderAndAnUpdateResetsIt(t *testing.T) {
	var script []modeltest.Reply
	for n := range 9 {
		script = append(script, modeltest.Read(fmt.Sprint("file", n)))
	}
	script[3].Text = "So far, so good."
	r := newRig(t, event.ApproveAll, script...)
	r.turn("Go.")
	if first := slices.IndexFunc(r.model.Requests(), func(q modeltest.Request) bool { return strings.Contains(q.From("user"), "no update from you") }); first != 8 {
		t.Errorf("the reminder came after %d calls", first)
	}
}

func TestALoopIsWarnedAndThenStopped(t *testing.T) {
	r := newRig(t, event.ApproveAll, slices.Repeat([]modeltest.Reply{modeltest.Read("a"), modeltest.Read("b")}, 40)...)
	r.send("Go.")
	if r.ending().Outcome != event.TurnFailed || len(r.model.Requests()) > 30 {
		t.Errorf("it went on for %d requests", len(r.model.Requests()))
	}
	r.expect(r.model.Last().From("user"), "You are in a loop")
	if chats, err := r.Chats(); err != nil || !chats[0].Failed {
		t.Errorf("the list shows %+v, %v", chats, err)
	}
}

func TestPollingARunningTerminalIsNoLoop(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Use("Shell", modeltest.Args{"command": "sleep 600", "block_until_ms": 0}))
	r.turn("Start it.")
	_, file, _ := strings.Cut(r.model.Last().Results()[0], "Terminal file: ")
	r.model.Add(slices.Repeat([]modeltest.Reply{modeltest.Read(strings.Split(file, "\n")[0])}, 26)...)
	r.turn("Watch it.")
	if strings.Contains(r.model.Last().From("user"), "in a loop") {
		t.Error("polling was taken for a loop")
	}
}
