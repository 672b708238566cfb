package review

import (
	"path"
	"slices"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
)

// suspect is the command that a change found now is put down to. Its ID is 0 if none runs.
type suspect struct {
	ledger.Command
	// dead is set if its process has died, which was no later than diedBy.
	dead   bool
	diedBy time.Time
}

func (t *txn) suspect(ending int64) (suspect, error) {
	commands, err := t.ledger.Commands()
	if len(commands) == 0 {
		return suspect{}, err
	}
	likeliest := suspect{Command: commands[0]}
	if n := slices.IndexFunc(commands, func(c ledger.Command) bool { return c.ID == ending && c.Phase == likeliest.Phase }); n > 0 {
		likeliest.Command = commands[n]
	}
	likeliest.diedBy, likeliest.dead = t.owners.ended(likeliest.Command)
	return likeliest, nil
}

// author is unsure where the user may have made the change. A deletion found after a kill
// has no time to go by, but rejecting one discards nothing.
func (t *txn) author(s suspect, seen snapshot.Sighting) ledger.Author {
	if s.Phase == ledger.AfterTurn || s.dead && (seen.Changed.After(s.diedBy) || t.carriedAfterDeath(s, seen)) {
		return ledger.ByCommandOrUser
	}
	return ledger.ByCommand
}

// carriedAfterDeath reports whether a file may have come here with a folder that was moved since the
// command died. That leaves the file's own times alone, and sets the folder's change time but not its
// modification time.
func (t *txn) carriedAfterDeath(s suspect, seen snapshot.Sighting) bool {
	if seen.After.Kind == version.Absent {
		return false
	}
	untouched := seen.Changed.Before(s.Started().Add(-clockTick))
	for dir := path.Dir(seen.Path); dir != path.Dir(dir); dir = path.Dir(dir) {
		if folder, _ := disk.Stat(t.ws.Abs(dir)); folder.Changed.After(s.diedBy) && (untouched || folder.Changed.After(folder.Modified)) {
			return true
		}
	}
	return false
}

// observe looks at the candidates, and puts each change down to a command or to the user.
func (t *txn) observe(candidates []snapshot.Candidate, ending int64) ([]snapshot.Sighting, error) {
	by, err := t.suspect(ending)
	if err != nil {
		return nil, err
	}
	return t.observeAs(by, candidates)
}

func (t *txn) observeAs(by suspect, candidates []snapshot.Candidate) ([]snapshot.Sighting, error) {
	pending, err := t.ledger.PendingAmong(snapshot.Paths(candidates))
	if err != nil {
		return nil, err
	}
	sightings, err := t.snapshot.Observe(t.tx, candidates, snapshot.Context{Command: by.ID, Pending: func(rel string) bool { return pending[rel].Pending() }})
	if err != nil {
		return nil, err
	}
	for _, seen := range sightings {
		t.unflushed = t.unflushed || seen.Before != seen.After
		if err := t.noteFolder(seen, by); err != nil {
			return nil, err
		}
		if err := t.noteFile(pending[seen.Path], seen, by); err != nil {
			return nil, err
		}
	}
	return sightings, nil
}

// look observes paths that are about to be shown or written.
func (t *txn) look(paths []string) (map[string]snapshot.Sighting, error) {
	byPath := make(map[string]snapshot.Sighting, len(paths))
	for batch := range slices.Chunk(paths, 200) {
		sightings, err := t.observe(snapshot.Demand(batch), 0)
		if err != nil {
			return nil, err
		}
		for _, seen := range sightings {
			byPath[seen.Path] = seen
		}
	}
	return byPath, nil
}

// file gives a path's record, which is a clean one if it is not pending.
func (t *txn) file(seen snapshot.Sighting) (ledger.File, error) {
	file, err := t.ledger.File(seen.Path)
	if !file.Pending() {
		file = ledger.File{Path: seen.Path, Record: baseline.Clean(seen.After)}
	}
	return file, err
}

func (t *txn) noteFile(file ledger.File, seen snapshot.Sighting, by suspect) error {
	commandDidIt := by.ID != 0 && !seen.Revealed && seen.Before != seen.After
	if !file.Pending() {
		if !commandDidIt {
			return nil
		}
		return t.noteFirstChange(seen, by)
	}
	if file.Disk == seen.After || seen.Err != nil {
		return nil
	}
	tracker := t.tracker(seen.Path)
	if commandDidIt {
		return t.noteCommandEdit(tracker, file, seen, by)
	}
	file.Record = tracker.UserEdit(file.Record, seen.After)
	return t.record(tracker, ledger.Step{Path: seen.Path, File: file})
}

// noteFirstChange brings a file that a command changed into review, if it belongs there.
func (t *txn) noteFirstChange(seen snapshot.Sighting, by suspect) error {
	tracker, deleted := t.tracker(seen.Path), seen.After.Kind == version.Absent
	if seen.Ignored && (seen.Scratch || seen.Before.Kind == version.Absent) {
		return nil
	}
	if seen.Ignored && !deleted && tracker.Compare(seen.Before, seen.After).Kind() != event.TextContent {
		return tracker.Err()
	}
	if seen.Before.Kind == version.Unkept || seen.Before.Kind == version.Absent && seen.After.Kind == version.Unkept {
		t.changed = true
		return t.ledger.NoteLoss(seen.Path)
	}
	return t.noteCommandEdit(tracker, ledger.File{Record: baseline.Clean(seen.Before)}, seen, by)
}

func (t *txn) noteCommandEdit(tracker baseline.Tracker, file ledger.File, seen snapshot.Sighting, by suspect) error {
	entry := ledger.Entry{Author: t.author(by, seen), Chat: by.Chat, Command: by.ID, FormerInode: seen.FormerInode}
	step := agentStep(tracker, file, seen.After, entry)
	step.Path = seen.Path
	step.File.Credit(nil, []string{by.Text})
	return t.record(tracker, step)
}
