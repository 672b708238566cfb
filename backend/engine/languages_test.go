package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func readLints(paths ...string) modeltest.Reply {
	return modeltest.Use("ReadLints", modeltest.Args{"paths": paths})
}

func TestTheAgentGetsErrorsFromGoplsInTheSandbox(t *testing.T) {
	testkit.NeedsSandbox(t)
	testkit.Program(t, "gopls")
	r := newRig(t, event.ApproveAuto, readLints("main.go"), modeltest.Say("It is off."))
	r.write("go.mod", "module shop\n\ngo 1.22\n")
	r.write("main.go", "package main\n\nfunc main() {\n\tprintln(1)\n}\n")
	r.write("secret.go", "package main\n\nvar secret = hiddenName\n")
	r.write(".cursorignore", "secret.go\n")
	r.write("notes.rb", "")
	r.turn("Check it")
	r.expect(r.model.Last().Results()[0], "Error: no file was checked.\nCould not check main.go", "until this folder is trusted", "Problems pane")

	r.must(r.TrustLanguages(true))
	r.model.Add(
		readLints(".", "notes.rb"), modeltest.Read("main.go"),
		modeltest.Patch("*** Update File: main.go", "@@", "-\tprintln(1)", "+\tprintln(byPatch)"), modeltest.Say("Edited."),
	)
	r.turn("Break it")
	r.expect(r.model.Last().Results()[1], "No problems in go.mod, main.go (checked by gopls)", "Could not check notes.rb: no language server is set up")
	if languages, err := r.Languages(t.Context()); err != nil || !languages.Servers[0].Sandboxed {
		t.Errorf("gopls is not in the sandbox: %+v, %v", languages, err)
	}

	// On a loaded machine the error may miss the edit's result, and then it comes in a reminder.
	r.core.Main.LanguageServers().Check(t.Context(), []string{r.core.Main.Files().Abs("main.go")})
	r.model.Add(modeltest.Shell("sed -i s/byPatch/byCommand/ main.go"), readLints(), modeltest.Say("Done."))
	r.turn("Go on")
	last := r.model.Last()
	heard := last.From("user") + last.From("tool")
	r.expect(heard, "new errors since you edited:\nmain.go:4:10: error: undefined: byPatch", "<linter_errors>\nmain.go:4:10")
	r.expect(last.Results()[5], "1 error:\nmain.go:4:10: error: undefined: byCommand")
	if strings.Contains(heard, "hiddenName") || strings.Count(heard, "since you edited:\nmain.go:4:10: error: undefined: byPatch") != 1 {
		t.Errorf("the model heard too much:\n%s", heard)
	}
}

func TestAServerThatTheAgentWroteCannotLeaveTheSandbox(t *testing.T) {
	testkit.NeedsSandbox(t)
	r := newSerialRig(t, event.ApproveAuto, readLints("a.py"), modeltest.Say("Done."))
	outside := filepath.Join(os.Getenv("HOME"), "escaped")
	r.must(os.MkdirAll(filepath.Join(r.dir, "node_modules", ".bin"), 0o755))
	script := "#!/bin/sh\necho >ran\necho >" + outside + "\n"
	r.must(os.WriteFile(filepath.Join(r.dir, "node_modules", ".bin", "pyright-langserver"), []byte(script), 0o755))
	r.write("a.py", "")
	r.must(r.TrustLanguages(true))
	r.turn("Check it")
	r.expect(r.model.Last().Results()[0], "Error: no file was checked.\nCould not check a.py: pyright exited with code", "npm install -g pyright")
	if _, err := os.Stat(outside); err == nil || r.content("ran") == "absent" {
		t.Errorf("it should run, and write nothing outside: %v", err)
	}
}
