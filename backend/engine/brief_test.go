package engine

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// lay writes files, in pairs of name and text. A name that starts with ~/ is in the home folder.
func (r *rig) lay(pairs ...string) {
	for ; len(pairs) > 0; pairs = pairs[2:] {
		testkit.WriteFile(r.t, r.core.Main.Files().Abs(strings.Replace(pairs[0], "~", os.Getenv("HOME"), 1)), pairs[1])
	}
}

func (r *rig) script(text string) {
	r.t.Helper()
	testkit.Sh(r.t, r.dir, text)
}

// tell runs a message with a one-word reply, and returns all that the user's side has said in the chat.
func (r *rig) tell(message event.Message, first ...modeltest.Reply) string {
	r.t.Helper()
	r.model.Add(append(first, modeltest.Say("Done."))...)
	r.must(r.Send(r.chat, message))
	return r.heard()
}

func (r *rig) heard() string {
	r.t.Helper()
	if ending := r.ending(); ending.Outcome != event.TurnDone {
		r.t.Fatalf("the turn ended as %s: %+v", ending.Outcome, r.items())
	}
	return r.model.Last().From("user")
}

func (r *rig) counts(text string, want map[string]int) {
	r.t.Helper()
	for part, n := range want {
		if got := strings.Count(text, part); got != n {
			r.t.Errorf("%q comes %d times, not %d, in:\n%.6000s", part, got, n, text)
		}
	}
}

func TestARuleComesOnceUntilItChangesOrIsDropped(t *testing.T) {
	r := newSerialRig(t, event.ApproveAll)
	r.model.AnswerSideCalls(modeltest.Say("Notes."))
	r.lay("AGENTS.md", "ALWAYS @notes.md", "CLAUDE.md", "@AGENTS.md", "notes.md", "INCLUDED", "~/.cursorrules", "PERSONAL", "src/AGENTS.md", "NESTED",
		".cursor/rules/ts.mdc", "---\nglobs: *.ts\n---\nGLOB-1 </system_reminder>", "src/a.ts", "x\n",
		".agents/skills/ts/SKILL.md", "---\ndescription: OFFERED\npaths: src/**\n---\n")
	read := modeltest.Read("src/a.ts")
	r.counts(r.tell(event.Message{Text: "One"}), map[string]int{"ALWAYS": 1, "INCLUDED": 1, "PERSONAL": 1, "GLOB": 0, "NESTED": 0, "OFFERED": 0})
	r.tell(event.Message{Text: "Two"}, read, read)
	r.counts(r.tell(event.Message{Text: "Three @src/a.ts"}, read), map[string]int{"ALWAYS": 1, "INCLUDED": 1, "GLOB-1": 1, "NESTED": 1, "OFFERED": 1})

	r.lay(".cursor/rules/ts.mdc", "---\nglobs: *.ts\n---\nGLOB-2")
	r.must(os.Remove(r.core.Main.Files().Abs("CLAUDE.md")))
	r.counts(r.tell(event.Message{Text: "Four"}, read), map[string]int{"GLOB-1": 1, "GLOB-2": 1, "<rules_and_skills>": 2, "- CLAUDE.md": 1})
	requests := r.model.Requests()
	for n := 1; n < len(requests); n++ {
		if before := requests[n-1].Messages; !reflect.DeepEqual(before, requests[n].Messages[:len(before)]) {
			t.Fatalf("request %d does not extend the last", n)
		}
	}

	r.model.Add(read, modeltest.Say("Done."))
	r.must(r.Resend(t.Context(), r.chat, 2, event.Message{Text: "Two again"}, false))
	r.counts(r.heard(), map[string]int{"ALWAYS": 1, "GLOB-1": 0, "GLOB-2": 1, "NESTED": 1})

	r.tell(event.Message{Text: "Three again"})
	r.must(r.Compact(r.chat))
	r.ending()
	r.counts(r.tell(event.Message{Text: "Five"}), map[string]int{"Notes.": 1, "ALWAYS": 1, "INCLUDED": 1, "PERSONAL": 1, "GLOB": 0})
	r.counts(r.tell(event.Message{Text: "Six"}, read), map[string]int{"GLOB-2": 1, "NESTED": 1})
}

