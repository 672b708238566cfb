package sourcecontrol

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/review/version"
	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/workspace/git"
)

// selection is the files that a request applies to. part is set when it means only some of one.
type selection struct {
	deltas []git.Delta
	part   *comparison
	hunk   int
}

// selected looks the targets up again. No targets mean the whole area, and only a lone one may name a hunk.
func (s session) selected(ctx context.Context, area gitapi.GitArea, targets []reviewapi.Target) (chosen selection, err error) {
	state, err := s.repo.State(ctx)
	if err != nil {
		return chosen, err
	}
	paths := make([]string, len(targets))
	for n, target := range targets {
		paths[n] = target.Path
	}
	if chosen.deltas, err = s.pick(inArea(state, area), paths); err != nil || len(targets) != 1 || targets[0].Hunk == 0 {
		return chosen, err
	}
	target := targets[0]
	c, err := s.compare(ctx, chosen.deltas[0])
	switch {
	case err != nil:
		return chosen, err
	case c.version() != target.Version || target.Hunk < 0 || target.Hunk > c.Hunks():
		return chosen, fmt.Errorf("%s has changed since this diff was shown; review it again", target.Path)
	case c.Hunks() > 1:
		chosen.part, chosen.hunk = &c, target.Hunk-1
	}
	return chosen, nil
}

// with returns the earlier version with only the chosen hunk made, or with all but that one.
func (s selection) with(only bool) version.State {
	hunks := slices.Repeat([]bool{!only}, s.part.Hunks())
	hunks[s.hunk] = only
	return s.part.Apply(hunks)
}

// Stage adds the targets to the index, or every change when there are none. Conflicts stay as they are.
func (r *Repository) Stage(ctx context.Context, targets []reviewapi.Target) error {
	return r.change(ctx, func(ctx context.Context, s session) error {
		chosen, err := s.selected(ctx, gitapi.GitUnstaged, targets)
		if err != nil {
			return err
		} else if chosen.part != nil {
			return s.index(ctx, chosen, chosen.with(true))
		} else if deltas := slices.DeleteFunc(slices.Clone(chosen.deltas), s.isEmptyRepository); len(deltas) > 0 || len(chosen.deltas) == 0 {
			return s.add(ctx, deltas)
		}
		return fmt.Errorf("%s is a nested repository with no commit yet; commit there first, or remove its .git", s.shown(chosen.deltas[0].Path))
	})
}

// isEmptyRepository detects a nested repository with no commit. Git cannot stage it, and would fail the whole command.
func (s session) isEmptyRepository(delta git.Delta) bool {
	return delta.Mark == git.Untracked && delta.After.Mode == filemode.Submodule && s.nestedHead(delta.Path, delta.After) == ""
}

// Resolve marks a conflict as resolved. Unless forced, it reports a file that still has conflict markers, and leaves it.
func (r *Repository) Resolve(ctx context.Context, path string, force bool) (hasMarkers bool, err error) {
	err = r.change(ctx, func(ctx context.Context, s session) error {
		chosen, err := s.selected(ctx, gitapi.GitConflicts, []reviewapi.Target{{Path: path}})
		if err != nil {
			return err
		}
		file, _ := s.readFile(s.abs(chosen.deltas[0].Path), maxCompared) // git reports one that cannot be read
		text := append([]byte("\n"), file.Data...)
		if hasMarkers = !force && bytes.Contains(text, []byte("\n<<<<<<< ")) && bytes.Contains(text, []byte("\n>>>>>>> ")); hasMarkers {
			return nil
		}
		return s.add(ctx, chosen.deltas)
	})
	return hasMarkers, err
}

// add uses update-index, which takes any number of paths, as they are spelt, in linear time.
func (s session) add(ctx context.Context, deltas []git.Delta) error {
	var gone, present []git.Delta
	for _, delta := range deltas {
		if delta.After == (git.Entry{}) {
			gone = append(gone, delta)
		} else {
			present = append(present, delta)
		}
	}
	if err := s.withPaths(ctx, gone, "update-index", "--force-remove"); err != nil {
		return err
	}
	return s.withPaths(ctx, present, "update-index", "--add", "--remove", "--replace")
}

func (s session) withPaths(ctx context.Context, deltas []git.Delta, args ...string) error {
	if len(deltas) == 0 {
		return nil
	}
	var paths bytes.Buffer
	for _, delta := range deltas {
		paths.WriteString(delta.Path + "\x00")
	}
	_, err := s.runPlumbing(ctx, paths.Bytes(), append(args, "-z", "--stdin")...)
	return err
}

// Unstage gives the targets, or all that is staged when there are none, HEAD's version in the index.
func (r *Repository) Unstage(ctx context.Context, targets []reviewapi.Target) error {
	return r.change(ctx, func(ctx context.Context, s session) error {
		chosen, err := s.selected(ctx, gitapi.GitStaged, targets)
		if err != nil {
			return err
		} else if chosen.part != nil {
			return s.index(ctx, chosen, chosen.with(false))
		}
		var removals, returns []byte
		for _, delta := range chosen.deltas {
			path := delta.Path
			if delta.Mark == git.Added || delta.Mark == git.Renamed {
				removals, path = appendEntry(removals, git.Entry{ID: delta.After.ID}, path), delta.From
			}
			if delta.Mark != git.Added {
				returns = appendEntry(returns, delta.Before, path)
			}
		}
		sparse, err := s.sparse(ctx, chosen.deltas)
		if err == nil {
			err = s.setEntries(ctx, append(removals, returns...))
		}
		if err != nil {
			return err
		}
		return s.withPaths(ctx, sparse, "update-index", "--skip-worktree")
	})
}

// sparse picks the changed files that a sparse checkout leaves off the disk. A new entry lacks that mark, and would show as deleted.
func (s session) sparse(ctx context.Context, deltas []git.Delta) ([]git.Delta, error) {
	absent := slices.DeleteFunc(slices.Clone(deltas), func(delta git.Delta) bool {
		_, err := os.Lstat(s.abs(delta.Path))
		return err == nil || delta.Mark != git.Modified
	})
	if len(absent) == 0 {
		return nil, nil
	}
	skipped, err := s.repo.Skipped(ctx)
	return slices.DeleteFunc(absent, func(delta git.Delta) bool { return !skipped[delta.Path] }), err
}

// index stages a version of the chosen file that is nowhere on the disk.
func (s session) index(ctx context.Context, chosen selection, state version.State) error {
	path, filters := chosen.deltas[0].Path, "--no-filters"
	if chosen.part.conversion == filtered {
		filters = "--path=" + path
	}
	id, err := s.runPlumbing(ctx, chosen.part.contents.Data(state), "hash-object", "-w", "--stdin", filters)
	if err != nil {
		return err
	}
	entry := git.Entry{Mode: filemode.Regular, ID: id}
	if state.Mode&0o100 != 0 {
		entry.Mode = filemode.Executable
	}
	return s.setEntries(ctx, appendEntry(nil, entry, path))
}

// appendEntry writes a record for setEntries. An entry with no mode takes the path out of the index.
func appendEntry(records []byte, entry git.Entry, path string) []byte {
	return fmt.Appendf(records, "%o %s\t%s\x00", uint32(entry.Mode), entry.ID, path)
}

func (s session) setEntries(ctx context.Context, records []byte) error {
	_, err := s.runPlumbing(ctx, records, "update-index", "-z", "--index-info")
	return err
}
