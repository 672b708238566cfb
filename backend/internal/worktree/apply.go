package worktree

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bottega/backend/internal/review"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/worktree/worktreeapi"
)

// Write makes edits through a checkout's review.
type Write func(context.Context, []review.Edit) error

// change is one file of a worktree on its way to the main checkout.
type change struct {
	delta
	in *repositoryRecord
	// fromTop is its path from the top of either checkout.
	fromTop              string
	base, own, main, end disk.Content
	conflict             bool
	// unresolved is set while the file still has the conflict markers of an earlier merge.
	unresolved bool
}

func editOf(abs string, before, after disk.Content) review.Edit {
	edit := review.Edit{Path: abs, Create: !before.Exists, Delete: !after.Exists, Before: before.Data, After: after.Data, Mode: after.Mode, Exact: true}
	if after.Link {
		edit.Mode = fs.ModeSymlink
	}
	return edit
}

// plan merges in memory.
func (t *tree) plan(all []work) (changes []change, err error) {
	for _, w := range all {
		for _, d := range w.deltas {
			c := change{delta: d, in: w.repositoryRecord, fromTop: path.Join(w.Path, d.path)}
			if err := t.mergeFile(&c); err != nil {
				return nil, fmt.Errorf("%s: %w", t.shown(*c.in, c.path), err)
			}
			changes = append(changes, c)
		}
	}
	going := map[string]bool{}
	for _, c := range changes {
		going[t.main.abs(c.fromTop)] = !c.end.Exists
	}
	for n, c := range changes {
		if c.end.Exists && !c.main.Exists && obstructed(t.main.dir, t.main.abs(c.fromTop), going) {
			changes[n].conflict = true
		}
	}
	return changes, nil
}

func (t *tree) mergeFile(c *change) (err error) {
	if c.main, err = disk.Load(t.main.abs(c.fromTop)); err != nil {
		return err
	}
	if c.after.mode != modeNone { // a file that has only become ignored stays on the disk
		if c.own, err = disk.Load(t.own.abs(c.fromTop)); err != nil {
			return err
		}
	}
	if slices.Contains(t.Merged, c.fromTop) && hasMarkers(c.own.Data) {
		c.conflict, c.unresolved = true, true
		return nil
	}
	if c.base, err = t.own.below(c.in.Path).read(c.before, c.path); err != nil {
		return err
	}
	c.end, c.conflict = merge(c.path, c.base, c.main, c.own)
	if c.end.Exists && !c.end.Link {
		c.end.Mode = permissions(c.delta, c.main, c.own)
	}
	return nil
}

