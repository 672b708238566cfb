package review

import (
	"slices"
	"strings"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
	"bottega/backend/internal/workspace/ignore"
)

// observe looks at the candidates, and finds the author of each change.
func (t *txn) observe(candidates []snapshot.Candidate) ([]snapshot.Observation, error) {
	running, err := t.activity()
	if err != nil {
		return nil, err
	}
	return t.observeAmong(running, candidates)
}

func (t *txn) observeAmong(running *activity, candidates []snapshot.Candidate) ([]snapshot.Observation, error) {
	pending, err := t.ledger.PendingAmong(snapshot.Paths(candidates))
	if err != nil {
		return nil, err
	}
	wanted := func(rel string) bool { return pending[rel].Pending() || running.hasCopies(rel) }
	observations, err := t.snapshot.Observe(t.tx, candidates, snapshot.Context{Command: running.latest(), Pending: wanted})
	if err != nil {
		return nil, err
	}
	t.readLogs(running)
	for _, seen := range observations {
		t.unflushed = t.unflushed || seen.Before != seen.After
		if err := t.noteFolder(seen, running); err != nil {
			return nil, err
		}
		if err := t.noteFile(pending[seen.Path], seen, running); err != nil {
			return nil, err
		}
	}
	return observations, nil
}

// look observes paths that are about to be shown or written.
func (t *txn) look(paths []string) (map[string]snapshot.Observation, error) {
	byPath := make(map[string]snapshot.Observation, len(paths))
	for batch := range slices.Chunk(paths, 200) {
		observations, err := t.observe(snapshot.Demand(batch))
		if err != nil {
			return nil, err
		}
		for _, seen := range observations {
			byPath[seen.Path] = seen
		}
	}
	return byPath, nil
}

// file returns a path's record, which is a clean one if it is not pending.
func (t *txn) file(seen snapshot.Observation) (ledger.File, error) {
	file, err := t.ledger.File(seen.Path)
	if !file.Pending() {
		file = ledger.File{Path: seen.Path, Record: baseline.Clean(seen.After)}
	}
	return file, err
}

// fileHistory takes one file from what review last saw, through any saved copies, to what is there now.
type fileHistory struct {
	*txn
	tracker baseline.Tracker
	file    ledger.File
	seen    snapshot.Observation
	// contested is set once the file is known to have held someone else's edit, made while a command ran.
	contested bool
}

func (t *txn) noteFile(file ledger.File, seen snapshot.Observation, running *activity) error {
	if !file.Pending() {
		file = ledger.File{Path: seen.Path, Record: baseline.Clean(seen.Before)}
	}
	if seen.Err != nil || file.Disk == seen.After && !running.hasCopies(seen.Path) {
		return nil
	}
	h := fileHistory{txn: t, tracker: t.tracker(seen.Path), file: file, seen: seen}
	if err := h.replayCopies(running); err != nil || h.file.Disk == seen.After {
		return err
	}
	if seen.Unchanged && h.file.Pending() { // there is now enough space for a copy
		if h.file.Agent == h.file.Disk {
			h.file.Agent = seen.After
		}
		h.file.Disk = seen.After
		return h.store(ledger.Step{Path: seen.Path, File: h.file})
	}
	by := t.authorOf(seen, running)
	if by.isUser() || h.seen.Before == seen.After || h.seen.Revealed && (!by.moved() || seen.Unchanged) {
		return h.byUser(seen.After)
	}
	if belongs, err := h.belongsInReview(by); !belongs {
		return err
	}
	return h.byCommand(by, seen.After)
}

// belongsInReview decides on a command's change to a file, and notes a loss.
func (h *fileHistory) belongsInReview(by author) (bool, error) {
	before, after, seen := h.file.Disk, h.seen.After, h.seen
	deleted := after.Kind == version.Absent
	scratch := by.touch != nil && by.touch.New && !by.touch.Shared || by.provisional && seen.MadeBy >= by.ID
	switch {
	case h.file.Pending():
		return true, nil
	case before.Kind == version.Absent:
		return (!seen.Ignored || by.moved()) && seen.Info.HasContent(), nil
	case seen.Ignored && (scratch || ignore.BuildProduct(seen.Path)):
		return false, nil
	case before.Kind == version.Unkept:
		if before.Size == 0 || seen.Ignored && !deleted && (by.touch != nil || after.Size >= before.Size) {
			return false, nil // it was empty, or the trace reports any loss, or it was only appended to
		}
		return false, h.noteLoss(by.ID, seen.Path)
	case seen.Ignored && !seen.Beyond && !deleted && by.touch == nil: // other programs keep their state in such files
		return h.tracker.Compare(before, after).Kind() == reviewapi.TextContent, h.tracker.Err()
	}
	return true, nil
}

func (h *fileHistory) byCommand(by author, next version.State) error {
	entry := ledger.Entry{Author: ledger.ByCommand, Chat: by.Chat, Command: by.ID, Text: startOf(by.Text), FormerInode: h.seen.FormerInode}
	if by.unknown || h.contested || h.file.Unknown && h.file.LastCommand == by.ID {
		entry.Author, entry.Provisional = ledger.ByCommandOrUser, by.provisional
	}
	if h.seen.Ignored && h.file.Base.Kind != version.Absent {
		entry.Original = h.seen.Path
	}
	step := agentStep(h.tracker, h.file, next, entry)
	step.File.AddedInSight = h.file.AddedInSight || !h.file.Pending() && h.file.Disk.Kind == version.Absent && !h.seen.Ignored
	step.File.Credit(nil, []string{by.Text})
	return h.store(step)
}

func (h *fileHistory) byUser(next version.State) error {
	edited, err := h.userEdit(h.tracker, h.file, next)
	if err != nil || !h.file.Pending() && !edited.Pending() {
		h.file = edited
		return err
	}
	return h.store(ledger.Step{Path: h.seen.Path, File: edited})
}

func (h *fileHistory) store(step ledger.Step) error {
	if h.file = step.File; step.Entry != nil {
		h.file.LastCommand = step.Entry.Command
	}
	if !h.file.Pending() {
		h.file = ledger.File{Path: step.Path, Record: step.File.Record}
	}
	return h.record(h.tracker, step)
}

// userEdit returns a file's record after the user has changed it to next.
// If that returns it to a state in which it was pending, as undoing a deletion or discard does, it becomes pending in the same way again.
func (t *txn) userEdit(tracker baseline.Tracker, file ledger.File, next version.State) (ledger.File, error) {
	earlier, err := t.ledger.Superseded(file.Path)
	if err == nil && file.Pending() && file.Disk != next {
		err = t.ledger.Supersede(file)
	}
	if n := slices.IndexFunc(earlier, func(then ledger.File) bool { return then.Disk == next }); n >= 0 {
		return earlier[n], err
	}
	file.Record = tracker.UserEdit(file.Record, next)
	return file, err
}

// startOf is as much of a command as names it.
func startOf(command string) string {
	line, _, more := strings.Cut(strings.TrimSpace(command), "\n")
	if more {
		line += " …"
	}
	return clip.Head(line, 200)
}
