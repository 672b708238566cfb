package review

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/watch"
	"bottega/backend/internal/workspace/workspacetest"
)

var interleavedFiles = []string{"a", "d/b"}

// world drives a review at random. Every line is unique, and starts with "u" if the user wrote it.
type world struct {
	*fixture
	written                int
	userEdited, overlapped bool
	checkpoints            []int64
	// owed are the user's lines that must be on the disk or in a baseline.
	owed map[string]bool
	// originals are the first lines that the user has not deleted.
	originals map[string]bool
}

// rapidTB lets a fixture fail the case that rapid is trying.
type rapidTB struct {
	testing.TB
	current *rapid.T
}

func (r rapidTB) Fatal(args ...any)                 { r.current.Fatal(args...) }
func (r rapidTB) Fatalf(format string, args ...any) { r.current.Fatalf(format, args...) }

func TestNoLineOfTheUsersIsEverLost(t *testing.T) {
	rapid.Check(t, func(current *rapid.T) {
		w := newWorld(t, current)
		current.Repeat(map[string]func(*rapid.T){
			"agent edit": w.agentEdit, "command": w.runCommand, "commands and the user": w.overlap, "user edit": w.userEdit, "turn": w.newTurn,
			"accept": w.accept, "reject": w.reject, "restore": w.restore, "undo": w.undo, "crash": w.crash,
			"": w.checkOwed,
		})
		if w.overlapped { // a forced restore may discard what is of unknown author
			return
		}
		w.done(w.Restore(w.ctx, chat, w.checkpoints[0], true))
		left := w.onDisk()
		for line := range w.originals {
			w.contains(left, line)
		}
	})
}

func newWorld(t *testing.T, current *rapid.T) *world {
	dir := t.TempDir()
	ws, err := workspace.Open(t.TempDir())
	f := &fixture{Folder: &workspacetest.Folder{Workspace: ws}, t: rapidTB{t, current}, ctx: t.Context(), options: Options{Workspace: ws, Dir: dir}}
	f.check(err)
	if rapid.Bool().Draw(current, "watched") {
		f.options.Watcher = watch.New(ws, filepath.Join(dir, "markers"))
		current.Cleanup(f.options.Watcher.Close)
	}
	f.traced = runtime.GOOS == "linux" && rapid.Bool().Draw(current, "traced")
	f.seedDatabase()
	f.reopen()
	current.Cleanup(func() { _ = f.Close() })
	w := &world{fixture: f, owed: map[string]bool{}, originals: map[string]bool{}}
	w.put("a", w.fresh("u", 8))
	for _, line := range w.onDisk() {
		w.owed[line], w.originals[line] = true, true
	}
	w.newTurn(current)
	return w
}

func (w *world) fresh(author string, count int) (fresh []string) {
	for range count {
		w.written++
		fresh = append(fresh, fmt.Sprint(author, w.written, "."))
	}
	return fresh
}

func (w *world) read(path string) []string {
	data, _ := os.ReadFile(w.Abs(path))
	return strings.Fields(string(data))
}

func (w *world) onDisk() (all []string) {
	for _, path := range interleavedFiles {
		all = append(all, w.read(path)...)
	}
	return all
}

// put writes a file as a program does. With no lines it deletes it.
func (w *world) put(path string, content []string) {
	if len(content) == 0 {
		_ = os.Remove(w.Abs(path))
		return
	}
	w.check(os.MkdirAll(filepath.Dir(w.Abs(path)), 0o755))
	w.save(path, lines(strings.Join(content, " ")))
}

// drawEdit replaces a few lines of a file, or now and then all of them.
func (w *world) drawEdit(t *rapid.T, author string) (path string, content []string) {
	path = rapid.SampledFrom(interleavedFiles).Draw(t, "path")
	content = w.read(path)
	start := rapid.IntRange(0, len(content)).Draw(t, "start")
	end := min(len(content), start+rapid.IntRange(0, 2).Draw(t, "removed"))
	if rapid.IntRange(0, 20).Draw(t, "whole") == 13 {
		start, end = 0, len(content)
	}
	content = slices.Replace(content, start, end, w.fresh(author, rapid.IntRange(0, 3).Draw(t, "added"))...)
	t.Log(author, "makes", path, content)
	return path, content
}

// release stops owing the lines that have just gone from the disk and the baselines, with the user's consent.
func (w *world) release(consented func(line string) bool) {
	reachable := w.reachable()
	maps.DeleteFunc(w.owed, func(line string, _ bool) bool { return !slices.Contains(reachable, line) && consented(line) })
}

func (w *world) reachable() []string {
	all := w.onDisk()
	for _, file := range w.pending().Files {
		all = append(all, strings.Fields(w.diffOf(file.Path).Before)...)
	}
	return all
}

func (w *world) checkOwed(t *rapid.T) {
	if rapid.Bool().Draw(t, "look") { // looking after every step would hide what happens between looks
		reachable := w.reachable()
		for line := range w.owed {
			w.contains(reachable, line)
		}
	}
}
