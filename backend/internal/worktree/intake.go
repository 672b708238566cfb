package worktree

import (
	"cmp"
	"context"
	"slices"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/version"
)

// intake is one arrival of the user's work in a worktree. That work becomes part of the base, so if the worktree
// loses it again, the base has to lose it too. Otherwise an apply would revert it in the main checkout.
type intake struct {
	// Without and With are trees that differ in that work alone.
	Without string `json:"without"`
	With    string `json:"with"`
	// Own is the worktree's tree just before MergeMain, and Place the end of its review's journal then.
	// Both are empty for work that came another way, such as by git merge.
	Own   string `json:"own,omitempty"`
	Place int64  `json:"place,omitempty"`
}

// reversion is a reject or a restore in a worktree.
type reversion struct {
	paths []string
	// checkpoint is where a restore went back to.
	checkpoint int64
}

// Reverted is told of the files that a reject has changed in a worktree, or a restore to checkpoint. The files alone
// cannot tell a merge that was reverted from a conflict that was resolved in the worktree's favour.
func (s *Set) Reverted(ctx context.Context, name string, paths []string, checkpoint int64) error {
	r, err := s.load(name)
	if err != nil || len(paths) == 0 || !slices.ContainsFunc(r.Repositories, func(r repositoryRecord) bool { return len(r.Intakes) > 0 }) {
		return err
	}
	return s.inUse(context.WithoutCancel(ctx), name, func(t *tree) error {
		t.reverted = reversion{paths, checkpoint}
		_, err := t.survey(false)
		return err
	})
}

// takeIn records that the base, with these entries, has more of the user's work.
func (t *tree) takeIn(w work, entries map[string]entry, in intake) (with string, err error) {
	if len(entries) == 0 {
		return w.Base, nil
	}
	r := t.own.below(w.Path)
	in.Without = w.Base
	if in.With, err = r.edit(w.Base, entries); err != nil {
		return "", err
	}
	w.Intakes = append(w.Intakes, in)
	return in.With, cmp.Or(r.keep(t.ID, in.With), r.keep(t.ID, w.tree))
}

// takeInShared finds the changes that an apply does not bring because the user has them already.
func (t *tree) takeInShared(w work, changes []change) (err error) {
	entries := map[string]entry{}
	for _, c := range changes {
		if c.in != w.repositoryRecord {
			continue
		}
		v := newVersions(c.path)
		base, own := matchEndings(c.main, c.base, c.own)
		hunks := v.Compare(v.state(base), v.state(c.main))
		if shared := not(hunks.Overlaps(v.state(own))); slices.Contains(shared, true) {
			if entries[c.path], err = t.own.below(w.Path).entryOf(v.content(hunks.Apply(shared)), c.delta); err != nil {
				return err
			}
		}
	}
	_, err = t.takeIn(w, entries, intake{})
	return err
}

// forgetLostIntakes takes out of the base the user's work that the worktree no longer has.
func (t *tree) forgetLostIntakes(w work) error {
	r := t.own.below(w.Path)
	for _, in := range slices.Backward(w.Intakes) {
		entries, err := t.lostOf(w, in)
		if err != nil {
			return err
		} else if len(entries) == 0 {
			continue
		}
		if w.Base, err = r.edit(w.Base, entries); err == nil {
			err = r.keep(t.ID, w.Base)
		}
		if err == nil {
			err = t.save()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// lostOf returns the base's new entry for each file that has lost some of an intake.
func (t *tree) lostOf(w work, in intake) (entries map[string]entry, err error) {
	r, entries := t.own.below(w.Path), map[string]entry{}
	users, err1 := r.diff(in.Without, in.With)
	proposed, err2 := r.diff(w.Base, w.tree)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	for _, d := range users {
		at := slices.IndexFunc(proposed, func(p delta) bool { return p.path == d.path })
		if at < 0 {
			continue
		}
		p := proposed[at]
		isAsIn := func(tree string) bool {
			id := r.resolve(tree + ":" + p.path)
			return id == p.after.id || id == "" && p.after.mode == modeNone
		}
		// A file that is back at its start has lost it all, unless that was the worktree's side of a conflict.
		lostAll := isAsIn(w.Start) && !slices.ContainsFunc(w.Intakes, func(in intake) bool { return in.Own != "" && isAsIn(in.Own) })
		if checkpoint := t.reverted.checkpoint; slices.Contains(t.reverted.paths, t.shown(*w.repositoryRecord, p.path)) {
			// Work that came at an unknown time counts as lost to any reject or restore. At worst, that causes a conflict.
			lostAll = lostAll || in.Own == "" || checkpoint != 0 && checkpoint <= in.Place || isAsIn(in.Own)
		}
		if e, err := r.withoutLost(d, p, lostAll); err != nil {
			return nil, err
		} else if e != p.before {
			entries[p.path] = e
		}
	}
	return entries, nil
}

// withoutLost returns the base of a proposed change without the user's hunks: all of them, or those in whose place
// the worktree has the old lines again.
func (r repo) withoutLost(users, proposed delta, all bool) (entry, error) {
	base, err1 := r.read(proposed.before, users.path)
	own, err2 := r.read(proposed.after, users.path)
	without, err3 := r.read(users.before, users.path)
	with, err4 := r.read(users.after, users.path)
	if err := cmp.Or(err1, err2, err3, err4); err != nil {
		return entry{}, err
	}
	v := newVersions(users.path)
	state := func(c disk.Content) version.State {
		c, _ = matchEndings(base, c, c)
		return v.state(c)
	}
	hunks := v.Compare(state(base), state(without))
	lost, changed := hunks.Overlaps(state(with)), hunks.Overlaps(state(own))
	for n := range lost {
		lost[n] = lost[n] && (all || !changed[n])
	}
	switch {
	case !slices.Contains(lost, true):
		return proposed.before, nil
	case !slices.Contains(lost, false):
		return users.before, nil
	}
	return r.entryOf(v.content(hunks.Apply(lost)), proposed)
}

func not(flags []bool) []bool {
	for n := range flags {
		flags[n] = !flags[n]
	}
	return flags
}
