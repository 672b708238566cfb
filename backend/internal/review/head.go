package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/version"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/git"
)

// followRepository starts following the HEAD of the repository, perhaps a nested one, that holds path.
func (t *txn) followRepository(path string) error {
	dir := filepath.Dir(t.ws.Abs(path))
	if t.followed[dir] {
		return nil
	}
	t.followed[dir] = true
	repo := git.Open(dir)
	if repo == nil {
		return nil
	}
	if _, known, err := t.ledger.Head(repo.Top()); known || err != nil {
		return err
	}
	hash := ""
	if own := git.Open(t.ws.Root()); own == nil || own.Top() != repo.Top() {
		hash = repo.QuickHead() // the workspace's own is new here only if it has just been made
	}
	return t.ledger.SaveHead(ledger.Head{Top: repo.Top(), Hash: hash})
}

// movedHeads returns the new places of the HEADs that are not where they were last seen.
func (r *Review) movedHeads() ([]ledger.Head, error) {
	heads, err := r.unlocked().Heads()
	if own := git.Open(r.ws.Root()); own != nil && !slices.ContainsFunc(heads, func(h ledger.Head) bool { return h.Top == own.Top() }) {
		heads = append(heads, ledger.Head{Top: own.Top()})
	}
	var moved []ledger.Head
	for _, head := range heads {
		// A HEAD that cannot be read has not moved to a commit without files.
		if repo := git.Open(head.Top); repo != nil && repo.Top() == head.Top {
			if hash := repo.QuickHead(); hash != "" && hash != head.Hash {
				moved = append(moved, ledger.Head{Top: head.Top, Hash: hash})
			}
		}
	}
	return moved, err
}

// followHead takes out of review the files that the user has committed or checked out, and marks those that the agent has committed.
func (t *txn) followHead(head ledger.Head) error {
	former, _, err := t.ledger.Head(head.Top)
	repo := git.Open(head.Top)
	if err != nil || former == head.Hash || repo == nil {
		return err
	}
	files, err := t.pendingNow()
	if err != nil {
		return err
	}
	running, err := t.activity()
	if err != nil {
		return err
	}
	// An agent's commit does not count as a review. A plain branch switch does, because the old branch still has what it replaced.
	reviewed := !running.mayHaveMovedHead() || repo.OnlySwitchedSince(former)
	names := make([]string, len(files))
	for n, file := range files {
		names[n], _ = workspace.Within(head.Top, t.ws.Abs(file.Path))
	}
	// A former commit that has gone counts as empty. If the new one cannot be read, all files stay.
	before, _ := repo.Blobs(t.ctx, former, names)
	after, err := repo.Blobs(t.ctx, head.Hash, names)
	for n, file := range files {
		move := headMove{t.ctx, repo, t.tracker(file.Path), before[names[n]], after[names[n]]}
		byCommand := slices.Contains(idsOf(running.commands), file.LastCommand)
		switch {
		case err != nil:
			continue
		case !move.commits(file.Record):
			if base, moved := move.newBaseline(file.Record); moved && reviewed && byCommand {
				file.Base = base
				err = t.record(move.tracker, ledger.Step{Path: file.Path, File: file})
			}
			continue
		case reviewed && (!byCommand || move.keepsUncommittedWork(file.Record)):
			file.Record = baseline.Record{}
		default:
			file.Committed = committedMark(file.Disk)
		}
		t.changed = true
		if err := errors.Join(t.ledger.SaveFile(file), t.ledger.ForgetSuperseded(file.Path)); err != nil {
			return err
		}
	}
	return errors.Join(t.ctx.Err(), t.ledger.SaveHead(head))
}

// headMove is what a move of HEAD did to one file.
type headMove struct {
	ctx           context.Context
	repo          *git.Repo
	tracker       baseline.Tracker
	before, after git.Blob
}

func committedMark(state version.State) string { return cmp.Or(state.Hash, "-") }

// commits reports whether the move has made HEAD hold the file as it is on the disk.
func (m headMove) commits(record baseline.Record) bool {
	modeWaits := record.Base.Kind == version.File && record.Disk.Kind == version.File && record.Base.Mode != record.Disk.Mode
	return m.before != m.after && m.matches(record.Disk, m.after) && (!modeWaits || m.after.Executable == (record.Disk.Mode&0o100 != 0))
}

// newBaseline is for a file that a command changed further after checking it out. Rejecting must not
// write the old branch's version into the new one.
func (m headMove) newBaseline(record baseline.Record) (base version.State, moved bool) {
	if m.before == m.after || m.after.Link || !m.matches(record.Base, m.before) {
		return base, false
	} else if m.after.ID == "" {
		return base, true
	}
	data, err := m.repo.Read(m.ctx, m.after)
	if bytes.Contains(m.tracker.Data(record.Disk), []byte("\r\n")) && !bytes.Contains(data, []byte("\r")) { // as git converted it
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	return m.tracker.File(data, cmp.Or(record.Disk.Mode, record.Base.Mode, 0o644)), err == nil
}

// keepsUncommittedWork reports whether the user's edits have survived a command that changed both HEAD and the file.
func (m headMove) keepsUncommittedWork(record baseline.Record) bool {
	if m.matches(record.Base, m.before) {
		return true
	}
	if m.before.ID == "" {
		return false
	}
	data, err := m.repo.Read(m.ctx, m.before)
	merged, conflict := m.tracker.Merge(m.tracker.File(data, record.Base.Mode), record.Base, record.Disk)
	return err == nil && m.tracker.Err() == nil && !conflict && merged == record.Disk
}

// matches allows for git's conversion of line endings.
func (m headMove) matches(state version.State, blob git.Blob) bool {
	if !state.Kept() || blob.ID == "" {
		return state.Kind == version.Absent && blob.ID == ""
	}
	data := m.tracker.Data(state)
	return m.tracker.Err() == nil && blob.Link == (state.Kind == version.Link) &&
		(blob.Holds(data) || blob.Holds(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
}
