package sourcecontrol

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"bottega/backend/internal/linediff"
	"bottega/backend/internal/review"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/workspace/git"
)

// The limits on one discard, because everything that it removes is saved for undo.
const (
	maxDiscardedFile = 50 << 20
	maxDiscarded     = 200 << 20
)

// Discard gives the targets, or every unstaged change when there are none, the index's version, and deletes
// those that are untracked. It first keeps what they hold, for UndoDiscard. Nested repositories are left alone.
func (r *Repository) Discard(ctx context.Context, targets []reviewapi.Target) (files int, err error) {
	err = r.change(ctx, func(ctx context.Context, s session) error {
		chosen, err := s.selected(ctx, gitapi.GitUnstaged, targets)
		if err != nil {
			return err
		}
		chosen.deltas = slices.DeleteFunc(chosen.deltas, func(delta git.Delta) bool {
			return delta.Before.Mode == filemode.Submodule || delta.After.Mode == filemode.Submodule
		})
		if files = len(chosen.deltas); files == 0 {
			return errors.New("there is nothing to discard; a repository inside this one is never touched")
		}
		kept, err := s.keep(chosen.deltas)
		if err != nil {
			return err
		}
		if chosen.part != nil {
			err = s.discardHunk(ctx, chosen, kept.Files[0].Was)
		} else {
			err = s.discardFiles(ctx, chosen.deltas)
		}
		return errors.Join(err, kept.noteOutcome())
	})
	return files, err
}

func (s session) keep(deltas []git.Delta) (*discard, error) {
	kept, total, going := s.newDiscard(), 0, map[string]bool{}
	for _, delta := range deltas {
		going[s.abs(delta.Path)] = true
	}
	for _, delta := range deltas {
		abs := s.abs(delta.Path)
		file, err := s.readFile(abs, maxDiscardedFile)
		total += len(file.Data)
		if _, isLarge := errors.AsType[tooLarge](err); isLarge || total > maxDiscarded {
			return nil, fmt.Errorf("nothing was discarded: a discard can be undone only up to %d MB per file and %d MB in total, which %s exceeds; use git in a terminal",
				maxDiscardedFile>>20, maxDiscarded>>20, s.shown(delta.Path))
		} else if err != nil {
			return nil, err
		}
		if other := s.inTheWay(abs, going); !file.Exists && other != "" {
			rel, _ := s.Workspace.Rel(other)
			return nil, fmt.Errorf("nothing was discarded: %s is in the way of restoring %s; move it first", rel, s.shown(delta.Path))
		}
		kept.Files = append(kept.Files, discarded{Path: []byte(abs), Was: file})
	}
	return kept, kept.save()
}

// inTheWay finds a file that git would delete to bring back the missing file abs, and that is not being kept.
func (s session) inTheWay(abs string, going map[string]bool) (found string) {
	if above := s.fileAbove(abs); going[above] {
		return ""
	} else if above != "" {
		return above
	}
	_ = filepath.WalkDir(abs, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !going[path] {
			found = path
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func (s session) discardFiles(ctx context.Context, deltas []git.Delta) error {
	var tracked, intended []git.Delta
	for _, delta := range deltas {
		if delta.Before != (git.Entry{}) {
			tracked = append(tracked, delta)
			continue
		}
		if err := os.Remove(s.abs(delta.Path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		s.removeEmptyFolders(s.abs(delta.Path))
		if delta.Mark == git.Added {
			intended = append(intended, delta)
		}
	}
	if err := s.withPaths(ctx, intended, "update-index", "--force-remove"); err != nil {
		return err
	}
	return s.withPaths(ctx, tracked, "checkout-index", "--force", "--index")
}

func (r *Repository) removeEmptyFolders(above string) {
	for dir := filepath.Dir(above); len(dir) > len(r.Workspace.Root()) && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
}

func (s session) discardHunk(ctx context.Context, chosen selection, was diskFile) error {
	state, abs := chosen.with(false), s.abs(chosen.deltas[0].Path)
	if state.Mode != chosen.part.after.Mode {
		return os.Chmod(abs, withExecutable(was.Mode, state.Mode&0o100 != 0))
	}
	data := chosen.part.contents.Data(state)
	if chosen.part.conversion == crlfDropped {
		data = withEndingsOf(was.Data, data)
	}
	return s.Write(ctx, []review.Edit{{Path: abs, Before: was.Data, After: data}})
}

// withExecutable changes the one permission that git knows of, for those who may read the file.
func withExecutable(mode fs.FileMode, executable bool) fs.FileMode {
	if executable {
		return mode | mode&0o444>>2
	}
	return mode &^ 0o111
}

// withEndingsOf gives a text with LF endings those of the file that it replaces, which may be mixed. New lines get CRLF.
func withEndingsOf(file, text []byte) []byte {
	old, lines := slices.Collect(strings.Lines(string(file))), slices.Collect(strings.Lines(string(text)))
	plain := slices.Collect(strings.Lines(strings.ReplaceAll(string(file), "\r\n", "\n")))
	changes := linediff.Diff(plain, lines)
	for n, line := range lines {
		lines[n] = strings.Replace(line, "\n", "\r\n", 1)
	}
	return []byte(strings.Join(linediff.Apply(old, lines, changes), ""))
}
