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

// Target is the review through which a checkout's files are written, and the chat that is then their author.
type Target struct {
	Review *review.Review
	Chat   string
}

func (to Target) write(ctx context.Context, edits []review.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	return to.Review.Writer(to.Chat).Write(ctx, edits)
}

// applying is an apply that has begun to write. The main checkout's journal tells whether a killed one got through.
type applying struct {
	// Trees are the next bases, by repository.
	Trees map[string]string `json:"trees"`
	// Chat is to write this many Files after Place.
	Chat  string `json:"chat"`
	Files int    `json:"files"`
	Place int64  `json:"place"`
}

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
func (s *Set) Apply(ctx context.Context, name string, fromStart bool, chat string) (applied worktreeapi.Applied, err error) {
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
		trees := map[string]string{}
		for _, w := range all {
			if err = t.own.below(w.Path).keep(t.ID, w.tree); err == nil && !fromStart { // or else earlier applies would pass for the user's work
				err = t.takeInShared(w, changes)
			}
			if err != nil {
				return err
			}
			trees[w.Path] = w.tree
			for _, name := range w.leftOut {
				applied.LeftOut = append(applied.LeftOut, t.shown(*w.repositoryRecord, name))
			}
		}
		return t.deliver(ctx, edits, Target{s.Review, chat}, trees)
	})
	return applied, err
}

// deliver writes the edits, and makes trees the bases.
func (t *tree) deliver(ctx context.Context, edits []review.Edit, to Target, trees map[string]string) error {
	edits, err := clearTheWay(ctx, edits, to)
	if err != nil {
		return err
	}
	t.set.step("cleared")
	t.Applying = &applying{Trees: trees, Chat: to.Chat, Files: len(edits)}
	if t.Applying.Place, err = to.Review.Place(ctx); err == nil {
		err = t.save()
	}
	if err != nil {
		return err
	}
	t.set.step("applying")
	if err := to.write(ctx, edits); err != nil {
		return err
	}
	t.set.step("applied")
	return t.finishApply()
}

func (t *tree) finishApply() error {
	for n, r := range t.Repositories {
		t.Repositories[n].Base = cmp.Or(t.Applying.Trees[r.Path], r.Base)
	}
	t.Applying, t.AppliedMS = nil, time.Now().UnixMilli()
	t.UsedMS = t.AppliedMS
	return t.save()
}

// settleApply finishes or forgets an apply that was killed or has failed.
func (t *tree) settleApply() error {
	if t.Applying == nil {
		return nil
	}
	written, err := t.set.Review.ChangedBy(t.main.ctx, t.Applying.Chat, t.Applying.Place)
	if err != nil {
		return err
	} else if len(written) >= t.Applying.Files {
		return t.finishApply()
	}
	t.Applying = nil
	return t.save()
}

// clearTheWay makes the deletions that let a file take the place of a folder, or the reverse, and returns the other edits.
func clearTheWay(ctx context.Context, edits []review.Edit, to Target) ([]review.Edit, error) {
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
	if err := to.write(ctx, first); err != nil {
		return nil, err
	}
	for _, path := range made {
		disk.RemoveEmpty(path, func(string) bool { return true })
	}
	return rest, nil
}

// MergeMain brings the main checkout's side of each conflict into the worktree, where it can be resolved.
// own is the worktree's. The main checkout does not change.
func (s *Set) MergeMain(ctx context.Context, name string, own Target) (conflicts worktreeapi.Conflicts, err error) {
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
		place, err := own.Review.Place(ctx)
		if err := cmp.Or(err, t.save()); err != nil {
			return err
		}
		if err := own.write(ctx, edits); err != nil {
			return err
		}
		conflicts.Prompt = t.mergePrompt(conflicts)
		return t.rebase(all, changes, place)
	})
	return conflicts, err
}

// rebase makes the main checkout's version of some files the base of the next apply.
func (t *tree) rebase(all []work, changes []change, place int64) (err error) {
	for _, w := range all {
		entries := map[string]entry{}
		for _, c := range changes {
			if c.in != w.repositoryRecord {
				continue
			}
			if entries[c.path], err = t.own.below(w.Path).entryOf(c.main, c.delta); err != nil {
				return err
			}
		}
		if w.Base, err = t.takeIn(w, entries, intake{Own: w.tree, Place: place}); err != nil {
			return err
		}
	}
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
