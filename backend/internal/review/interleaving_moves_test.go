package review

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"bottega/backend/internal/review/reviewapi"
)

// byAgent has the agent change a file. What the user's edit inside a hunk replaced is then no longer owed.
func (w *world) byAgent(t *rapid.T, change func(path string, content []string)) {
	path, content := w.drawEdit(t, "a")
	before := w.onDisk()
	change(path, content)
	if w.userEdited {
		w.release(func(line string) bool { return !slices.Contains(before, line) })
	} else if w.overlapped {
		w.release(w.covered)
	}
}

// covered reports whether rejecting again and again brings a line back. That is the way to what stood before a hunk of
// unknown author once the agent has overwritten it.
func (w *world) covered(line string) bool {
	if len(w.pending().Files) == 0 {
		return false
	}
	w.done(w.Reject(w.ctx, nil, true))
	back := slices.Contains(w.onDisk(), line) || w.covered(line)
	w.done(w.Undo(w.ctx, false))
	return back
}

func (w *world) write(path string, content []string) {
	edit := w.edit(path, lines(strings.Join(content, " ")))
	if edit.Delete = len(content) == 0; !edit.Delete || !edit.Create {
		w.check(w.Writer(chat).Write(w.ctx, []Edit{edit}))
	}
}

func (w *world) agentEdit(t *rapid.T) { w.byAgent(t, w.write) }

func (w *world) runCommand(t *rapid.T) {
	w.byAgent(t, func(path string, content []string) {
		command := w.begin("edit")
		w.putBy(t, command, path, content)
		w.end(command)
	})
}

// putBy has a command write a file, in place or by a rename.
func (w *world) putBy(t *rapid.T, command *Command, path string, content []string) {
	script := fmt.Sprintf(`mkdir -p d; printf '%%s\n' %s > `, strings.Join(content, " "))
	switch {
	case len(content) == 0:
		w.within(command, "rm -f "+path)
	case rapid.Bool().Draw(t, "in place"):
		w.within(command, script+path)
	default:
		w.within(command, script+"temporary; mv temporary "+path)
	}
}

// overlap has the user write while the commands of two chats run and write too.
func (w *world) overlap(t *rapid.T) {
	w.overlapped, w.quick = true, 0
	defer func() { w.quick = time.Hour }()
	var commands []*Command
	var last []string // the user's lines that a command has just overwritten
	for _, chat := range []string{chat, "other chat"} {
		command, err := w.BeginCommand(w.ctx, chat, "serve", w.traced)
		w.check(err)
		commands = append(commands, command)
	}
	for range rapid.IntRange(1, 5).Draw(t, "steps") {
		switch step := rapid.IntRange(0, 4).Draw(t, "who"); step {
		case 0, 1:
			path, content := w.drawEdit(t, "a")
			before := w.read(path)
			w.putBy(t, commands[step], path, content)
			last = append(last, slices.DeleteFunc(before, func(line string) bool { return slices.Contains(content, line) })...)
		case 2, 3:
			w.userEdit(t)
			last = nil // as elsewhere, what an edit of theirs inside a hunk has replaced is no longer owed
		default:
			w.pending()
		}
	}
	for _, command := range commands {
		w.end(command)
	}
	// Without a trace, nothing can save a version that is overwritten before review has seen it.
	w.release(func(line string) bool { return !w.traced || !slices.Contains(last, line) || w.covered(line) })
}

func (w *world) userEdit(t *rapid.T) {
	path, content := w.drawEdit(t, "u")
	before := w.read(path)
	for _, line := range before {
		if !slices.Contains(content, line) {
			delete(w.owed, line)
			delete(w.originals, line)
		}
	}
	for _, line := range content {
		if !slices.Contains(before, line) {
			w.owed[line] = true
		}
	}
	w.put(path, content)
	w.userEdited = true
}

func (w *world) newTurn(t *rapid.T) {
	t.Log("checkpoint", len(w.checkpoints))
	w.checkpoints = append(w.checkpoints, w.checkpoint())
}

func (w *world) drawTargets(t *rapid.T) []reviewapi.Target {
	files := w.pending().Files
	if len(files) == 0 || rapid.Bool().Draw(t, "everything") {
		return nil
	}
	file := files[rapid.IntRange(0, len(files)-1).Draw(t, "file")]
	return []reviewapi.Target{{Path: file.Path, Hunk: rapid.IntRange(0, file.Hunks).Draw(t, "hunk"), Version: file.Version}}
}

func (w *world) accept(t *rapid.T) {
	before := w.onDisk()
	w.done(w.Accept(w.ctx, w.drawTargets(t)))
	t.Log("accept leaves", w.reachable())
	w.equal(w.onDisk(), before)
	w.release(func(line string) bool { return !slices.Contains(before, line) })
}

// revert checks that a reject or a restore keeps the user's lines unless forced, and that undo reverses it exactly.
func (w *world) revert(t *rapid.T, decide func(force bool) (reviewapi.Decided, error)) {
	before, pending, force := w.onDisk(), w.pending().Files, rapid.Bool().Draw(t, "force")
	decided, err := decide(force)
	t.Log("revert", force, decided, "leaves", w.onDisk())
	if refused := w.refusals(decided, err); force || strings.Contains(refused, "failed") {
		w.equal(refused, "")
	}
	for _, line := range before {
		if w.owed[line] && !force {
			w.contains(w.onDisk(), line)
		}
	}
	if len(decided.Paths) > 0 && rapid.Bool().Draw(t, "undo") {
		t.Log("undo")
		w.done(w.Undo(w.ctx, false))
		w.equal(w.onDisk(), before)
		w.equal(w.pending().Files, pending)
	} else if force {
		w.release(func(string) bool { return true })
	}
}

func (w *world) reject(t *rapid.T) {
	targets := w.drawTargets(t)
	t.Log("reject", targets)
	w.revert(t, func(force bool) (reviewapi.Decided, error) { return w.Reject(w.ctx, targets, force) })
}

func (w *world) restore(t *rapid.T) {
	turn := rapid.IntRange(0, len(w.checkpoints)-1).Draw(t, "turn")
	t.Log("restore", turn)
	w.revert(t, func(force bool) (reviewapi.Decided, error) { return w.Restore(w.ctx, chat, w.checkpoints[turn], force) })
}

func (w *world) undo(t *rapid.T) {
	if latest := w.pending().Undo; latest != "" {
		t.Log("undo", latest, w.refusals(w.Undo(w.ctx, false)), "leaves", w.onDisk())
	}
}

// crash stops a write or a reject at a random stage, with no clearing up, and starts again.
func (w *world) crash(t *rapid.T) {
	stagesLeft := rapid.IntRange(1, 4).Draw(t, "stage")
	t.Log("crash at", stagesLeft)
	w.reached = func(string) {
		if stagesLeft--; stagesLeft == 0 {
			panic("crash")
		}
	}
	survive := func(work func()) {
		defer func() {
			if stagesLeft == 0 {
				_ = recover()
			}
			w.reopen()
		}()
		work()
	}
	if rapid.Bool().Draw(t, "in a reject") {
		survive(func() { w.refusals(w.Reject(w.ctx, nil, false)) })
		return
	}
	w.byAgent(t, func(path string, content []string) {
		before := w.read(path)
		survive(func() { w.write(path, content) })
		if now := w.read(path); !slices.Equal(now, before) {
			w.equal(now, content)
		}
	})
}
