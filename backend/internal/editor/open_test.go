package editor

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/review"
	"bottega/backend/internal/store"
	"bottega/backend/internal/workspace/workspacetest"
	"bottega/internal/testkit"
)

type fixture struct {
	*Open
	*Documents
	options Options
	served  map[string]string
	events  chan event.Event
}

func (f *fixture) FollowBuffer(path string, _ int, text string) { f.served[path] = text }
func (f *fixture) CloseBuffer(path string)                      { delete(f.served, path) }

func newFixture(t *testing.T, text string) *fixture {
	f := &fixture{served: map[string]string{}, events: make(chan event.Event, 10)}
	chats, err := store.OpenChats(t.TempDir())
	testkit.Must(t, err)
	t.Cleanup(func() { f.StoreUnsaved(); chats.Close() })
	f.options = Options{
		Files: workspacetest.New(t).Workspace, Store: chats, Follow: func(string) {}, Servers: f, Publish: func(e event.Event) { f.events <- e },
		Write: func(_ context.Context, edits []review.Edit) error {
			return os.WriteFile(edits[0].Path, edits[0].After, 0o600)
		},
	}
	testkit.WriteFile(t, f.options.Files.Abs("a.txt"), text)
	f.Documents, f.Open = New(f.options)
	return f
}

func insert(line, column int, text string) []lspapi.TextChange {
	at := lspapi.Position{Line: line, Column: column}
	return []lspapi.TextChange{{Range: lspapi.TextRange{Start: at, End: at}, Text: text}}
}

func TestOneTextIsServedStoredEditedInlineAndSaved(t *testing.T) {
	f := newFixture(t, "one\r\n🫩two\r\nthree\r\n")
	file, err := f.Document("a.txt")
	testkit.Must(t, err)
	testkit.Must(t, f.EditDocument(DocumentEdit{Path: "a.txt", Revision: 1, Version: file.Version, Changes: insert(2, 3, "!"), Served: true}))
	const want = "one\n🫩!two\nthree\n"
	if paths, _ := f.UnsavedPaths(); f.served["a.txt"] != want || len(paths) != 1 {
		t.Errorf("served %q, with %v unsaved", f.served, paths)
	}
	testkit.Eventually(t, "the text to be stored", func() bool {
		stored, _ := f.options.Store.Unsaved("a.txt")
		return stored != nil && stored.Text == want && stored.Base == file.Content
	})

	inline := NewInline(InlineOptions{Open: f.Open, Rules: func(string) ([]string, error) { return nil, nil },
		Ask: func(_ context.Context, _ string, request func(llm.Profile) (llm.Request, error), _ func(llm.Delta)) (llm.Message, error) {
			asked, err := request(llm.Profile{Profile: setting.Profile{Window: 10_000}})
			testkit.Contains(t, asked.Messages[0].Text, "<before>\none\n<", "<lines>\n🫩!two\n<", "<after>\nthree\n<")
			return llm.Message{Text: "new"}, err
		}})
	second := lspapi.TextRange{Start: lspapi.Position{Line: 2, Column: 1}, End: lspapi.Position{Line: 2, Column: 7}}
	_, err = inline.InlineEditAt(t.Context(), editorapi.InlineEdit{Path: "a.txt", Instruction: "Change it."}, 1, second)
	testkit.Must(t, err)

	saving := editorapi.Saving{Path: "a.txt", Version: file.Version, Encoding: file.Encoding, Ending: file.Ending}
	_, err = f.SaveDocument(t.Context(), saving, 1, 17)
	testkit.Must(t, errors.Join(err, f.EditDocument(DocumentEdit{Path: "a.txt", Revision: 2, Clean: true})))
	stored, _ := f.options.Store.Unsaved("a.txt")
	if data, _ := os.ReadFile(f.options.Files.Abs("a.txt")); string(data) != "one\r\n🫩!two\r\nthree\r\n" || stored != nil || len(f.served) > 0 {
		t.Errorf("saved %q, with %v stored and %v served", data, stored, f.served)
	}
}

func TestATextThatIsOutOfStepIsNeverSaved(t *testing.T) {
	f := newFixture(t, "one\n")
	file, _ := f.Document("a.txt")
	for _, edit := range []DocumentEdit{{Revision: 1}, {Revision: 1, Version: "another"}} {
		if edit.Path = "a.txt"; f.EditDocument(edit) == nil {
			t.Errorf("%+v was taken", edit)
		}
	}
	for _, c := range []struct{ revision, length int }{{2, 4}, {1, 5}} {
		testkit.Must(t, f.EditDocument(DocumentEdit{Path: "a.txt", Revision: 1, Text: new("two\n"), Base: new("one\n")}))
		saved, err := f.SaveDocument(t.Context(), editorapi.Saving{Path: "a.txt", Version: file.Version}, c.revision, c.length)
		if now, _ := f.Document("a.txt"); !saved.Stale || err != nil || now.Content != "one\n" || f.EditDocument(DocumentEdit{Path: "a.txt", Revision: 2}) == nil {
			t.Errorf("%+v: %+v, %v, %q", c, saved, err, now.Content)
		}
	}
}

func TestUnsavedTextFollowsAMoveAndAFailureToStoreItIsReported(t *testing.T) {
	f := newFixture(t, "one\n")
	testkit.Must(t, f.EditDocument(DocumentEdit{Path: "a.txt", Revision: 1, Text: new("two\n"), Base: new("one\n")}))
	testkit.Must(t, f.MoveUnsaved("a.txt", "b.txt"))
	moved, _ := f.Unsaved("b.txt")
	if paths, _ := f.UnsavedPaths(); moved == nil || moved.Text != "two\n" || len(paths) != 1 {
		t.Errorf("%+v, of %v", moved, paths)
	}
	f.options.Store.Close()
	testkit.Must(t, f.EditDocument(DocumentEdit{Path: "b.txt", Revision: 2, Text: new("three\n")}))
	if told := <-f.events; told.Type != event.UnsavedNotKept || !slices.Equal(f.StoreUnsaved(), []string{"b.txt"}) || len(f.events) > 0 {
		t.Errorf("%+v, and %d more", told, len(f.events))
	}
}
