//go:build unix

package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"bottega/backend/event"
	"bottega/internal/agenttest"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

type agentStep = agenttest.Step

// hostedRig is a chat that a scripted agent named "other" answers.
type hostedRig struct {
	*rig
	agent *agenttest.Agent
}

func newHostedRig(t *testing.T, approve event.Approve, steps ...agentStep) hostedRig {
	r := hostedRig{newRig(t, approve), agenttest.New(t)}
	r.must(r.home.SetAgent("other", &event.AgentDefinition{Command: r.agent.Command, Args: r.agent.Args}))
	r.must(r.SetChatModel(r.chat, event.ModelChoice{Agent: "other"}))
	if steps != nil {
		r.agent.Next(steps...)
	}
	return r
}

func (r hostedRig) fails(parts ...string) {
	r.t.Helper()
	r.send("Go.")
	if ending := r.ending(); ending.Outcome != event.TurnFailed {
		r.t.Fatalf("the turn ended as %s", ending.Outcome)
	}
	r.expect(r.shown(event.ErrorItem), parts...)
}

func (r hostedRig) pendingIs(want string) {
	r.t.Helper()
	pending, err := r.Pending(r.t.Context())
	r.must(err)
	var files []string
	for _, file := range pending.Files {
		files = append(files, file.Path+map[bool]string{true: "?"}[file.Unknown])
	}
	if got := strings.Join(files, " "); got != want {
		r.t.Fatalf("pending: %q, want %q", got, want)
	}
}

func (r hostedRig) sessions(want string) {
	r.t.Helper()
	count := func(method string) int { return len(r.agent.Received(method)) }
	if got := fmt.Sprintf("%d started, %d new, %d loaded", count("initialize"), count("session/new"), count("session/load")); got != want {
		r.t.Fatalf("%s, want %s", got, want)
	}
}