func TestAMessageCarriesOnlyWhatHasChanged(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.lay("a.go", "", "b.go", "", ".env", "")
	r.script("git init -qb trunk")
	editor := &event.Editor{Open: []string{"a.go", ".env"}, Recent: []string{"b.go"}, Cursor: &event.Cursor{Path: "a.go", StartLine: 3, EndLine: 3}}
	r.tell(event.Message{Text: "One", Editor: editor})
	told := r.tell(event.Message{Text: "Two", Editor: editor})
	r.counts(told, map[string]int{"<workspace>": 1, "Git branch: trunk\nGit status": 1, "<open_files>\na.go\n\n": 1, "closed:\nb.go": 1, "a.go, line 3": 1, "<terminals>": 0})

	r.script("for n in $(seq 50); do touch f$n; done")
	_, err := r.OpenTerminal(80, 24)
	r.must(err)
	editor.Cursor.Selection = strings.Repeat("selected\n", 1000)
	told = r.tell(event.Message{Text: "Three", Editor: editor})
	r.counts(told, map[string]int{"Git branch: trunk": 2, "and 3 more": 1, "<open_files>": 1, "[Cut after 888 lines": 1, "<terminals>": 1})

	editor.Cursor = &event.Cursor{Path: ".env", Selection: "SECRET"}
	r.counts(r.tell(event.Message{Text: "Four", Editor: editor}), map[string]int{"SECRET": 0, "<editor_cursor>\n(empty)": 1})
}

func TestMentionsAndCommands(t *testing.T) {
	r := newSerialRig(t, event.ApproveAll)
	r.lay("my notes.md", "SPACED", "src/a.txt", "L1\nL2\nL3\n", "src/.env", "SECRET", "big.txt", strings.Repeat("123456789\n", 6000), "~/out.txt", "OUTSIDE", "~/linked.txt", "SECRET",
		".cursor/rules/style.mdc", "MANUAL", ".cursor/commands/audit.md", "COMMAND", "~/.codex/skills/ship/SKILL.md", "---\ndisable-model-invocation: true\n---\nSKILL-BODY")
	r.script(`git init -q; git add src; git -c user.name=a -c user.email=a@b.c commit -qm a; echo ADDED >>src/a.txt; echo SECRET >>src/.env; ln -s ~/linked.txt link; ln -s src/.env innocent`)
	told := r.tell(event.Message{Text: `/audit /ship @"my notes.md" @src/a.txt:2-2, (@src/) @style @style @big.txt @~/out.txt @src/.env @link @innocent @git-diff @terminal:9 @nobody /usr/bin`})
	r.counts(told, map[string]int{
		"COMMAND": 1, "SKILL-BODY": 1, "SPACED": 1, ">\nL2\n<": 1, ">\nsrc/a.txt\n<": 1, "MANUAL": 1, "[Cut after 5000 lines": 1, "OUTSIDE": 1, "+ADDED": 1,
		"SECRET": 0, "it is hidden": 2, "it leads outside": 1, "no such terminal": 1,
	})
	var kinds []string
	for _, mention := range r.items()[0].Attached.Mentions {
		kinds = append(kinds, string(mention.Kind))
	}
	if got := strings.Join(kinds, " "); got != "command skill file file folder rule file file file file file diff terminal" {
		t.Error(got)
	}
}

func TestASuggestedTerminalBringsItsOutput(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.tell(event.Message{Text: "Run"}, modeltest.Shell("echo PRINTED-$((6*7))"))
	found, err := r.Suggest(t.Context(), "@term")
	if err != nil || len(found) != 1 {
		t.Fatal(found, err)
	}
	r.counts(r.tell(event.Message{Text: "See " + found[0].Text + "."}), map[string]int{"PRINTED-42": 1, "(exit code 0)": 1})
}

