package engine

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func agentID(result string) string {
	return result[strings.LastIndex(result, "Agent ID: ")+len("Agent ID: "):]
}

// requestsOf are those of the subagent whose prompt holds these words.
func (r *rig) requestsOf(words string) []modeltest.Request {
	return slices.DeleteFunc(r.model.Requests(), func(q modeltest.Request) bool { return !strings.Contains(q.From("user"), words) })
}

func TestStopEndsFourSubagentsMidwayAndLeaksNothing(t *testing.T) {
	before := goleak.IgnoreCurrent()
	t.Run("stop", func(t *testing.T) {
		var tasks modeltest.Reply
		r := newSerialRig(t, event.ApproveAll)
		for n := range 6 {
			prompt, step := fmt.Sprint("AREA-", n), modeltest.Shell("echo begun; sleep 600")
			if n%2 == 0 {
				step = modeltest.Reply{Text: "begun", Hold: make(chan struct{})}
			}
			tasks = tasks.And(modeltest.Task("generalPurpose", prompt))
			r.model.Branch(prompt, step)
		}
		r.model.Add(tasks)
		r.send("Go.")
		midway := map[string]bool{}
		r.waitFor(func(e event.Event) bool {
			if e.Parent == r.chat && (e.Type == event.TextDelta || e.Item != nil && e.Item.Tool != nil && e.Item.Tool.View.Output != "") {
				midway[e.Chat] = true
			}
			return len(midway) == 4
		})
		r.Stop(r.chat)
		if r.ending().Outcome != event.TurnStopped || len(r.model.Requests()) != 5 || len(r.BusyTerminals()) > 0 {
			t.Errorf("%d requests, and %v still busy", len(r.model.Requests()), r.BusyTerminals())
		}
		r.turn("Again.")
		if results := strings.Join(r.model.Last().Results(), "\n"); strings.Count(results, "the user stopped") != 6 || strings.Count(results, "Agent ID: ") != 4 {
			t.Error(results)
		}
	})
	http.DefaultClient.CloseIdleConnections()
	goleak.VerifyNone(t, before)
}

func TestASubagentsWorkBelongsToItsParent(t *testing.T) {
	r := newRig(t, event.ApproveAsk, modeltest.Task("generalPurpose", "WRITER").And(modeltest.Task("explore", "BROKEN")))
	r.model.Branch("WRITER", addFile("a.txt").And(modeltest.Shell("touch b.txt")).And(modeltest.Task("explore", "NESTED")), modeltest.Say("Wrote both."))
	r.model.Branch("BROKEN", modeltest.Fail(400, "Out of order"))
	r.send("PARENT'S WORDS")
	card := r.waitFor(func(e event.Event) bool {
		return e.Chat == r.chat && e.Item != nil && e.Item.Tool != nil && e.Item.Tool.View.Agent != nil && e.Item.Tool.View.Agent.Asking != nil
	}).Item.Tool.View.Agent
	if chats, err := r.Chats(); err != nil || len(chats) != 1 || !chats[0].Waiting || chats[0].Needs == "" {
		t.Errorf("the list shows %+v, %v", chats, err)
	}
	r.must(r.Answer(card.Chat, card.Asking.ID, true, ""))
	r.ending()

	results, child := r.model.Last().Results(), r.requestsOf("WRITER")[1]
	r.expect(results[0], "Wrote both.\n\nAgent ID: "+card.Chat)
	r.expect(results[1], "Error: ", "Out of order", "Agent ID: ")
	r.expect(child.Results()[2], `no tool named "Task"`)
	if spending, err := r.Spending(r.chat); err != nil || spending.Turns[1].Calls != 5 || strings.Contains(child.Body, "PARENT'S WORDS") {
		t.Errorf("%+v, %v", spending, err)
	}
	r.expect(r.content("a.txt")+r.content("b.txt")+".", "x\n.")
	_, err := r.Restore(t.Context(), r.chat, 1, false)
	r.must(err)
	r.expect(r.content("a.txt")+r.content("b.txt"), "absentabsent")

	r.expect(fmt.Sprint(r.Send(card.Chat, event.Message{Text: "Hello?"})), "only from the chat that started it")
	r.must(r.DeleteChat(r.chat))
	if left, err := r.Transcript(card.Chat); err != nil || len(left.Items) > 0 {
		t.Errorf("the subagent outlived its chat: %v", err)
	}
}

