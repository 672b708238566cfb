package checkout

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"bottega/backend/internal/workspace/filelist"
	"bottega/backend/internal/workspace/watch"
	"bottega/backend/internal/workspace/workspacetest"
)

func TestOnlyTheNewestSearchContinues(t *testing.T) {
	var s searching
	first, _ := s.begin(t.Context(), 1)
	third, end := s.begin(t.Context(), 3)
	overtaken, _ := s.begin(t.Context(), 2)
	if first.Err() == nil || overtaken.Err() == nil || third.Err() != nil {
		t.Error(first.Err(), overtaken.Err(), third.Err())
	}
	end()
	if restarted, _ := s.begin(t.Context(), 1); restarted.Err() != nil {
		t.Error("a search that had ended stopped a new one")
	}
}

// BenchmarkQuickOpen times a key in quick open on 100,000 files, each time after a file was made.
func BenchmarkQuickOpen(b *testing.B) {
	folder, words := workspacetest.New(b), strings.Fields("service client render search config stream parser account session testing")
	for n := range 100_000 {
		dir := folder.Abs(fmt.Sprintf("packages/%s/internal/%s/%s%d", words[n/10_000], words[n/1000%10], words[n/100%10], n/25%4))
		if n%25 == 0 && os.MkdirAll(dir, 0o700) != nil || os.WriteFile(fmt.Sprintf("%s/%s_%s%d.go", dir, words[n/10%10], words[n%10], n), nil, 0o600) != nil {
			b.Fatal("cannot make", dir)
		}
	}
	w := &Search{parts: &parts{files: folder.Workspace, watcher: watch.New(folder.Workspace, b.TempDir())}}
	defer w.closeWatcher()
	w.list = filelist.New(w.files, w.watcher)
	made := 0
	for _, query := range []string{"first", "e", "sere", "session_parser", "packages/service/internal", "zzz"} {
		b.Run(query, func(b *testing.B) {
			for b.Loop() {
				if made++; query == "first" {
					w.list = filelist.New(w.files, w.watcher)
				}
				_ = os.WriteFile(folder.Abs(fmt.Sprint("new", made)), nil, 0o600)
				if _, err := w.MatchFiles(b.Context(), query, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
