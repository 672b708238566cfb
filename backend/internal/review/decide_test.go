package review

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"bottega/backend/internal/review/reviewapi"
)

// twoHunks has the agent change lines 2 and 6 of f.
func twoHunks(t *testing.T) *fixture {
	f := newFixture(t, false, "seq 7 > f")
	f.write("f", lines("1 two 3 4 5 six 7"))
	return f
}

func TestHunksAreDecidedOneByOneAndUndone(t *testing.T) {
	f := twoHunks(t)
	f.equal(f.diffOf("f").Hunks[1].Lines, reviewapi.LineChange{OldStart: 5, OldCount: 1, NewStart: 5, NewCount: 1})
	f.done(f.Accept(f.ctx, hunk("f", 2)))
	f.wantPending("f:M1")
	f.rejectAll()
	f.wantFile("f", lines("1 2 3 4 5 six 7"))
	f.equal(f.pending().Undo, "reject of f")

	f.reopen()
	f.save("f", lines("1 2 3 mine 5 six 7"))
	f.done(f.Undo(f.ctx, false))
	f.done(f.Undo(f.ctx, false))
	f.wantPending("f:M2")
	f.contains(errorOf(f.Undo(f.ctx, false)), "no accept, reject or restore")
	f.rejectAll()
	f.wantFile("f", lines("1 2 3 mine 5 6 7"))
}

func TestBadAndStaleTargets(t *testing.T) {
	f := twoHunks(t)
	f.contains(errorOf(f.Accept(f.ctx, hunk("g", 0))), "pending: f")
	f.contains(errorOf(f.Reject(f.ctx, hunk("f", 3), false)), "it has 2 pending")
	seen := []reviewapi.Target{{Path: "f", Hunk: 1, Version: f.pending().Files[0].Version}}
	f.save("f", lines("0 1 two 3 4 5 six 7"))
	f.equal(f.refusals(f.Reject(f.ctx, seen, true)), "f:stale")
	f.done(f.Accept(f.ctx, hunk(f.Abs("f"), 0)))
	f.equal(f.refusals(f.Accept(f.ctx, seen)), "f:stale")
}

func TestTheUsersEditsBesideAHunkSurvive(t *testing.T) {
	f := twoHunks(t)
	f.save("f", lines("one two three 4 5 above six below 7"))
	f.wantPending("f:M2")
	f.rejectAll()
	f.wantFile("f", lines("one 2 three 4 5 above 6 below 7"))
}

func TestASaveSeenHalfwayIsStillFolded(t *testing.T) {
	for _, halfway := range []string{"rm f", ": > f"} {
		f := twoHunks(t)
		f.Run(halfway)
		f.pending()
		f.save("f", lines("1 two 3 mine 5 six 7"))
		f.rejectAll()
		f.wantFile("f", lines("1 2 3 mine 5 6 7"))
	}
}

func TestTheUsersEditInsideAHunkNeedsAYes(t *testing.T) {
	f := twoHunks(t)
	f.save("f", lines("1 mine 3 4 5 six 7"))
	f.write("f", lines("1 mine 3 four 5 six 7"))
	f.equal(f.refusals(f.Reject(f.ctx, nil, false)), "f:conflict")
	f.done(f.Reject(f.ctx, hunk("f", 3), false))
	f.wantPending("f:M2!")
	f.done(f.Reject(f.ctx, nil, true))
	f.wantFile("f", lines("1 2 3 4 5 6 7"))
	f.done(f.Undo(f.ctx, false))
	f.wantFile("f", lines("1 mine 3 four 5 6 7"))
	f.wantPending("f:M2!")
	f.save("f", lines("1 two 3 four 5 6 7"))
	f.wantPending("f:M2")
}

func TestAnEditThatTheAgentOverwritesComesBack(t *testing.T) {
	f := newFixture(t, false, "seq 3 > f")
	start := f.checkpoint()
	f.write("f", lines("1 two 3"))
	f.write("new", lines("a"))
	f.Run("sed -i s/two/mine/ f; echo mine >> new")
	f.command("sed -i s/mine/again/ f; rm new")
	f.rejectAll()
	f.wantFile("f", lines("1 mine 3"))
	f.wantFile("new", lines("a mine"))
	f.equal(f.refusals(f.Restore(f.ctx, chat, start, false)), "f:conflict")
	f.done(f.Restore(f.ctx, chat, start, true))
	f.wantFile("f", lines("1 2 3"))
}

