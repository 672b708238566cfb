package review

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
)

// Accept keeps the targets, or everything if there are none. Each file is decided or refused by itself.
func (r *Review) Accept(ctx context.Context, targets []reviewapi.Target) (reviewapi.Decided, error) {
	return r.rule(ctx, func(u *decisionBuilder) error { return u.decide(ledger.ByAccept, targets, false) })
}

// Reject reverts the targets, or everything if there are none. Unless forced, it refuses
// a file in which that would discard an edit of the user's.
func (r *Review) Reject(ctx context.Context, targets []reviewapi.Target, force bool) (reviewapi.Decided, error) {
	return r.rule(ctx, func(u *decisionBuilder) error { return u.decide(ledger.ByReject, targets, force) })
}

func (u *decisionBuilder) decide(kind ledger.Author, targets []reviewapi.Target, force bool) error {
	byPath, err := u.sortTargets(targets)
	if err != nil {
		return err
	}
	if u.force = force; kind == ledger.ByReject && len(targets) > 0 {
		if err := u.addOriginals(byPath); err != nil {
			return err
		}
	}
	paths := slices.Sorted(maps.Keys(byPath))
	observations, err := u.look(paths)
	if err != nil {
		return err
	}
	decision, err := u.begin(kind, "")
	if err == nil && kind == ledger.ByAccept && len(targets) == 0 {
		u.changed, err = true, u.ledger.ClearLoss("")
	}
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := u.decideFile(decision, observations[path], byPath[path], force); err != nil {
			return err
		}
	}
	return nil
}

// sortTargets returns the targets of each stored path.
func (u *decisionBuilder) sortTargets(targets []reviewapi.Target) (map[string][]reviewapi.Target, error) {
	byPath := map[string][]reviewapi.Target{}
	if len(targets) == 0 {
		files, err := u.pendingNow()
		for _, file := range files {
			byPath[file.Path] = []reviewapi.Target{{}}
		}
		return byPath, err
	}
	for _, target := range targets {
		path, err := u.find(target.Path)
		switch {
		case err == nil:
			byPath[path] = append(byPath[path], target)
		case target.Version == "":
			return nil, err
		default:
			u.fail(target.Path, ErrChanged)
		}
	}
	return byPath, nil
}

func (u *decisionBuilder) decideFile(decision ledger.Decision, seen snapshot.Observation, targets []reviewapi.Target, force bool) error {
	file, err := u.file(seen)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(targets, func(t reviewapi.Target) bool { return t.Version != "" && t.Version != versionOf(file) }) {
		u.fail(file.Path, ErrChanged)
		return nil
	}
	if !file.Pending() {
		return nil
	}
	tracker, scope := u.tracker(file.Path), targets[0].Scope
	if decision.Kind == ledger.ByAccept && scope == (reviewapi.Scope{}) && slices.ContainsFunc(targets, func(t reviewapi.Target) bool { return t.Hunk == 0 }) {
		// This reads no content, so it works even if the kept copy is damaged.
		return u.add(tracker, seen, decisionStep(decision, file, baseline.Clean(file.Disk)), conflict{})
	}
	part, err := u.partOf(tracker, file, scope)
	if err != nil || part.Hunks.Hunks() == 0 && tracker.Err() == nil {
		return err
	}
	chosen, err := choose(file.Path, part.Hunks.Hunks(), targets)
	if err != nil {
		return err
	}
	if decision.Kind == ledger.ByAccept {
		return u.add(tracker, seen, decisionStep(decision, file, tracker.AcceptPart(file.Record, part, chosen)), conflict{})
	}
	step := u.revertStep(tracker, decision, file, tracker.Reject(file.Record, part.Hunks, chosen))
	step.Tell, step.Notice = file.Chats, rejectionNotice(tracker, step)
	var found conflict
	if !force {
		if found, err = u.conflictIn(file, part, chosen); err != nil {
			return err
		}
	}
	return u.add(tracker, seen, step, found)
}

// conflictIn says what, besides the agent's work, rejecting the chosen hunks would discard.
func (u *decisionBuilder) conflictIn(file ledger.File, part baseline.Part, chosen []bool) (conflict, error) {
	for n := range chosen {
		switch {
		case !chosen[n]:
		case part.Mixed[n] && file.Unknown:
			return unknownAuthor, nil
		case part.Mixed[n]:
			return conflict{reviewapi.EditConflict, "rejecting would discard what may be your own edit"}, nil
		case part.BuiltOn[n]:
			return conflict{reviewapi.OtherConflict, "another chat, turn or command has since changed the same lines"}, nil
		}
	}
	source, err := u.movedOriginal(file)
	if source == "" || source == file.Path || err != nil {
		return conflict{}, err
	}
	original, err := u.ledger.File(source)
	if info, _ := disk.Stat(u.ws.Abs(source)); !original.Pending() && !info.Exists {
		return conflict{reviewapi.OtherConflict, "it was moved from " + shown(source) + ", and is the only copy"}, err
	}
	return conflict{}, err
}

// movedOriginal returns the path that a moved file had, or "" if the agent had made the file there.
func (u *decisionBuilder) movedOriginal(file ledger.File) (string, error) {
	if file.Original != "" || file.MovedFrom == "" || file.Base.Kind != version.Absent {
		return file.Original, nil
	}
	deletion, err := u.ledger.Latest(file.MovedFrom)
	if deletion.Before.Base.Kind == version.Absent {
		return "", err
	}
	return file.MovedFrom, err
}

// addOriginals brings back each ignored file of which a target is the moved copy.
func (u *decisionBuilder) addOriginals(byPath map[string][]reviewapi.Target) error {
	for _, path := range slices.Collect(maps.Keys(byPath)) {
		file, err := u.ledger.File(path)
		if err == nil && file.Original != "" && byPath[file.Original] == nil {
			if file, err = u.ledger.File(file.Original); file.Pending() {
				byPath[file.Path] = []reviewapi.Target{{}}
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// choose says which of a file's hunks the targets name.
func choose(path string, count int, targets []reviewapi.Target) ([]bool, error) {
	chosen := make([]bool, count)
	for _, target := range targets {
		switch {
		case target.Hunk == 0:
			chosen = slices.Repeat([]bool{true}, count)
		case target.Hunk < 0 || target.Hunk > count:
			return nil, fmt.Errorf("%s has no hunk %d; it has %d pending, counted from 1", shown(path), target.Hunk, count)
		default:
			chosen[target.Hunk-1] = true
		}
	}
	return chosen, nil
}