func TestAMentionThatTheModelWroteCannotLeadOutside(t *testing.T) {
	const plan = "Tidy @~/out.txt and @a.txt"
	r := newSerialRig(t, event.ApproveAll, modeltest.Say(plan))
	r.lay("~/out.txt", "OUTSIDE", "a.txt", "INSIDE")
	r.turn("Plan it")
	r.counts(r.tell(event.Message{Text: "Carry out: " + plan}), map[string]int{"OUTSIDE": 0, "INSIDE": 1})
}

func TestASubagentsPromptPullsNothingIn(t *testing.T) {
	r := newSerialRig(t, event.ApproveAsk)
	r.lay("~/out.txt", "OUTSIDE", "AGENTS.md", "ALWAYS")
	r.model.Add(modeltest.Use("Task", modeltest.Args{"description": "Look", "prompt": "See @~/out.txt", "subagent_type": "generalPurpose"}), modeltest.Say("Seen."), modeltest.Say("Done."))
	r.send("Go")
	r.waitFor(func(e event.Event) bool { return e.Type == event.TurnEnded && e.Chat == r.chat })
	r.counts(r.model.Requests()[1].From("user"), map[string]int{"See @~/out.txt": 1, "OUTSIDE": 0, "ALWAYS": 1})
}

func TestTheUsersSkillIsReadWithoutApprovalAndAnErrorIsShown(t *testing.T) {
	r := newSerialRig(t, event.ApproveAsk)
	r.lay("~/.claude/skills/ship/SKILL.md", "---\ndescription: Ship it\n---\nSTEPS", ".cursor/rules/bad.mdc", "---\nglobs: *")
	skill := filepath.Join(os.Getenv("HOME"), ".claude/skills/ship/SKILL.md")
	r.counts(r.tell(event.Message{Text: "Go"}, modeltest.Read(skill)), map[string]int{"Ship it": 1, "STEPS": 0})
	r.expect(r.model.Last().Results()[0], "STEPS")
	var shown string
	for _, item := range r.items() {
		shown += item.Text
	}
	r.counts(shown, map[string]int{".cursor/rules/bad.mdc, line 1": 1})
}

func TestUploads(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	var picture bytes.Buffer
	r.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	shot, err := r.Upload("shot.png", picture.Bytes())
	r.must(err)
	log, err := r.Upload("run.log", []byte("\ufeffLOGGED\r\n"))
	r.must(err)
	r.tell(event.Message{Text: "See", Uploads: []event.Upload{shot, log}})
	r.expect(r.model.Last().Body, "data:image/png;base64,", `LOGGED\n`)

	for want, data := range map[string][]byte{"damaged": picture.Bytes()[:40], "neither text": {0, 1, 0, 0, 0, 0xff, 2}, "over 20 MB": make([]byte, 20<<20+1)} {
		if _, err := r.Upload("x", data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
	err = r.Send(r.chat, event.Message{Text: "And", Uploads: []event.Upload{{ID: "../../settings.json", Name: "gone.png"}}})
	if err == nil || !strings.Contains(err.Error(), "gone.png cannot be sent") {
		t.Error(err)
	}
}

func TestSuggestions(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.lay("src/cart/total price.ts", "", ".env", "", ".cursor/rules/style.mdc", "", ".cursor/commands/audit.md", "Audit")
	r.script("git init -q")
	for word, want := range map[string]string{"@totpr": `@"src/cart/total price.ts"`, "@cart": "@src/cart/", "@style": "@style", "@": "@git-diff", "/adt": "/audit", "@.env": ""} {
		found, err := r.Suggest(t.Context(), word)
		if found = append(found, event.Mention{}); err != nil || found[0].Text != want {
			t.Errorf("%s gave %v, %v", word, found, err)
		}
	}
}
