package engine

import (
	"os"
	"path/filepath"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func TestAServerOfATurnThatOnlyReadsCannotWrite(t *testing.T) {
	r := newRig(t, event.ApproveAll,
		modeltest.Use("SwitchMode", modeltest.Args{"target_mode_id": "ask"}), readLints("a.py", "a.rs"),
		modeltest.Use("SwitchMode", modeltest.Args{"target_mode_id": "agent"}), modeltest.Shell("test -e written.lock"), readLints("a.py"), modeltest.Say("Done."))
	r.must(os.MkdirAll(filepath.Join(r.dir, "node_modules", ".bin"), 0o755))
	// A copy, because the sandbox has its own /tmp, which is where this repository may be.
	installed, err := filepath.EvalSymlinks(testkit.Program(t, "pyright-langserver"))
	r.must(err)
	r.must(os.CopyFS(filepath.Join(r.dir, "node_modules", "pyright"), os.DirFS(filepath.Dir(installed))))
	r.write(".gitignore", "node_modules\n")
	script := "#!/bin/sh\necho >written.lock\nexec node node_modules/pyright/" + filepath.Base(installed) + " --stdio\n"
	r.must(os.WriteFile(filepath.Join(r.dir, "node_modules", ".bin", "pyright-langserver"), []byte(script), 0o755))
	r.write("a.py", "print(missing)\n")
	r.write("a.rs", "")
	r.must(r.TrustLanguages(true))
	r.turn("Check it")
	results := r.model.Last().Results()
	r.expect(results[1], `"missing" is not defined`, "Could not check a.rs: this turn is read-only, and rust-analyzer checks by building")
	r.expect(results[3], "Exit code: 1")
	r.expect(results[4], `"missing" is not defined`)
	if r.content("written.lock") == "absent" {
		t.Error("in Agent mode the server should be able to write")
	}
}