func TestAResumedSubagentKeepsItsMemoryAndItsTypeAfterARestart(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Task("explore", "FIRST"))
	r.model.Branch("FIRST", modeltest.Say("Found it."), modeltest.Shell("touch a.txt"))
	r.turn("Go.")
	resume := modeltest.Use("Task", modeltest.Args{"description": "More", "prompt": "SECOND", "subagent_type": "generalPurpose", "resume": agentID(r.model.Last().Results()[0])})
	r.Workspace = r.openAgain(Options{Purpose: ForRun, Approve: event.ApproveAll, OnEvent: r.collect})
	r.model.Add(resume)
	r.turn("Go on.")
	r.expect(r.requestsOf("SECOND")[1].Body+r.content("a.txt"), "FIRST", "Found it.", "you may only read", "absent")

	r.chat = NewChatID()
	r.model.Add(resume.And(modeltest.Task("wizard", "x")))
	r.turn("Another chat.")
	for n, cause := range []string{"has no subagent", "generalPurpose, explore, shell, browser-use"} {
		r.expect(r.model.Last().Results()[n], "Error: ", cause)
	}
}

func TestThoroughnessSetsAnExplorersBudget(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	for thoroughness, rounds := range map[string]int{"quick": 5, "medium": 15} {
		prompt := "LOOK " + thoroughness
		r.model.Add(modeltest.Use("Task", modeltest.Args{"description": "Look", "prompt": prompt, "subagent_type": "explore", "thoroughness": thoroughness}))
		for n := range 30 {
			r.model.Branch(prompt, modeltest.Read(fmt.Sprint("file", n)))
		}
		r.turn("Go.")
		requests := r.requestsOf(prompt)
		if len(requests) != rounds+2 {
			t.Fatalf("%s made %d requests", thoroughness, len(requests))
		}
		r.expect(requests[rounds+1].Results()[rounds], "Write your report now")
	}
}

func TestAProjectDefinesASubagent(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Task("reviewer", "REVIEW"))
	r.must(os.MkdirAll(filepath.Join(r.dir, ".cursor/agents"), 0o755))
	r.write(".cursor/agents/reviewer.md", "---\ndescription: Finds faults\nreadonly: true\n---\nBe strict.\n")
	r.model.Branch("REVIEW", modeltest.Shell("touch a.txt"))
	r.turn("Go.")
	r.expect(r.requestsOf("REVIEW")[0].From("system")+r.content("a.txt"), "Be strict.", "absent")
	if times := strings.Count(r.model.Last().From("user"), "- reviewer: Finds faults"); times != 1 {
		t.Errorf("the type was listed %d times", times)
	}
}

func TestAnExplorerUsesItsOwnChainAndCountsAgainstTheCap(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Task("explore", "LOOK"))
	r.model.SetPage("/v1/models", `{"data": [{"id": "scout", "pricing": {"prompt": "0.001", "completion": "0"}}]}`)
	r.must(r.home.SetRouting(event.Routing{ExploreModel: "scout", SpendingCap: 0.5}))
	r.model.Branch("LOOK", modeltest.Say("Found.").Counted(1000, 0, 1))
	r.send("Go.")
	r.ending()
	if items := r.items(); r.modelsCalled() != "scripted scout" || !items[len(items)-1].Paused {
		t.Errorf("%s were called, and the turn ended with %+v", r.modelsCalled(), items[len(items)-1])
	}
}