func TestTheUserAddsToRecreatesOrDeletesAPendingFile(t *testing.T) {
	f := newFixture(t, false, "echo old | tee deleted > modified")
	f.command("echo new | tee added dropped > modified; rm deleted")
	f.Run("echo mine | tee -a added > deleted; rm modified dropped")
	f.wantPending("added:A1! deleted:M1! modified:D1!")
	before := f.tree()
	f.equal(f.refusals(f.Reject(f.ctx, nil, false)), "added:conflict deleted:conflict modified:conflict")
	f.done(f.Reject(f.ctx, nil, true))
	f.done(f.Undo(f.ctx, false))
	f.equal(f.tree(), before)
}

func TestUndoMeetsALaterEdit(t *testing.T) {
	f := twoHunks(t)
	f.done(f.Accept(f.ctx, hunk("f", 1)))
	f.rejectAll()
	f.save("f", lines("1 mine 3 4 5 later 7"))
	f.equal(f.refusals(f.Undo(f.ctx, false)), "f:conflict")
	f.done(f.Undo(f.ctx, true))
	f.done(f.Undo(f.ctx, false))
	f.wantFile("f", lines("1 mine 3 4 5 six 7"))
	hunks := f.diffOf("f").Hunks
	f.equal([]bool{hunks[0].Mixed, hunks[1].Mixed}, []bool{true, false})
}

func TestDecisionsAreByteExact(t *testing.T) {
	wide := func(text string) string {
		data := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(text)) {
			data = append(data, byte(unit), byte(unit>>8))
		}
		return string(data)
	}
	f := newFixture(t, false, "")
	for name, encode := range map[string]func(string) string{
		"utf-16":  wide,
		"bom":     func(text string) string { return "\xef\xbb\xbf" + text },
		"latin-1": func(text string) string { return strings.ReplaceAll(text, "Ċ", "\xe9") },
	} {
		f.save(name, encode("aĊ\r\nb\nc"))
		f.write(name, encode("top\r\naĊ\r\nb\nc\r\nend"))
		f.done(f.Reject(f.ctx, hunk(name, 2), false))
		f.wantFile(name, encode("top\r\naĊ\r\nb\nc"))
	}
}

func TestAppendingAfterAnUnterminatedLineIsNotMerged(t *testing.T) {
	f := newFixture(t, false, `printf 'a\nb' > f`)
	f.write("f", "a\nb\nc\n")
	f.Run("echo mine >> f")
	f.wantPending("f:M1!")
}

func TestWhatTheTextDoesNotShow(t *testing.T) {
	f := newFixture(t, false, `echo a > text; printf '\0\1' > blob; printf 'GIF89a\0\1' > picture; ln -s text link`)
	f.command(`printf 'a\r\n' > text; chmod 755 text; printf '\0\2' > blob; printf 'GIF89a\0\2' > picture; ln -sfn blob link`)
	for path, want := range map[string]string{"blob": "binary ", "picture": "image data:image/gif;base64,R0lGODlhAAI=", "link": "link blob"} {
		diff := f.diffOf(path)
		f.equal(string(diff.File.Kind)+" "+diff.After, want)
	}
	text := f.diffOf("text")
	f.equal([]any{text.Notes, text.File.OldMode, text.File.NewMode, text.Hunks[1].Mode}, "[[Line endings: LF before, CRLF now.] 644 755 true]")
	f.done(f.Reject(f.ctx, hunk("text", 2), false))
	f.equal(f.Run("stat -c '%a %s' text"), "644 3")
}

func notebookOf(language string, cells ...string) string {
	for n, cell := range cells {
		cells[n] = fmt.Sprintf(`{"cell_type": "markdown", "id": %q, "metadata": {}, "source": [%q]}`, cell[:1], cell)
	}
	return "{\n \"cells\": [\n  " + strings.Join(cells, ",\n  ") + "\n ],\n \"metadata\": {\"language\": \"" + language + "\"},\n \"nbformat\": 4\n}\n"
}

