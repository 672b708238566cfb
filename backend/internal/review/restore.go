package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"bottega/backend/internal/linediff"
	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
	"bottega/backend/internal/workspace/git"
)

// maxPatchSize is where the preview of one file's restore is cut.
const maxPatchSize = 8 << 10

var errCheckpointGone = errors.New("that checkpoint is no longer available: checkpoints are deleted after 30 days, when storage is full (oldest first), or when the review database is damaged")

// Checkpoint marks the start of a turn, so that what the chat changes from now on can be restored.
func (r *Review) Checkpoint(chat string) (id int64, err error) {
	branch := r.branch()
	err = r.current(r.lifetime, func(t *txn) error {
		idle, err := t.ledger.Idle()
		if err == nil {
			t.changed = !idle // no change belongs to the last turn any more
			id, err = t.ledger.MarkCheckpoint(chat, branch)
		}
		if err == nil && r.beginTurn(chat) {
			err = t.forgetIgnored()
		}
		return err
	})
	return id, err
}

// beginTurn reports whether no turn was under way.
func (r *Review) beginTurn(chat string) (first bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	first, r.turns[chat] = len(r.turns) == 0, true
	return first
}

// EndTurn lets the next turn stop covering what has become ignored.
func (r *Review) EndTurn(chat string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.turns, chat)
	for _, command := range r.running {
		if command.chat == chat {
			command.stopBeating()
		}
	}
}

func (t *txn) forgetIgnored() error {
	if commands, err := t.ledger.Commands(); err != nil || len(commands) > 0 {
		return err
	}
	return snapshot.ForgetIgnored(t.tx, func(rel string) bool {
		file, err := t.ledger.File(rel)
		return err != nil || file.Pending()
	})
}

func (r *Review) branch() string {
	if repo := git.Open(r.ws.Root()); repo != nil {
		return repo.QuickBranch()
	}
	return ""
}

// branchLeft returns the branch on which a checkpoint was made, and the present one, if they differ.
func (t *txn) branchLeft(checkpoint int64) (then, now string, err error) {
	then, kept, err := t.ledger.Checkpoint(checkpoint)
	if !kept {
		return "", "", cmp.Or(err, errCheckpointGone)
	}
	if now = t.branch(); then == "" || then == now {
		return "", "", nil
	}
	return then, cmp.Or(now, "no branch"), nil
}

// reversal is what a restore would do to one file.
type reversal struct {
	tracker  baseline.Tracker
	seen     snapshot.Observation
	file     ledger.File
	restored baseline.Record
	conflict bool
	// unknown is set if the author of a change that would go is not known.
	unknown bool
}

// PlanRestore says what Restore would do, and changes nothing.
func (r *Review) PlanRestore(ctx context.Context, chat string, checkpoint int64) (plan reviewapi.RestorePlan, err error) {
	err = r.current(ctx, func(t *txn) (err error) {
		if plan.Branch, plan.CurrentBranch, err = t.branchLeft(checkpoint); err != nil {
			return err
		}
		return t.reversals(chat, checkpoint, func(v reversal) error {
			plan.Files = append(plan.Files, v.preview())
			return v.tracker.Err()
		})
	})
	return plan, err
}

func (v reversal) preview() reviewapi.RestoreFile {
	summary := v.tracker.Compare(v.file.Disk, v.restored.Disk).Summary()
	file := reviewapi.RestoreFile{Path: shown(v.file.Path), Status: summary.Status, Added: summary.Added, Removed: summary.Removed, Conflict: v.conflict, Unknown: v.conflict && v.unknown}
	if summary.Kind == reviewapi.TextContent || summary.Kind == reviewapi.NotebookContent {
		file.Patch = linediff.Preview(version.SplitLines(v.tracker.Shown(v.file.Disk)), version.SplitLines(v.tracker.Shown(v.restored.Disk)), maxPatchSize)
	}
	return file
}

// Restore reverts what a chat has changed since a checkpoint, accepted or not, and keeps everyone else's changes.
// Unless forced, it refuses a file in which the two cannot be separated.
func (r *Review) Restore(ctx context.Context, chat string, checkpoint int64, force bool) (reviewapi.Decided, error) {
	return r.rule(ctx, func(u *decisionBuilder) error {
		u.force = force
		then, now, err := u.branchLeft(checkpoint)
		if err != nil {
			return err
		} else if then != "" {
			u.warnings = append(u.warnings, fmt.Sprintf("The checkpoint was made on the branch %s, but the files were restored on %s.", then, now))
		}
		decision, err := u.begin(ledger.ByRestore, chat)
		if err != nil {
			return err
		}
		return u.reversals(chat, checkpoint, func(v reversal) error {
			if err := v.tracker.Err(); err != nil {
				u.fail(v.file.Path, err)
				return nil
			}
			step := u.revertStep(v.tracker, decision, v.file, v.restored)
			step.Entry.Chat, step.Entry.Checkpoint = chat, checkpoint
			step.Tell, step.Notice = []string{chat}, restoreNotice(v.tracker, step)
			step.File.Credit(step.Tell, nil)
			var found conflict
			if v.conflict && !force {
				if found = (conflict{reviewapi.EditConflict, "restoring would discard an edit made by you or by another chat"}); v.unknown {
					found = unknownAuthor
				}
			}
			return u.add(v.tracker, v.seen, step, found)
		})
	})
}

// reversals visits each file that a restore would change, or whose contents cannot be read.
func (t *txn) reversals(chat string, checkpoint int64, visit func(reversal) error) error {
	paths, err := t.ledger.ChangedBy(chat, checkpoint)
	if err != nil {
		return err
	}
	observations, err := t.look(paths)
	if err != nil {
		return err
	}
	for _, path := range paths {
		v, err := t.reversal(observations[path], chat, checkpoint)
		if err == nil && (v.restored.Disk != v.file.Disk || v.tracker.Err() != nil) {
			err = visit(v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *txn) reversal(seen snapshot.Observation, chat string, checkpoint int64) (v reversal, err error) {
	v = reversal{tracker: t.tracker(seen.Path), seen: seen}
	if v.file, err = t.file(seen); err != nil {
		return v, err
	}
	history, err := t.ledger.History(seen.Path, checkpoint)
	if err != nil {
		return v, err
	}
	history = history[slices.IndexFunc(history, func(e ledger.Entry) bool { return e.ByChat(chat) }):]
	v.unknown = slices.ContainsFunc(history, func(e ledger.Entry) bool { return e.ByChat(chat) && e.Author == ledger.ByCommandOrUser })
	v.restored, v.conflict = replay(v.tracker, history, chat).Restore(v.file.Record)
	return v, nil
}
