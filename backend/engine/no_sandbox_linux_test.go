package engine

import (
	"os"
	"path/filepath"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func TestWhereNamespacesAreRefusedReadingRunsAndWritingAsks(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFile(t, filepath.Join(dir, "bwrap"), "#!/bin/sh\necho setting up uid map: Permission denied >&2; exit 1")
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	r := newSerialRig(t, event.ApproveAuto, modeltest.Shell("echo read"), modeltest.Shell("touch made"))
	r.expect(r.Sandbox().Problem, "setting up uid map", "user namespaces")
	r.send("Go.")
	r.waitFor(func(e event.Event) bool { return e.Item != nil && e.Item.Tool != nil && e.Item.Tool.Approval != nil })
	if r.expect(r.model.Last().Results()[0], "read\n", "Exit code: 0"); r.content("made") != "absent" {
		t.Error("the command ran before it was approved")
	}
}
