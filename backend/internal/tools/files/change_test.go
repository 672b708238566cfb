package files

import (
	"reflect"
	"slices"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/review/reviewapi"
)

func TestAddUpdateMoveDelete(t *testing.T) {
	b := newBench(t, `printf 'caf\351\r\none\r\n' > a.txt; printf 'x\ny\n' > old.sh; chmod 755 old.sh; echo x > gone.txt`)
	b.read("a.txt")
	b.read("old.sh")
	result := b.patch("*** Add File: d/new.txt\n+hi\n*** Update File: a.txt\n-one\n+più\n+2\n*** Update File: old.sh\n*** Move to: bin/new.sh\n-x\n+z\n*** Delete File: gone.txt")
	b.expect(result, "Added d/new.txt", "Updated a.txt (+2 -1)", "bin/new.sh, moved from old.sh", "Deleted gone.txt")
	b.holds("a.txt", "caf\xe9\r\npi\xf9\r\n2\r\n")
	b.holds("bin/new.sh", "z\ny\n")
	b.Run("test -x bin/new.sh; test ! -e old.sh; test ! -e gone.txt")
	want := []event.FileLink{
		{Path: "d/new.txt", Status: reviewapi.FileAdded, Added: 1, Patch: "@@ -0,0 +1,1 @@\n+hi\n"},
		{Path: "a.txt", Line: 2, Status: reviewapi.FileModified, Added: 2, Removed: 1, Patch: "@@ -1,2 +1,3 @@\n café\n-one\n+più\n+2\n"},
		{Path: "old.sh", Status: reviewapi.FileDeleted, Removed: 2, Patch: "@@ -1,2 +0,0 @@\n-x\n-y\n"},
		{Path: "bin/new.sh", Status: reviewapi.FileAdded, Added: 2, Patch: "@@ -0,0 +1,2 @@\n+z\n+y\n"},
		{Path: "gone.txt", Status: reviewapi.FileDeleted, Removed: 1, Patch: "@@ -1,1 +0,0 @@\n-x\n"},
	}
	if !slices.Equal(result.View.Files, want) {
		t.Errorf("got %+v", result.View)
	}
	b.expect(b.patch("*** Update File: d/new.txt\n+there\n*** Update File: bin/new.sh\n-y"), "Updated d/new.txt", "Updated bin/new.sh")
}

func TestARefusedPatchChangesNothing(t *testing.T) {
	b := newBench(t, `echo one > a; echo two > unread; mkdir dir; ln -s nowhere dangling; ln -s dir door; ln -s a soft; ln a hard; mkfifo pipe; printf '\0' > blob`)
	b.read("a")
	b.read("hard")
	const snapshot = "find . | sort; cat a unread"
	before := b.Run(snapshot)
	for body, want := range map[string]string{
		"*** Update File: a\n-absent":                                     "a: hunk 1 does not match",
		"*** Update File: unread\n-two":                                   "unread has not been read",
		"*** Update File: unread\n*** Move to: b\n*** Update File: b\n+x": "b has not been read",
		"*** Update File: unreed\n-two":                                   "Did you mean unread?",
		"*** Update File: pipe\n+x":                                       "is a pipe",
		"*** Update File: a\n*** Move to: unread":                         "already exists",
		"*** Update File: soft\n*** Move to: b":                           "is a symbolic link",
		"*** Update File: a\n+x\n*** Update File: hard\n+y":               "a and hard are the same file",
		"*** Add File: a\n+x":                                             "already exists",
		"*** Add File: fresh/\n+x":                                        "names a folder",
		"*** Add File: dangling\n+x":                                      "already exists",
		"*** Add File: a/b\n+x":                                           "is a file and not a folder",
		"*** Add File: new/b\n+x":                                         "both a file and the folder",
		"*** Delete File: dir":                                            "is a folder",
		"*** Delete File: a\n*** Update File: soft\n+x":                   "earlier section",
		"*** Delete File: soft\n*** Update File: soft\n+x":                "earlier section",
		"*** Delete File: soft\n*** Add File: soft\n+x":                   "Remove it first",
		"*** Delete File: door\n*** Add File: door/b\n+x":                 "that this patch removes",
		"*** Update File: terminals/1.txt\n+ls":                           "a patch of its own",
	} {
		b.expect(b.patch("*** Add File: new\n+x\n"+body), "Error:", want)
	}
	if after := b.Run(snapshot); after != before || len(b.terminalLog) > 0 {
		t.Errorf("got %s and %q", after, b.terminalLog)
	}
}

func TestSectionsBuildOnEachOther(t *testing.T) {
	b := newBench(t, `printf '1\n2\n' > a; ln -s a soft; echo old > b`)
	b.read("soft")
	b.expect(b.patch("*** Update File: soft\n-2\n+two\n*** Update File: ./a\n-1\n+one\n*** Delete File: b\n*** Add File: b\n+new\n*** Update File: b\n+more"), "Updated a (+2 -2)", "Updated b (+2 -1)")
	b.holds("soft", "one\ntwo\n")
	b.holds("b", "new\nmore\n")
	b.expect(b.patch("*** Update File: b\n-new\n+new"), "Nothing changed")
}