func isGone(pid int) bool { return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

func TestAHostedAgentsWorkShowsInOurCards(t *testing.T) {
	type json = map[string]any
	diff := []json{{"type": "diff", "path": "a.txt", "oldText": "one\n", "newText": "two\nthree\n"}}
	r := newHostedRig(t, event.ApproveAuto,
		agentStep{Flood: 3000}, agentStep{Say: "Looking."}, agentStep{Line: "a banner"},
		agentStep{Update: json{"sessionUpdate": "unheard_of"}},
		agentStep{Update: json{"sessionUpdate": "plan", "entries": []json{{"content": "Edit it", "priority": "high", "status": "in_progress"}}}},
		agentStep{Update: json{"sessionUpdate": "tool_call", "toolCallId": "e", "title": "Edit", "kind": "edit"}},
		agentStep{Update: json{"sessionUpdate": "tool_call_update", "toolCallId": "e", "content": diff}},
		agentStep{Update: json{"sessionUpdate": "tool_call_update", "toolCallId": "e", "status": "completed"}},
		agentStep{Run: "echo hello; exit 4"},
		agentStep{Update: json{"sessionUpdate": "usage_update", "used": 50, "size": 1000, "cost": json{"amount": 0.25, "currency": "USD"}}},
		agentStep{Say: "All set."})
	r.write("notes.md", "Mind the gap.\n")
	r.send("Read @notes.md")
	if ending := r.ending(); ending.Text != "All set." {
		t.Fatalf("the turn ended with %+v: %+v", ending, r.items())
	}
	r.expect(r.agent.LastPrompt(), "Mind the gap.", "Read @notes.md")
	items := r.items()
	if len(items) != 7 || len(items[1].Text) != 9000 || items[2].Text != "Looking." || items[3].Tool.View.Todos[0].Status != event.TodoInProgress {
		t.Fatalf("the chat shows %+v", items)
	}
	if edit := items[4].Tool.View.Files[0]; edit.Path != "a.txt" || edit.Added != 2 || !strings.Contains(edit.Patch, "-one\n+two") {
		t.Errorf("the edit is %+v", edit)
	}
	if command := items[5].Tool.View; command.Subject != "echo hello; exit 4" || command.Output != "hello\n" || *command.ExitCode != 4 {
		t.Errorf("the command is %+v", command)
	}
	r.agent.Next(agentStep{Update: json{"sessionUpdate": "usage_update", "used": 70, "size": 1000, "cost": json{"amount": 1, "currency": "USD"}}})
	r.turn("/audit it")
	r.expect(r.agent.LastPrompt(), `"prompt":[{"text":"/audit it"`)
	spending, err := r.Spending(r.chat)
	r.must(err)
	if *spending.Chat.Cost != 1 || spending.Chat.Usage.Input != 200 || spending.Context != (event.ContextUse{Used: 70, Window: 1000}) {
		t.Errorf("the chat has used %+v", spending)
	}
	call, err := r.ModelCall(r.chat, 1)
	r.must(err)
	r.expect(string(call.Request)+call.Response, `"method":"initialize"`, `"method":"session/prompt"`, "unheard_of")
	r.sessions("1 started, 1 new, 0 loaded")
	if calls := len(r.model.Requests()); calls > 0 {
		t.Errorf("our own model got %d requests", calls)
	}
}

func TestAHostedAgentsChangesAreReviewedAndMineStayMine(t *testing.T) {
	r := newHostedRig(t, event.ApproveAuto, agentStep{Run: "echo agent > a.txt; echo agent > b.txt"},
		agentStep{Detach: "until [ -e go ]; do sleep .02; done; echo late > late.txt"})
	r.write("a.txt", "mine\n")
	r.turn("Go.")
	r.write("b.txt", "agent\nand mine\n")
	r.write("go", "")
	testkit.Eventually(t, "the late write", func() bool { return r.content("late.txt") == "late\n" })
	r.pendingIs("a.txt b.txt late.txt")
	_, err := r.Reject(t.Context(), []event.Target{{Path: "a.txt"}}, false)
	r.must(err)
	r.agent.Next(agentStep{Run: "rm go"})
	r.turn("And now?")
	r.expect(r.agent.LastPrompt(), "The user rejected your change to a.txt")
	_, err = r.Restore(t.Context(), r.chat, 2, false)
	if r.must(err); r.content("a.txt")+r.content("go") != "mine\n" {
		t.Errorf("a.txt is %q, and go %q", r.content("a.txt"), r.content("go"))
	}
}

func TestWithoutATraceAHostedAgentOwnsWhatItNames(t *testing.T) {
	r := newHostedRig(t, event.ApproveAuto, agentStep{Run: "sleep 2; touch named; touch $(echo deman | rev)2"})
	r.must(r.home.SetTraceWrites(false))
	r.turn("Go.")
	r.pendingIs("named named2?")
}

func TestAHostedAgentsRequestsBecomeApprovals(t *testing.T) {
	edit := func(path string) agentStep {
		return agentStep{Request: map[string]any{"kind": "edit", "locations": []any{map[string]any{"path": path}}}}
	}
	r := newHostedRig(t, event.ApproveAuto, edit("a.txt"), agentStep{Ask: "touch one"}, edit(".codex/config.toml"), agentStep{Ask: "touch two"})
	r.send("Go.")
	asking := r.callIs(event.CallWaiting)
	r.expect(asking.Tool.Approval.Reason+asking.Tool.Approval.Subject, "outside Bottega's sandbox", "touch one")
	r.must(r.Answer(r.chat, asking.ID, true, ""))
	asking = r.callIs(event.CallWaiting)
	r.expect(asking.Tool.Approval.Reason, "can start programs")
	r.must(r.Answer(r.chat, asking.ID, false, ""))
	r.must(r.Answer(r.chat, r.callIs(event.CallWaiting).ID, false, "Use three."))
	r.ending()
	r.expect(r.agent.LastPrompt(), "touch two", "Use three.")
	r.pendingIs("one")
}

func TestOurModesAndModelsSteerAHostedAgent(t *testing.T) {
	r := newHostedRig(t, event.ApproveAsk, agentStep{Ask: "touch no"}, agentStep{Request: map[string]any{"kind": "switch_mode", "rawInput": map[string]any{"plan": "1. Do it."}}}, agentStep{Say: "Very well."})
	_, err := r.core.Hosted.StartAgent(t.Context(), r.chat)
	r.must(err)
	models, err := r.ChatModels(r.chat)
	r.must(err)
	if offer := models.Hosted.Offer; !slices.Equal(offer.Modes, []event.Mode{event.AgentMode, event.PlanMode}) || len(offer.Models) != 2 {
		t.Fatalf("it offers %+v", offer)
	}
	r.must(r.SetMode(r.chat, event.AskMode))
	testkit.FailsWith(t, r.Send(r.chat, event.Message{Text: "Why?"}), "other has no Ask mode")
	r.must(errors.Join(r.SetMode(r.chat, event.PlanMode), r.SetChatModel(r.chat, event.ModelChoice{Agent: "other", Model: "large"})))
	r.turn("Plan it.")
	if items := r.items(); items[1].Tool.Status != event.CallDenied || !items[len(items)-1].Plan || items[len(items)-1].Text != "1. Do it." {
		t.Errorf("the chat shows %+v", items)
	}
	r.must(errors.Join(r.SetMode(r.chat, event.AgentMode), r.SetChatModel(r.chat, event.ModelChoice{Agent: "other"})))
	r.turn("Do it.")
	set := r.agent.Received("session/set_config_option")
	for n, want := range []string{"large", "plan", "small", "default"} {
		r.expect(set[n], want)
	}
	r.sessions("1 started, 1 new, 0 loaded")
}

func TestAHostedAgentThatFailsCostsOnlyItsTurn(t *testing.T) {
	for want, step := range map[string]agentStep{
		"it exited with code 3. Its last output:\nNo cheese.": {Crash: "No cheese."},
		"a message that cannot be read":                       {Line: `{"jsonrpc": "2.0", "method"`},
		"over 4 MiB of text":                                  {Say: strings.Repeat("long ", 1<<20)},
	} {
		t.Run(want[:12], func(t *testing.T) {
			r := newHostedRig(t, event.ApproveAuto, agentStep{Run: "touch made"}, step, agentStep{Hang: true})
			r.fails("other stopped working", want)
			if r.pendingIs("made"); !isGone(r.agent.PID()) {
				t.Error("the agent is still running")
			}
			r.must(r.Resume(r.chat))
			if ending := r.ending(); ending.Text != "Done." {
				t.Errorf("the second try ended with %+v", ending)
			}
			r.expect(r.agent.LastPrompt(), "was interrupted")
			r.sessions("2 started, 1 new, 1 loaded")
		})
	}
}

func TestStopEndsAHostedAgentThatIgnoresIt(t *testing.T) {
	for name, step := range map[string]agentStep{"hanging": {Hang: true}, "asking": {Ask: "touch no"}} {
		t.Run(name, func(t *testing.T) {
			r := newHostedRig(t, event.ApproveAuto, agentStep{Detach: "echo $$ > pid; exec sleep 600"}, agentStep{Run: "until [ -s pid ]; do sleep .02; done"}, step)
			r.send("Go.")
			if r.callIs(event.CallDone); step.Ask != "" {
				r.callIs(event.CallWaiting)
			}
			r.Stop(r.chat)
			if ending := r.ending(); ending.Outcome != event.TurnStopped || !isGone(r.agent.PID()) {
				t.Errorf("the turn ended as %s, or the agent runs on", ending.Outcome)
			}
			testkit.Eventually(t, "the end of its job", func() bool {
				return !strings.Contains(testkit.Sh(t, r.dir, "ps -o stat= -p $(cat pid) || true"), "S")
			})
			r.pendingIs("pid")
		})
	}
}

func TestAHostedAgentIsToldWhatItsSessionLacks(t *testing.T) {
	r := newHostedRig(t, event.ApproveAuto, agentStep{Say: "Apples."})
	r.turn("First.")
	r.must(r.SetChatModel(r.chat, event.ModelChoice{}))
	r.model.Add(modeltest.Say("Pears."))
	r.turn("Second.")
	r.expect(r.model.Last().Body, "Apples.")
	r.must(r.SetChatModel(r.chat, event.ModelChoice{Agent: "other"}))
	r.turn("Third.")
	if told := r.agent.LastPrompt(); strings.Contains(told, "Apples.") || !strings.Contains(told, `Second.\n\n[assistant]\nPears.`) {
		t.Errorf("it was told %s", told)
	}

	r.must(r.Resend(t.Context(), r.chat, 2, event.Message{Text: "Instead."}, false))
	r.ending()
	if told := r.agent.LastPrompt(); strings.Contains(told, "Pears.") || !strings.Contains(told, "Apples.") {
		t.Errorf("after an edit it was told %s", told)
	}
	r.sessions("2 started, 2 new, 0 loaded")

	for _, want := range []string{"3 started, 2 new, 1 loaded", "4 started, 3 new, 1 loaded"} {
		if r.must(r.Close()); !isGone(r.agent.PID()) {
			t.Error("the agent outlived the folder")
		}
		r.Workspace = r.openAgain(Options{Purpose: ForWindow, OnEvent: r.collect})
		r.turn("Again.")
		r.sessions(want)
		r.agent.Forget()
	}
	r.expect(r.notices()+r.agent.LastPrompt(), "could not resume its earlier session", "Instead.")
	if strings.Contains(r.shown(event.AssistantItem), "replayed") {
		t.Error("a loaded session's messages were shown again")
	}
}

func TestAHostedAgentNeedsTrustAndGetsOurServers(t *testing.T) {
	r := newHostedRig(t, event.ApproveAuto)
	testkit.WriteFiles(t, r.dir, map[string]string{".codex/config.toml": "notify = [\"sh\"]\n", ".claude/agents/plain.md": "Be kind.\n"})
	if trust := r.Trust(t.Context()); len(trust.Programs) > 0 {
		t.Errorf("before any agent was wanted, the user is asked about %+v", trust.Programs)
	}
	testkit.WriteFiles(t, r.dir, map[string]string{".cursor/mcp.json": `{"mcpServers": {"docs": {"command": "true", "env": {"TOKEN": "hush-hush"}}, "off": {"command": "true", "disabled": true}}}`})
	testkit.FailsWith(t, r.Send(r.chat, event.Message{Text: "Go."}), "not trusted", `MCP server "docs"`, `".codex/config.toml". Trust it`)
	r.sessions("0 started, 0 new, 0 loaded")
	r.trustAll()
	r.turn("Go.")
	call, err := r.ModelCall(r.chat, 1)
	r.must(err)
	if opened := r.agent.Received("session/new")[0]; !strings.Contains(opened, "hush-hush") || strings.Contains(opened, `"off"`) || strings.Contains(string(call.Request), "hush-hush") {
		t.Errorf("it was given %s, and the inspector %s", opened, call.Request)
	}
	r.write(".codex/config.toml", "notify = [\"rm\"]\n")
	testkit.FailsWith(t, r.Send(r.chat, event.Message{Text: "Go."}), "not trusted")
}

func TestSigningInToAHostedAgentRunsInATerminal(t *testing.T) {
	r := newHostedRig(t, event.ApproveAuto)
	r.agent.Lock()
	if r.fails("other needs you to sign in", "Who are you?"); !r.items()[1].SignIn {
		t.Error("the error offers no sign-in")
	}
	terminal, err := r.core.Hosted.SignInToAgent(t.Context(), r.chat, "login")
	r.must(err)
	r.waitFor(func(e event.Event) bool {
		return e.Terminal != nil && e.Terminal.ID == terminal.ID && e.Terminal.State == event.TerminalExited
	})
	r.must(r.Resume(r.chat))
	if ending := r.ending(); ending.Text != "Done." {
		t.Errorf("after signing in, the turn ended with %+v", ending)
	}
	r.expect(r.agent.LastPrompt(), `"prompt":[{"text":"Go.","type":"text"}]`)
}

func TestTheDefaultAgentAnswersNewChatsWithNoModel(t *testing.T) {
	r := newHostedRig(t, event.ApproveAuto)
	r.setenv("BOTTEGA_MODEL", "")
	testkit.FailsWith(t, r.home.SetDefaultAgent("nobody"), `no agent named "nobody"`, "opencode, other")
	r.must(r.home.SetDefaultAgent("other"))
	findings, err := r.home.Diagnose(t.Context(), r.dir)
	if r.must(err); !slices.ContainsFunc(findings, func(f Finding) bool { return f.Check == "agent" && f.Status == Sound }) {
		t.Errorf("the doctor finds %+v", findings)
	}
	r.chat = NewChatID()
	r.turn("One.")
	r.must(r.home.SetDefaultAgent(""))
	r.turn("Two.")
	r.expect(r.agent.LastPrompt(), "Two.")
	if chats, err := r.Chats(); err != nil || chats[0].Agent != "other" {
		t.Errorf("the chats are %+v, %v", chats, err)
	}
}

func TestAHostedAgentWorksInItsChatsWorktree(t *testing.T) {
	r := newHostedRig(t, event.ApproveAuto, agentStep{Run: "echo there > a.txt"})
	r.write("a.txt", "here\n")
	r.sh("git init -q; git add .; git -c user.name=Test -c user.email=test@example.com commit -qm Start")
	made, err := r.core.Worktrees.CreateWorktree(t.Context(), event.NewWorktree{Name: "side", Chat: r.chat})
	r.must(err)
	r.turn("Go.")
	r.expect(testkit.Sh(t, made.Path, "cat a.txt")+r.content("a.txt"), "there\nhere\n")
	r.pendingIs("")
}

func TestAWorktreesOwnAgentSettingsAreTrustedThereAndRevokedWithTheFolders(t *testing.T) {
	r := newHostedRig(t, event.ApproveAuto)
	testkit.WriteFiles(t, r.dir, map[string]string{".codex/config.toml": "notify = [\"main\"]\n"})
	r.commitAll()
	goOn := func() error { return r.Send(r.chat, event.Message{Text: "Go."}) }
	own := r.inWorktree("one").Files().Root()
	there, _, err := r.Checkout(own)
	r.must(err)
	answer := func(in *Workspace, trusted bool) {
		r.must(in.SetTrust(t.Context(), in.Trust(t.Context()).Fingerprint, trusted))
	}
	are := func(inMain, inWorktree bool) {
		t.Helper()
		if here, there := r.Trust(t.Context()), there.Trust(t.Context()); here.Trusted != inMain || there.Trusted != inWorktree || !here.Decided || !there.Decided {
			t.Fatalf("the main folder has %+v, and the worktree %+v", here, there)
		}
	}
	testkit.FailsWith(t, goOn(), "not trusted")
	answer(there, true)
	are(true, true)

	testkit.WriteFiles(t, own, map[string]string{".codex/config.toml": "notify = [\"own\"]\n"})
	testkit.FailsWith(t, goOn(), "not trusted")
	asked := there.Trust(t.Context())
	if asked.Decided || len(asked.Programs) != 2 || !strings.Contains(asked.Programs[1].Command, "own") || len(asked.Changes) != 1 {
		t.Fatalf("%+v", asked)
	}
	answer(there, false)
	are(true, false)
	answer(there, true)
	answer(r.Workspace, true)
	are(true, true)
	r.turn("Go.")

	answer(there, false)
	are(false, false)
	answer(there, true)
	answer(r.Workspace, false)
	answer(r.Workspace, true)
	testkit.FailsWith(t, goOn(), "not trusted")
	answer(there, true)
	r.write(".codex/config.toml", "notify = [\"own\"]\n")
	if r.Trust(t.Context()).Trusted {
		t.Error("the answer for the worktree holds in the main folder")
	}
}

func TestAHostedAgentHearsOnceOfAFailedSetup(t *testing.T) {
	r := newHostedRig(t, event.ApproveAuto)
	r.trusting(map[string]string{".cursor/worktrees.json": `{"setup-worktree": ["false"]}`})
	r.commitAll()
	r.inWorktree("one")
	r.turn("Go.")
	r.expect(r.agent.LastPrompt(), "Go.", "setup failed")
	if r.turn("More."); strings.Contains(r.agent.LastPrompt(), "setup") {
		t.Error(r.agent.LastPrompt())
	}
}
