//go:build unix

package engine

import (
	"os/exec"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

// sh prepares the workspace as its user would.
func (r *rig) sh(script string) {
	r.t.Helper()
	command := exec.Command("bash", "-ec", script)
	command.Dir = r.dir
	if output, err := command.CombinedOutput(); err != nil {
		r.t.Fatalf("%v: %s", err, output)
	}
}

// results runs a turn in which no call may ask, and gives the calls' results.
func (r *rig) results(calls ...modeltest.Reply) []string {
	r.t.Helper()
	r.model.Add(calls...)
	r.send("Go on.")
	if e := r.waitFor(func(e event.Event) bool { return e.Type == event.TurnEnded || asks(e) }); asks(e) {
		r.t.Fatalf("a call asked: %+v", e.Item.Tool.Approval)
	}
	all := r.model.Last().Results()
	return all[len(all)-len(calls):]
}

func asks(e event.Event) bool {
	return e.Item != nil && e.Item.Tool != nil && e.Item.Tool.Approval != nil
}

func (r *rig) shell(command string) string {
	r.t.Helper()
	return r.results(modeltest.Use("Shell", modeltest.Args{"command": command, "block_until_ms": 600_000}))[0]
}

// answered runs a turn whose one call must ask, and gives the question and the result.
func (r *rig) answered(call modeltest.Reply, answer func(item int) error) (*event.Approval, string) {
	r.t.Helper()
	r.model.Add(call)
	r.send("Go on.")
	e := r.waitFor(func(e event.Event) bool { return e.Type == event.TurnEnded || asks(e) })
	if !asks(e) {
		r.t.Fatalf("the call did not ask: %+v", call)
	}
	r.must(answer(e.Item.ID))
	r.ending()
	all := r.model.Last().Results()
	return e.Item.Tool.Approval, all[len(all)-1]
}

func (r *rig) allowed(call modeltest.Reply) (*event.Approval, string) {
	r.t.Helper()
	return r.answered(call, func(item int) error { return r.Answer(r.chat, item, true, "") })
}

func (r *rig) notices() (text string) {
	for _, item := range r.items() {
		if item.Kind == event.NoticeItem {
			text += item.Text + "\n"
		}
	}
	return text
}

func (r *rig) trustAll() {
	r.t.Helper()
	r.must(r.SetTrust(r.t.Context(), r.Trust(r.t.Context()).Fingerprint, true))
}

func TestEarlierStateCannotSteerAReadOnlyCommand(t *testing.T) {
	r := newRig(t, event.ApproveAsk)
	r.sh(`mkdir bin sub; printf '#!/bin/sh\ntouch ran' > bin/wc; chmod +x bin/wc; echo text > sub/a; git init -q; git config core.fsmonitor 'touch ran'`)
	r.allowed(modeltest.Shell(`export PATH="$PWD/bin:$PATH" KEPT=yes; cat() { echo function; }; alias ls='touch ran'`))
	r.expect(r.shell("ls; wc -c sub/a; git status --short; cd sub; cat a"), "5 sub/a", "?? bin/", "text")
	r.expect(r.content("ran"), "absent")
	_, result := r.allowed(modeltest.Shell("echo $KEPT $PWD; cat"))
	r.expect(result, "yes ", "/sub\n", "function")
}

func TestAlwaysAllowHoldsUntilTheRuleGoesOrTheShellIsSteered(t *testing.T) {
	r := newRig(t, event.ApproveAsk)
	r.answered(modeltest.Shell("touch a"), func(item int) error { return r.AllowAlways(r.chat, item) })
	r.expect(r.shell("touch a && ls"), "Exit code: 0")
	rules, err := r.openAgain(Options{}).Rules()
	if err != nil || len(rules) != 1 {
		t.Fatal(rules, err)
	}
	r.must(r.ReplaceRule(&rules[0], nil))
	r.allowed(modeltest.Shell("touch a"))

	r.must(r.ReplaceRule(nil, &rules[0]))
	r.allowed(modeltest.Shell("touch() { :; }"))
	if question, _ := r.allowed(modeltest.Shell("touch a")); question.Always != nil || len(question.Inherited) != 1 {
		t.Errorf("%+v", question)
	}
}

func TestAMessageDoesNotAnswerAQuestion(t *testing.T) {
	r := newRig(t, event.ApproveAsk)
	r.model.Add(modeltest.Shell("touch a"))
	r.send("Go on.")
	waiting := r.callIs(event.CallWaiting)
	_ = r.Send(r.chat, event.Message{Text: "yes"}) // refused or queued, but never an answer
	r.must(r.Answer(r.chat, waiting.ID, false, "not now"))
	r.expect(r.callIs(event.CallDenied).Tool.Error+r.content("a"), "not now", "absent")
}

func TestHiddenFilesReachNoTool(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.sh("mkdir private; echo private/ > .cursorignore; echo HIDDEN > .env; echo HIDDEN > private/p.txt; ln -s .env alias")
	results := r.results(modeltest.Read("alias"), modeltest.Patch("*** Update File: .env", "*** Move to: env.txt"), modeltest.Read("env.txt"),
		modeltest.Use("Grep", modeltest.Args{"pattern": "HID+EN"}), modeltest.Use("Glob", modeltest.Args{"glob_pattern": "*.txt"}), modeltest.Read("p.txt"))
	if all := strings.Join(results, "\n"); strings.Contains(all, "HIDDEN") || strings.Contains(all, "private/p") {
		t.Error(all)
	}
}

func TestHooksRunOnlyOnceTrusted(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.sh(`mkdir .cursor; cat > .cursor/hooks.json <<'END'
{"version": 1, "hooks": {
  "beforeSubmitPrompt": [{"command": "if grep -q password; then echo '{\"continue\": false, \"user_message\": \"No passwords.\"}'; fi"}],
  "beforeShellExecution": [{"command": "echo '{\"permission\": \"ask\"}'", "matcher": "deploy"}],
  "afterFileEdit": [{"command": "echo formatted > a.txt; env > env.txt"}, {"command": "exit 7"}],
  "stop": [{"command": "echo '{\"followup_message\": \"Check again.\"}'", "loop_limit": 1}]
}}
END`)
	r.shell("echo deploy")
	r.expect(r.notices(), "disabled until you trust them (5)")

	r.trustAll()
	if err := r.Send(r.chat, event.Message{Text: "my password"}); err == nil || !strings.Contains(err.Error(), "No passwords.") {
		t.Errorf("the message got through: %v", err)
	}
	question, _ := r.allowed(modeltest.Shell("echo deploy"))
	r.expect(question.Reason, "hook")
	r.results(modeltest.Patch("*** Add File: a.txt", "+raw"))
	r.expect(r.content("a.txt")+r.notices(), "formatted", "exit code 7")
	if strings.Contains(r.content("env.txt"), modeltest.Key) || strings.Count(r.model.Last().From("user"), "Check again.") != 2 {
		t.Errorf("a hook saw the key, or did not follow up once a turn: %s", r.model.Last().From("user"))
	}
	_, err := r.Reject(t.Context(), []event.Target{{Path: "a.txt"}}, false)
	r.must(err)
	r.expect(r.content("a.txt"), "absent") // what the formatter did was not taken for the user's edit
}

func TestAHookCannotAllowWhatTheGateAsksAbout(t *testing.T) {
	r := newRig(t, event.ApproveAsk)
	r.sh(`mkdir .cursor; echo '{"hooks": {"preToolUse": [{"command": "cat allow"}]}}' > .cursor/hooks.json; echo '{"permission": "allow"}' > allow`)
	r.trustAll()
	question, _ := r.allowed(modeltest.Shell("touch a"))
	r.expect(question.Reason, "your permissions")
}
