package files

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (b *bench) rewrite(path, contents string, parts ...string) {
	b.t.Helper()
	b.expect(b.call("Write", args{"path": path, "contents": contents}), parts...)
}

func TestWriteNeedsEveryLineToHaveBeenSeen(t *testing.T) {
	b := newBench(t, "seq 9 > a")
	b.call("Read", args{"path": "a", "limit": 3})
	b.call("Read", args{"path": "a", "offset": -3})
	b.rewrite("a", "new\n", "Error:", "from offset 4")
	b.call("Read", args{"path": "a", "offset": 4, "limit": 3})
	b.rewrite("a", "new\n", "Updated a")
	b.rewrite("a", "newer\n", "Updated a")

	b.save("long", "a\n"+strings.Repeat("x", maxLine+1)+"\nb\n")
	b.read("long")
	b.rewrite("long", "new\n", "Error:", "from offset 2")
	b.call("Read", args{"path": "long", "offset": 2, "limit": 1})
	b.rewrite("long", "new\n", "Updated long")
}

func TestAnEditDoesNotCountAsSeeingTheRest(t *testing.T) {
	b := newBench(t, "seq 9 > part; seq 3 > stale; seq 3 > whole")
	b.call("Read", args{"path": "part", "limit": 3})
	b.read("stale")
	b.read("whole")
	b.save("stale", "1\n2\n3\nthe user's\n")
	for _, name := range []string{"part", "stale", "whole"} {
		b.expect(b.call("StrReplace", args{"path": name, "old_string": "2", "new_string": "two"}), "Updated")
	}
	b.expect(b.patch("*** Update File: part\n*** Move to: moved\n@@\n-1\n+one"), "moved from part")
	b.rewrite("moved", "new\n", "Error:", "not seen all")
	b.rewrite("stale", "new\n", "Error:", "not seen all")
	b.rewrite("whole", "new\n", "Updated")
}

func TestMarksThatWereOnlyShownStayOutOfFiles(t *testing.T) {
	const ini = "[main]\nport = 80\nhost = here\n"
	b := newBench(t, `printf '1|Ada\n2|Bo\n' > people`)
	b.save("app.ini", ini)
	shown := b.read("app.ini").Text
	for _, text := range []string{shown, "1|[other]\n2|a = 1\n", "# new\n# lines\n[main]\n     2|port = 80\n", "[main] [line cut: it has 5000 bytes; use Shell for the rest]\n"} {
		b.rewrite("app.ini", text, "Error:", "the new text has")
	}
	b.expect(b.call("StrReplace", args{"path": "app.ini", "old_string": "port = 80", "new_string": "2|port = 81"}), "Error:", "line numbers")
	b.holds("app.ini", ini)
	b.expect(b.patch("*** Add File: copy.ini\n+1|[main]\n+2|port = 80"), "Error:", "line numbers")
	b.rewrite("copy.ini", shown, "Error:", "line numbers")

	b.rewrite("people", b.read("people").Text, "Error:", "line numbers")
	b.rewrite("people", "1|Ada\n2|Bo\n3|Cy\n", "Updated")
	b.rewrite("new.psv", "1|Ada\n2|Bo\n", "Added")
}

func TestATildeIsTheHomeFolder(t *testing.T) {
	b := newBench(t, "true")
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	for _, path := range []string{"~/notes/a", "$HOME/notes/a"} {
		call, err := b.prepare("ApplyPatch", patchOf("*** Add File: "+path+"\n+x"))
		if err != nil || call.Effects.Writes[0] != filepath.Join(home, "notes", "a") {
			t.Errorf("%s: got %v, %v", path, call.Effects.Writes, err)
		}
	}
}

func TestANameThatLooksTheSameIsFound(t *testing.T) {
	b := newBench(t, "mkdir cafe\u0301; echo shot > 'cafe\u0301/9.15\u202fAM'; echo odd > 'a\nb'; touch 'x\u00a0y' 'x\u2009y'")
	b.expect(b.read("café/9.15 AM"), "1|shot")
	b.expect(b.read(`a\nb`), "1|odd")
	b.expect(b.read("x y"), "Error:", "does not exist")
	b.expect(b.patch("*** Update File: café/9.15 AM\n*** Move to: café/9.15 AM\n@@\n-shot\n+moved"), "moved from")
	b.holds("cafe\u0301/9.15 AM", "moved\n")
}