func TestAnotherProgramsChangeStays(t *testing.T) {
	b := newBench(t, `printf 'one\ntwo\n' > a`)
	b.read("a")
	b.save("a", "one\nmine\n")
	b.expect(b.patch("*** Update File: a\n-two"), "Error:", "changed since you read it", "2|mine")
	b.beforeWrite = func() { b.save("a", "one\nmine\nand more\n") }
	b.expect(b.patch("*** Update File: a\n-one\n+1"), "Updated a", "changed since you read it")
	b.holds("a", "1\nmine\nand more\n")
	b.beforeWrite = func() { b.Run("echo again >> a") }
	b.expect(b.patch("*** Update File: a\n-1"), "Error:", "keeps changing")
}

func TestEffects(t *testing.T) {
	b := newBench(t, `mkdir real; echo x > real/f; ln -s real door; ln -s real/f soft`)
	for _, c := range []struct {
		name      string
		arguments args
		want      tool.Effects
	}{
		{"Read", args{"path": "soft"}, tool.Effects{Reads: []string{b.Abs("real/f")}}},
		{"Delete", args{"path": "soft"}, tool.Effects{Writes: []string{b.Abs("soft")}, Edits: []tool.Edit{{Path: b.Abs("soft"), Deletes: true}}}},
		{"ApplyPatch", patchOf("*** Update File: soft\n+x\n*** Update File: door/f\n*** Move to: door/g"), tool.Effects{
			Writes: []string{b.Abs("real/f"), b.Abs("real/g")}, Edits: []tool.Edit{{Path: b.Abs("real/f"), New: "x"}, {Path: b.Abs("real/f"), Deletes: true}},
		}},
		{"ApplyPatch", patchOf("*** Update File: terminals/1.txt\n+a\n+b"), tool.Effects{Terminal: "1", Command: "a\nb"}},
		{"ApplyPatch", patchOf("*** Delete File: terminals/1.txt"), tool.Effects{Terminal: "1", EndsTerminal: true}},
		{"Delete", args{"path": "terminals/user.txt"}, tool.Effects{Terminal: "user", EndsTerminal: true, EndsUserTerminal: true}},
	} {
		if call, err := b.prepare(c.name, c.arguments); err != nil || !reflect.DeepEqual(call.Effects, c.want) {
			t.Errorf("%s %v: got %+v, %v", c.name, c.arguments, call.Effects, err)
		}
	}
}

func TestALinkMadeAfterTheGateIsNotFollowed(t *testing.T) {
	b := newBench(t, `mkdir dir elsewhere; echo x > elsewhere/f`)
	read, _ := b.prepare("Read", args{"path": "dir/f"})
	remove, _ := b.prepare("Delete", args{"path": "dir/f"})
	b.Run("rmdir dir; ln -s elsewhere dir")
	for _, call := range []tool.Call{read, remove} {
		if result, err := call.Run(t.Context(), nil); err == nil {
			t.Errorf("got %q", result.Text)
		}
	}
}

func TestTerminalFiles(t *testing.T) {
	b := newBench(t, "")
	b.expect(b.patch("*** Update File: terminals/1.txt\n@@\n+Ada\n+"), "Typed")
	b.expect(b.patch("*** Update File: terminals/1.txt\n-a\n+b"), "Error:", "only added lines")
	b.expect(b.call("Delete", args{"path": "terminals/1.txt"}), "ended")
	if want := []string{"1 typed Ada\n\n", "1 ended"}; !slices.Equal(b.terminalLog, want) {
		t.Errorf("got %q", b.terminalLog)
	}
}

func TestDeleteTakesTheLinkAndNotItsTarget(t *testing.T) {
	b := newBench(t, `echo x > a; ln -s a soft`)
	b.expect(b.call("Delete", args{"path": "soft"}), "Deleted soft")
	b.expect(b.call("Delete", args{"path": "soft"}), "Error:", "does not exist")
	b.expect(b.call("Delete", args{"path": " "}), "Error:", "path is empty")
	b.holds("a", "x\n")
}

func TestEditNotebook(t *testing.T) {
	b := newBench(t, "")
	edit := func(index int, isNew bool, language, old, replacement string) tool.Result {
		return b.call("EditNotebook", args{"target_notebook": "n.ipynb", "cell_idx": index, "is_new_cell": isNew, "cell_language": language, "old_string": old, "new_string": replacement})
	}
	b.expect(edit(0, false, "python", "a", "b"), "Error:", "does not exist")
	b.expect(edit(0, true, "python", "", "x = 1\nx"), "Added n.ipynb")
	b.expect(edit(0, true, "Markdown", "", "# Title"), "Updated n.ipynb")
	b.expect(edit(1, false, "python", "x = 1", "x = 2"), "(+1 -1)")
	b.expect(edit(1, false, "python", "x", "y"), "Error:", "more than once")
	b.expect(edit(1, false, "python", "z", "y"), "Error:", "not in the cell", "x = 2")
	b.expect(edit(1, false, "python", "", "y"), "Error:", "is empty")
	b.expect(edit(2, false, "python", "x", "y"), "Error:", "no cell 2")
	b.expect(edit(3, true, "python", "", "y"), "Error:", "0 to 2")
	clear(b.hashes)
	b.expect(edit(0, true, "raw", "", "y"), "Error:", "has not been read")
	b.expect(b.read("n.ipynb"), "--- Cell 0 (markdown) ---\n# Title\n--- Cell 1 (code) ---\nx = 2\nx\n")
	b.save("n.ipynb", "{\n<<<<<<<\n")
	b.expect(b.read("n.ipynb"), "invalid at line 2", "2|<<<<<<<")
	b.expect(edit(0, true, "raw", "", "y"), "Error:", "Edit it as text")
}
