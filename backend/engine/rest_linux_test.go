package engine

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func TestAWorktreeThatNobodyUsesRunsNoProcessAndContinuesAsItWas(t *testing.T) {
	r := newSandboxRig(t)
	testkit.Program(t, "gopls")
	processes := func() int { return descendants("self") }
	r.must(errorOf(r.core.Main.Environment(t.Context()))) // waits for the login shell to end
	testkit.WriteFiles(t, r.dir, map[string]string{"go.mod": "module shop\n\ngo 1.22\n", "main.go": "package main\n", "sub/a.txt": ""})
	r.commitAll()
	before := processes()
	other := r.inWorktree("one")
	r.must(other.Languages.TrustLanguages(true))
	r.model.Add(modeltest.Shell("cd sub && export KEPT=yes && echo note > /tmp/note"), modeltest.Say("Done."))
	r.turn("Set up.")

	shown, hide := context.WithCancel(t.Context())
	go other.Presence.KeepAwake(shown)
	other.LanguageServers().SetBuffer("main.go", 1, "package main\n\nvar a = b\n")
	mine, err := other.Terminals.OpenTerminal(80, 24)
	r.must(err)
	hasProblem := func() bool { return other.LanguageServers().Problems().Errors == 1 }
	testkit.Eventually(t, "gopls", hasProblem)
	if other.Rest(); !hasProblem() {
		t.Error("it rested while it was shown")
	}
	hide()
	testkit.Eventually(t, "the end of every process", func() bool { other.Rest(); return processes() <= before })

	r.model.Add(modeltest.Shell("echo $KEPT $(basename $PWD) $(cat /tmp/note)"), modeltest.Say("Done."))
	r.turn("Go on.")
	r.expect(r.model.Last().Results()[1], "yes sub note")
	go other.Presence.KeepAwake(t.Context())
	testkit.Eventually(t, "gopls again", hasProblem)
	r.must(other.Terminals.TerminalInput(mine.ID, []byte("touch woken\r")))
	testkit.Eventually(t, "the user's command", func() bool { return errorOf(os.Stat(filepath.Join(other.Files().Root(), "woken"))) == nil })
	if list := other.Terminals.Terminals(); len(list) != 2 || list[0].State != event.TerminalIdle {
		t.Errorf("the terminals are %+v", list)
	}
}

func errorOf[T any](_ T, err error) error { return err }
