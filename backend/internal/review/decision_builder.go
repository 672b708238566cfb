package review

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
)

var errUnkept = fmt.Errorf("there is no backup of its current content, which cannot be read, is over %d MB or did not fit, and it may contain your own edits", disk.MaxSize>>20)

// decisionBuilder collects, file by file, the steps of an accept, reject, restore or undo.
type decisionBuilder struct {
	*txn
	steps    []ledger.Step
	refused  []reviewapi.Refusal
	warnings []string
	// decision is the one that is being made. It is 0 for an undo.
	decision int64
	force    bool
	// lost is set if a command has destroyed something of which there is no copy.
	lost bool
	// uncovered has the files in which a change of unknown author is to be pending again.
	uncovered map[string]bool
}

// conflict is what a step would discard, and how to say so. The zero value is none.
type conflict struct {
	kind reviewapi.Conflict
	why  string
}

var unknownAuthor = conflict{reviewapi.UnknownConflict, "it changed while a command ran, and that may have been your own edit"}

// begin starts a decision. A decision that reverts also reports what it cannot restore.
func (u *decisionBuilder) begin(kind ledger.Author, chat string) (decision ledger.Decision, err error) {
	if kind != ledger.ByAccept {
		lost, err := u.ledger.Losses(0)
		if err != nil {
			return decision, err
		}
		if u.lost = len(lost) > 0; u.lost {
			u.warnings = append(u.warnings, lossWarning(lost))
		}
	}
	u.decision, err = u.ledger.Mark(kind, chat)
	return ledger.Decision{ID: u.decision, Kind: kind}, err
}

// rule calls plan to decide on some files, and applies the result.
func (r *Review) rule(ctx context.Context, plan func(*decisionBuilder) error) (reviewapi.Decided, error) {
	if err := r.refresh(ctx, scanIfCommandsRun); err != nil {
		return reviewapi.Decided{}, err
	}
	u := decisionBuilder{uncovered: map[string]bool{}}
	failures, err := r.change(ctx, func(t *txn) ([]ledger.Step, error) {
		u.txn = t
		err := plan(&u)
		return u.steps, err
	})
	if err != nil {
		return reviewapi.Decided{}, err
	}
	var paths, written, uncovered, staged []string
	rules := sync.OnceValue(r.ws.IgnoreRules)
	for _, step := range u.steps {
		if failure := failures[step.Path]; failure != nil {
			u.fail(step.Path, failure)
			continue
		}
		if paths = append(paths, shown(step.Path)); step.Writes() {
			written = append(written, step.Path)
		}
		if u.uncovered[step.Path] {
			uncovered = append(uncovered, step.Path)
		}
		if movesBack(step) && rules().Tracked(r.ws.Abs(step.Path)) {
			staged = append(staged, step.Path)
		}
		if step.Writes() && step.Before.Kind == version.Unkept {
			u.warnings = append(u.warnings, "Undo cannot restore the agent's version of "+shown(step.Path)+", which was too large to back up.")
		}
	}
	u.warn("These files had also changed while a command ran, and that change is pending again: ", uncovered)
	u.warn("Git still has the moves to these paths staged, so unstage them before you commit: ", staged)
	if len(written) > 0 && u.decision != 0 {
		if err := r.update(ctx, func(t *txn) error { return t.moveFoldersBack(u.decision, written) }); err != nil {
			u.warnings = append(u.warnings, "The ignored files of a renamed folder may not have moved with it: "+err.Error()+".")
		}
	}
	slices.SortFunc(u.refused, func(a, b reviewapi.Refusal) int { return strings.Compare(a.Path, b.Path) })
	decided := reviewapi.Decided{Paths: paths, Refused: u.refused, Warnings: u.warnings}
	if slices.ContainsFunc(u.steps, func(step ledger.Step) bool {
		return failures[step.Path] == nil && (step.Decided == nil || !step.Decided.Final())
	}) {
		decided.ID = u.decision
	}
	return decided, nil
}

// movesBack reports whether a step removes the new path of a file that was moved within the workspace, and not committed.
func movesBack(step ledger.Step) bool {
	return step.File.MovedFrom != "" && step.File.Committed == "" && step.Writes() && step.File.Disk.Kind == version.Absent && filepath.IsLocal(step.Path)
}

func (u *decisionBuilder) warn(introduction string, paths []string) {
	if len(paths) > 0 {
		u.warnings = append(u.warnings, introduction+snapshot.Examples(paths, shown)+".")
	}
}

func (u *decisionBuilder) refuse(path string, reason reviewapi.RefusalReason, c conflict) {
	u.refused = append(u.refused, reviewapi.Refusal{
		Path: shown(path), Reason: reason, Conflict: c.kind, Message: shown(path) + " was left unchanged: " + c.why,
	})
}

func (u *decisionBuilder) fail(path string, err error) {
	if errors.Is(err, ErrChanged) {
		u.refuse(path, reviewapi.RefusedStale, conflict{why: "it has changed since it was shown"})
	} else {
		u.refuse(path, reviewapi.RefusedFailed, conflict{why: cause(err).Error()})
	}
}

// add adds a step, unless the file cannot be written safely or would lose an edit.
func (u *decisionBuilder) add(tracker baseline.Tracker, seen snapshot.Observation, step ledger.Step, found conflict) error {
	switch {
	case tracker.Err() != nil:
		u.fail(step.Path, tracker.Err())
	case step.Writes() && seen.Err != nil:
		u.fail(step.Path, seen.Err)
	case step.Writes() && (step.Before.Kind == version.Unkept && !allTheAgents(step) || step.File.Disk.Kind == version.Unkept):
		u.fail(step.Path, errUnkept)
	case step.Writes() && step.Before.Kind == version.Unkept && u.lost && !u.force:
		u.refuse(step.Path, reviewapi.RefusedConflict, conflict{reviewapi.OtherConflict, "it is too large to back up, and may be the only copy of a file that a command destroyed"})
	case found.kind != "":
		u.refuse(step.Path, reviewapi.RefusedConflict, found)
	default:
		if err := u.complete(tracker, &step); err != nil {
			return err
		}
		u.steps = append(u.steps, step)
	}
	return nil
}

// allTheAgents reports whether a decision replaces a pending change in which nobody else had a part.
func allTheAgents(step ledger.Step) bool {
	return step.Decided != nil && step.Decided.Before.Pending() && step.Decided.Before.Agent == step.Before
}

// revertStep is decisionStep for a reject or a restore.
func (u *decisionBuilder) revertStep(tracker baseline.Tracker, decision ledger.Decision, file ledger.File, next baseline.Record) ledger.Step {
	step := decisionStep(decision, file, next)
	u.uncovered[file.Path] = uncover(tracker, &step.File)
	step.Decided.After = step.File.Record
	return step
}

// decisionStep takes a file to next as part of a decision, so that it can be undone.
func decisionStep(decision ledger.Decision, file ledger.File, next baseline.Record) ledger.Step {
	step := ledger.Step{Path: file.Path, Before: file.Disk, File: file, Decision: decision.ID, Decided: &ledger.Decided{Before: file, After: next}}
	if step.File.Record = next; step.Writes() {
		step.Entry = &ledger.Entry{Author: decision.Kind, Decision: decision.ID, Before: file.Record, After: next.Disk}
	}
	return step
}