func TestTheUsersEditComesBackAfterTheAgentRepeatsItself(t *testing.T) {
	f := newFixture(t, false, "")
	f.save("f", lines("a b c"))
	f.write("f", lines("a agent c"))
	f.save("f", lines("a mine c"))
	f.write("f", lines("a agent c"))
	f.rejectAll()
	f.wantFile("f", lines("a mine c"))
}

func TestNotebooksAreDecidedByCell(t *testing.T) {
	f := newFixture(t, false, "")
	f.save("n.ipynb", notebookOf("go", "a", "b", "c", "d"))
	f.write("n.ipynb", notebookOf("r", "x", "a2", "b2", "c"))
	var cells []string
	for n, h := range f.diffOf("n.ipynb").Hunks {
		cells = append(cells, fmt.Sprint(h.Cell.Index, " ", h.Cell.Status))
		f.done(f.Reject(f.ctx, hunk("n.ipynb", n+1), false))
		data, _ := os.ReadFile(f.Abs("n.ipynb"))
		f.equal(json.Valid(data), true)
		f.done(f.Undo(f.ctx, false))
	}
	f.equal(cells, "[0 added 1 modified 2 modified 4 deleted -1 modified]")
	f.save("n.ipynb", notebookOf("r", "x", "a2", "b2", "c mine"))
	f.done(f.Accept(f.ctx, hunk("n.ipynb", 3)))
	f.rejectAll()
	f.wantFile("n.ipynb", notebookOf("go", "a", "b2", "c mine", "d"))
}

func TestAnAddedNotebookIsShownByCell(t *testing.T) {
	f := newFixture(t, false, "")
	f.write("n.ipynb", notebookOf("go", "a", "b"))
	diff := f.diffOf("n.ipynb")
	f.equal(fmt.Sprint(diff.File.Kind, " ", len(diff.Hunks), len(diff.Cells), " ", diff.Cells[1].Status, " ", diff.Cells[1].After), "notebook 1 2 added b")
}

func TestNotices(t *testing.T) {
	f := twoHunks(t)
	take := func(chat string) []string {
		notices, err := f.TakeNotices(chat)
		f.check(err)
		return notices
	}
	f.done(f.Reject(f.ctx, hunk("f", 1), false))
	f.done(f.Undo(f.ctx, false))
	f.done(f.Reject(f.ctx, hunk("f", 2), false))
	f.equal(take("other"), "[]")
	f.equal(take(chat), "[The user rejected your change to f. This is no longer in the file:\nthe change at line 6:\n-6\n+six]")
	f.equal(take(chat), "[]")
	f.done(f.Undo(f.ctx, false))
	f.contains(take(chat), "undid their reject of f")

	start := f.checkpoint()
	f.command("touch $(seq 40)")
	f.done(f.Restore(f.ctx, chat, start, false))
	notices := take(chat)
	f.contains(notices[0], "restored 1 ")
	f.contains(notices[maxNotices:], "10 more files")
}

func TestUndoingAnAcceptKeepsAnEditThatOnlyTheBaselineHolds(t *testing.T) {
	for _, editFirst := range []bool{true, false} {
		f := twoHunks(t)
		if editFirst {
			f.Run("sed -i s/two/mine/ f")
		}
		f.done(f.Accept(f.ctx, nil))
		f.Run("sed -i s/two/mine/ f")
		f.command("sed -i s/mine/again/ f")
		f.done(f.Undo(f.ctx, false))
		f.rejectAll()
		f.wantFile("f", lines("1 mine 3 4 5 6 7"))
	}
}

func TestUndoByIDPassesOverALaterDecision(t *testing.T) {
	f := newFixture(t, false, "echo a > a; echo b > b")
	f.command("echo agent | tee a > b")
	rejected, err := f.Reject(f.ctx, hunk("a", 0), false)
	f.done(rejected, err)
	f.done(f.Accept(f.ctx, hunk("b", 0)))
	f.done(f.UndoDecision(f.ctx, rejected.ID, false))
	f.wantFile("a", "agent\n")
	f.wantPending("a:M1")
	f.contains(errorOf(f.UndoDecision(f.ctx, rejected.ID, false)), "already been undone")
	f.equal(f.pending().Undo, "accept of b")
}
