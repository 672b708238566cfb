package review

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/blob"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
	"bottega/backend/internal/workspace/ignore"
)

// Pending returns what waits for a decision within a scope, as the disk is now.
func (r *Review) Pending(ctx context.Context, scope reviewapi.Scope) (review reviewapi.Review, err error) {
	err = r.current(ctx, func(t *txn) error {
		files, err := t.pendingNow()
		if err != nil {
			return err
		}
		if review.Files, err = t.listing(files, scope); err != nil {
			return err
		}
		if review.Warnings, err = t.snapshot.Warnings(t.tx, shown); err != nil {
			return err
		}
		lost, err := t.ledger.Losses(0)
		if err != nil {
			return err
		} else if len(lost) > 0 {
			review.Loss = lossWarning(lost)
			review.Warnings = append(review.Warnings, review.Loss)
		}
		decision, err := t.ledger.LatestDecision("")
		review.Undo = describe(decision)
		return err
	})
	return review, err
}

// Diff returns all that is needed to draw a pending file's changes within a scope.
func (r *Review) Diff(ctx context.Context, path string, scope reviewapi.Scope) (diff reviewapi.FileDiff, err error) {
	err = r.current(ctx, func(t *txn) error {
		if path, err = t.find(path); err != nil {
			return err
		}
		if _, err := t.look([]string{path}); err != nil {
			return err
		}
		diff, err = t.diff(path, scope)
		return err
	})
	return diff, err
}

// current runs work after catching up with running commands and git.
func (r *Review) current(ctx context.Context, work func(*txn) error) error {
	if err := r.refresh(ctx, scanIfCommandsRun); err != nil {
		return err
	}
	return r.update(ctx, work)
}

// pendingNow returns the pending files, having looked at each on the disk.
func (t *txn) pendingNow() ([]ledger.File, error) {
	paths, err := t.ledger.Followed()
	if err != nil {
		return nil, err
	}
	observations, err := t.look(paths)
	if err != nil {
		return nil, err
	}
	files, err := t.ledger.Files()
	// While a change to the ignore rules can still be rejected, the files that it ignores are only hidden.
	undecided := slices.ContainsFunc(files, func(file ledger.File) bool { return path.Base(file.Path) == ignore.FileName })
	return slices.DeleteFunc(files, func(file ledger.File) bool {
		// A file that was moved there has to be able to move back.
		leaves := err == nil && file.AddedInSight && file.Base.Kind == version.Absent && file.MovedFrom+file.Original == "" && t.ignored(observations[file.Path])
		if leaves && !undecided {
			t.changed, err = true, t.ledger.SaveFile(ledger.File{Path: file.Path})
		}
		return leaves
	}), err
}

func (t *txn) ignored(seen snapshot.Observation) bool {
	for dir := path.Dir(seen.Path); seen.Beyond && dir != path.Dir(dir); dir = path.Dir(dir) {
		if t.rules().Generated(t.ws.Abs(dir)) {
			return true
		}
	}
	return filepath.IsAbs(seen.Path) || t.rules().Ignored(t.ws.Abs(seen.Path), false)
}

// listing sums up the files that have changes within a scope.
func (t *txn) listing(files []ledger.File, scope reviewapi.Scope) ([]reviewapi.PendingFile, error) {
	sources, err := t.allSources(files)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file ledger.File) bool { return !slices.ContainsFunc(sources[file.Path], scope.Holds) })
	for n := range files {
		file := &files[n]
		if slices.ContainsFunc(sources[file.Path], func(source reviewapi.Source) bool { return !scope.Holds(source) }) {
			part, err := t.partOf(t.tracker(file.Path), *file, scope)
			if err != nil {
				return nil, err
			}
			file.Summary, file.Commands = summarise(part), nil
			for _, source := range sources[file.Path] {
				if source.Command != 0 && scope.Holds(source) {
					file.Commands = append(file.Commands, source.Text)
				}
			}
		}
		file.Summary.Sources = sources[file.Path]
	}
	return t.summaries(slices.DeleteFunc(files, func(file ledger.File) bool { return file.Summary.Hunks == 0 }))
}

func summarise(part baseline.Part) reviewapi.PendingFile {
	summary := part.Hunks.Summary()
	summary.Mixed = slices.Contains(part.Mixed, true)
	return summary
}

func (t *txn) summaries(files []ledger.File) ([]reviewapi.PendingFile, error) {
	checkpoint, err := t.ledger.LatestCheckpoint()
	var summaries []reviewapi.PendingFile
	deleted := map[string]int{}
	for n, file := range files {
		summary := file.Summary
		summary.Path, summary.Version, summary.Commands = shown(file.Path), versionOf(file), file.Commands
		summary.LastTurn, summary.Unknown = file.LastEntry > checkpoint, file.Unknown && summary.Mixed
		summary.Committed = file.Committed == committedMark(file.Disk)
		if summaries = append(summaries, summary); summary.Status == reviewapi.FileDeleted {
			deleted[summary.Path] = n
		}
	}
	for n, file := range files {
		if from, found := deleted[file.MovedFrom]; found && summaries[n].Status == reviewapi.FileAdded {
			summaries[n].MovedFrom, summaries[from].MovedTo = file.MovedFrom, summaries[n].Path
			delete(deleted, file.MovedFrom)
		}
	}
	return summaries, err
}

func versionOf(file ledger.File) string { return blob.Hash(fmt.Append(nil, file.Record))[:16] }