// obstructed reports whether a file that stays is in the way of a new one: above it, or in a folder at its place.
func obstructed(top, abs string, going map[string]bool) (found bool) {
	for dir := filepath.Dir(abs); len(dir) > len(top); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return !going[dir]
		}
	}
	_ = filepath.WalkDir(abs, func(path string, entry fs.DirEntry, err error) error {
		if found = err == nil && !entry.IsDir() && !going[path]; found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// Apply merges a worktree's work into the main checkout, all of it or none. It brings what has changed since the
// last apply or, with fromStart, everything.
func (s *Set) Apply(ctx context.Context, name string, fromStart bool, write Write) (applied worktreeapi.Applied, err error) {
	err = s.inUse(ctx, name, func(t *tree) error {
		all, err := t.survey(fromStart)
		if err != nil {
			return err
		}
		changes, err := t.plan(all)
		if err != nil {
			return err
		}
		var edits []review.Edit
		for _, c := range changes {
			if c.conflict {
				applied.Conflicts = append(applied.Conflicts, t.shown(*c.in, c.path))
			} else if !c.end.Equal(c.main) {
				applied.Files = append(applied.Files, t.shown(*c.in, c.path))
				edits = append(edits, editOf(t.main.abs(c.fromTop), c.main, c.end))
			}
		}
		if len(applied.Conflicts) > 0 {
			applied.Files = nil
			return nil
		}
		for _, w := range all {
			if err := t.own.below(w.Path).keep(t.ID, w.tree); err != nil {
				return err
			}
			w.Base, w.Unmerged = w.tree, ""
			for _, name := range w.leftOut {
				applied.LeftOut = append(applied.LeftOut, t.shown(*w.repositoryRecord, name))
			}
		}
		if err := writeInOrder(ctx, edits, write); err != nil {
			return err
		}
		s.step("applied") // after a kill here, the next apply finds the same change on both sides
		t.AppliedMS = time.Now().UnixMilli()
		t.UsedMS = t.AppliedMS
		return t.save()
	})
	return applied, err
}

// writeInOrder is one write, unless a file replaces a folder or the reverse. Then the old one goes first.
func writeInOrder(ctx context.Context, edits []review.Edit, write Write) error {
	var made []string
	for _, edit := range edits {
		if edit.Create {
			made = append(made, edit.Path)
		}
	}
	var first, rest []review.Edit
	for _, edit := range edits {
		if edit.Delete && slices.ContainsFunc(made, func(path string) bool {
			return workspace.WithinAny([]string{path}, edit.Path) || workspace.WithinAny([]string{edit.Path}, path) || workspace.SameName(path, edit.Path)
		}) {
			first = append(first, edit)
		} else {
			rest = append(rest, edit)
		}
	}
	if len(first) > 0 {
		if err := write(ctx, first); err != nil {
			return err
		}
	}
	for _, path := range made {
		disk.RemoveEmpty(path, func(string) bool { return true })
	}
	if len(rest) == 0 {
		return nil
	}
	return write(ctx, rest)
}

// MergeMain brings the main checkout's side of each conflict into the worktree, where it can be resolved.
// write is the worktree's. The main checkout does not change.
func (s *Set) MergeMain(ctx context.Context, name string, write Write) (conflicts worktreeapi.Conflicts, err error) {
	err = s.inUse(ctx, name, func(t *tree) error {
		all, err := t.survey(false)
		if err != nil {
			return err
		}
		changes, err := t.plan(all)
		if err != nil {
			return err
		}
		for _, c := range changes {
			if c.unresolved {
				conflicts.Marked = append(conflicts.Marked, t.shown(*c.in, c.path))
			}
		}
		// An unresolved file keeps its base, so that what the main checkout has changed since is merged by a later apply.
		changes = slices.DeleteFunc(changes, func(c change) bool { return !c.conflict || c.unresolved })
		var edits []review.Edit
		for _, c := range changes {
			marked, err := t.own.mark(c.base, c.own, c.main)
			if err != nil {
				return err
			}
			if t.Merged = append(t.Merged, c.fromTop); marked == nil {
				conflicts.Whole = append(conflicts.Whole, t.shown(*c.in, c.path))
				continue
			}
			conflicts.Marked = append(conflicts.Marked, t.shown(*c.in, c.path))
			edits = append(edits, editOf(t.own.abs(c.fromTop), c.own, disk.Content{Exists: true, Mode: c.own.Mode, Data: marked}))
		}
		// Move the base last. Until the worktree has the user's changes, an apply would revert them.
		if err := t.save(); err != nil {
			return err
		}
		if err := writeInOrder(ctx, edits, write); err != nil {
			return err
		}
		conflicts.Prompt = t.mergePrompt(conflicts)
		return t.rebase(changes)
	})
	return conflicts, err
}

// rebase makes the main checkout's version of some files the base of the next apply.
func (t *tree) rebase(changes []change) (err error) {
	for _, c := range changes {
		r, e, filtered := t.own.below(c.in.Path), entry{mode: modeNone}, c.path
		switch {
		case c.main.Link:
			e.mode, filtered = modeLink, ""
		case c.main.Exists && c.before.mode == modeExecutable:
			e.mode = modeExecutable
		case c.main.Exists:
			e.mode = modeFile
		}
		if e.id, err = r.store(c.main.Data, filtered); err != nil {
			return err
		}
		c.in.Unmerged = cmp.Or(c.in.Unmerged, c.in.Base)
		if c.in.Base, err = r.edit(c.in.Base, map[string]entry{c.path: e}); err != nil {
			return err
		}
		if err := r.keep(t.ID, c.in.Base); err != nil {
			return err
		}
	}
	return t.save()
}

// forgetUndoneMerges reverses rebase for the files and hunks that have since been rejected or restored.
// They no longer contain the user's changes, so an apply would revert those.
func (t *tree) forgetUndoneMerges(w work) error {
	if w.Unmerged == "" {
		return nil
	}
	r, entries := t.own.below(w.Path), map[string]entry{}
	merged, err1 := r.diff(w.Unmerged, w.Base)
	sinceApply, err2 := r.diff(w.Unmerged, w.tree)
	sinceStart, err3 := r.diff(w.Start, w.tree)
	for _, d := range merged {
		same := func(other delta) bool { return other.path == d.path }
		if !slices.ContainsFunc(sinceApply, same) || !slices.ContainsFunc(sinceStart, same) {
			entries[d.path] = d.before
		} else if kept, err := r.keptOfMerge(d); err != nil {
			return err
		} else if kept != d.after {
			entries[d.path] = kept
		}
	}
	if err := cmp.Or(err1, err2, err3); err != nil || len(entries) == 0 {
		return err
	}
	base, err := r.edit(w.Base, entries)
	if err == nil {
		err = r.keep(t.ID, base)
	}
	if err != nil {
		return err
	}
	w.Base = base
	return t.save()
}

func (t *tree) mergePrompt(conflicts worktreeapi.Conflicts) string {
	var prompt strings.Builder
	list := func(introduction string, paths []string) {
		if len(paths) > 0 {
			prompt.WriteString("\n\n" + introduction)
		}
		for _, path := range paths {
			fmt.Fprintf(&prompt, "\n- %q", path)
		}
	}
	prompt.WriteString("Your work conflicts with changes in my main checkout.")
	list("These files now have conflict markers. Resolve each conflict so that the purpose of both sides is kept, remove the markers, and check the result:", conflicts.Marked)
	list("These cannot be merged by line, because they are binary or one side deleted them. Your version will replace mine, so tell me what that means:", conflicts.Whole)
	return prompt.String()
}
