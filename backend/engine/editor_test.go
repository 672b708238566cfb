package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func TestASaveReplacesOnlyTheVersionThatWasSeen(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	save := func(path, text, version string) event.Saved {
		saved, err := r.Save(t.Context(), event.Saving{Path: path, Text: text, Version: version})
		r.must(err)
		return saved
	}
	r.write("a.txt", "one\r\n")
	r.must(os.Symlink("a.txt", filepath.Join(r.dir, "link.txt")))
	first, err := r.Document("link.txt")
	r.must(err)
	second := save("link.txt", "two\n", first.Version).Document
	if !save("a.txt", "three\n", first.Version).Stale || !save("a.txt", "three\n", "").Stale || r.content("a.txt") != "two\r\n" {
		t.Errorf("a stale save gave %q", r.content("a.txt"))
	}
	if pending, err := r.Pending(t.Context()); err != nil || len(pending.Files) > 0 {
		t.Errorf("the user's save is in review: %+v, %v", pending, err)
	}

	r.must(os.Chmod(filepath.Join(r.dir, "a.txt"), 0o444))
	locked, _ := r.DocumentSince("a.txt", second.Version)
	if _, err := r.Save(t.Context(), event.Saving{Path: "a.txt", Version: second.Version}); err == nil || !locked.ReadOnly || !locked.Unchanged {
		t.Errorf("a read-only file: %+v, %v", locked, err)
	}

	r.must(os.Remove(filepath.Join(r.dir, "a.txt")))
	if gone, err := r.DocumentSince("a.txt", second.Version); err != nil || !gone.Missing || !save("a.txt", "back\n", second.Version).Stale {
		t.Errorf("a deleted file: %+v, %v", gone, err)
	}
	r.write("folder", "a file now")
	if gone, err := r.DocumentSince("folder/a.txt", second.Version); err != nil || !gone.Missing {
		t.Errorf("a file whose folder is gone: %+v, %v", gone, err)
	}
	outside := filepath.Join(t.TempDir(), "new", "b.txt")
	save("a.txt", "back\n", "")
	save(outside, "out\n", "")
	if written, _ := os.ReadFile(outside); r.content("a.txt") != "back\n" || string(written) != "out\n" {
		t.Errorf("created %q and %q", r.content("a.txt"), written)
	}
}

func TestUnsavedTextIsKeptAndTheAgentIsNotifiedOfIt(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Read("a.txt").And(modeltest.Read("b.txt")),
		modeltest.Patch("*** Update File: a.txt", "@@", "-on disk", "+patched"))
	r.write("a.txt", "on disk\n")
	r.write("b.txt", "clean\n")
	r.write("old.txt", "on disk\n")
	old, err := r.Document("old.txt")
	r.must(err)
	for n, patch := range []event.UnsavedPatch{
		{Writer: "me", Version: old.Version, Length: 8, Head: 3, Tail: 1, Text: "😀 1"},
		{Writer: "me", Length: 8, Head: 6, Tail: 1, Text: "two"},
		// None of these fits.
		{Writer: "another", Length: 10}, {Writer: "me", Length: 9}, {Writer: "me", Length: 10, Head: 4}, {Writer: "me", Version: "stale", Length: 8},
	} {
		patch.Path = "old.txt"
		if patched, err := r.PatchUnsaved(patch); err != nil || patched != (n < 2) {
			t.Errorf("%+v: %v, %v", patch, patched, err)
		}
	}
	r.must(r.MoveUnsaved("old.txt", "a.txt"))
	if kept, err := r.openAgain(Options{}).Unsaved("a.txt"); err != nil || kept.Text != "on 😀 two\n" || kept.Base != "on disk\n" {
		t.Errorf("%+v, %v", kept, err)
	}

	r.turn("Patch it.")
	results := r.model.Last().Results()
	r.expect(results[0], "on disk", "unsaved edits to a.txt")
	r.expect(results[2], "unsaved edits to a.txt")
	r.must(r.DropUnsaved("a.txt"))
	if left, _ := r.UnsavedPaths(); strings.Contains(results[1], "unsaved") || len(left) > 0 {
		t.Errorf("%q, %q", results[1], left)
	}
}

func TestUnsavedTextOfADeletedFileKeepsItsEncodingAndEnding(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.write("a.txt", "caf\xe9\r\n")
	file, err := r.Document("a.txt")
	r.must(err)
	_, err = r.PatchUnsaved(event.UnsavedPatch{Path: "a.txt", Version: file.Version, Length: 5, Head: 5, Text: "thé\n"})
	r.must(err)
	r.must(os.Remove(filepath.Join(r.dir, "a.txt")))
	kept, err := r.openAgain(Options{}).Unsaved("a.txt")
	r.must(err)
	_, err = r.Save(t.Context(), event.Saving{Path: "a.txt", Text: kept.Text, Encoding: kept.Encoding, Ending: kept.Ending})
	if got := r.content("a.txt"); err != nil || got != "caf\xe9\r\nth\xe9\r\n" {
		t.Errorf("saved %q, %v", got, err)
	}
}

func TestInlineEdit(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.write("AGENTS.md", "Always shout.")
	r.write(".cursorignore", "private.txt\n")
	r.must(os.Symlink(".env", filepath.Join(r.dir, "harmless.txt")))
	r.model.Add(modeltest.Say("```\nHELLO\n```"))
	edit := event.InlineEdit{ID: 1, Chat: r.chat, Path: "a.txt", Lines: "hello", Instruction: "Mend it."}
	if got, err := r.InlineEdit(t.Context(), edit); err != nil || got != "HELLO" {
		t.Fatalf("%q, %v", got, err)
	}
	r.waitFor(func(e event.Event) bool { return e.Type == event.InlineEditDelta && e.ItemID == 1 })
	call, err := r.ModelCall(r.chat, 1)
	r.must(err)
	r.expect(string(call.Request), "Always shout.", "Mend it.")
	if chats, _ := r.Chats(); len(chats) > 0 || call.Purpose != event.InlineCall || strings.Contains(string(call.Request), `"tools"`) {
		t.Errorf("%+v, %s", chats, call.Request)
	}

	for _, edit.Path = range []string{"private.txt", ".env", "harmless.txt"} {
		_, asked := r.InlineEdit(t.Context(), edit)
		_, attached := r.AttachSelection(event.Cursor{Path: edit.Path, Selection: "secret"})
		if asked == nil || attached == nil || !strings.Contains(asked.Error(), "hidden") {
			t.Errorf("%s: %v, %v", edit.Path, asked, attached)
		}
	}

	hold := make(chan struct{})
	defer close(hold)
	r.model.Add(modeltest.Reply{Text: "```\nHE", Hold: hold})
	edit.ID, edit.Path = 2, "a.txt"
	ended := make(chan error)
	go func() {
		_, err := r.InlineEdit(t.Context(), edit)
		ended <- err
	}()
	r.waitFor(func(e event.Event) bool { return e.Type == event.InlineEditDelta && e.ItemID == 2 })
	r.StopInlineEdit(2)
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}

	r.turn("Hello.")
	spending, err := r.Spending(r.chat)
	if chats, _ := r.Chats(); err != nil || len(chats) != 1 || chats[0].Title != "Hello." || spending.Chat.Calls != 3 {
		t.Errorf("%+v, %+v, %v", chats, spending, err)
	}
}
