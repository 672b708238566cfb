package review

import (
	"cmp"
	"slices"

	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/review/version"
)

// knownSources caches a file's sources until the file changes.
type knownSources struct {
	record    baseline.Record
	lastEntry int64
	sources   []reviewapi.Source
}

// maxSifted limits how many of a file's sources are checked for remaining changes, because that is slow.
const maxSifted = 8

// fileSources is what has happened to a file since it became pending.
type fileSources struct {
	changes []baseline.Change
	// sources holds the source numbered n at index n-1.
	sources []reviewapi.Source
	// decided is set if some of it may have been accepted or reverted, and guessed if the journal lacks it.
	decided, guessed bool
}

func (s *fileSources) add(before, after version.State, source reviewapi.Source) {
	if !slices.Contains(s.sources, source) {
		s.sources = append(s.sources, source)
	}
	s.changes = append(s.changes, baseline.Change{Before: before, After: after, Source: slices.Index(s.sources, source) + 1})
}

func (t *txn) checkpointsOf(chat string) (ids []int64, err error) {
	ids, known := t.checkpoints[chat]
	if !known {
		ids, err = t.ledger.Checkpoints(chat)
		t.checkpoints[chat] = ids
	}
	return ids, err
}

// dated fills in whether a source's turn is its chat's latest.
func (t *txn) dated(source reviewapi.Source) (reviewapi.Source, error) {
	ids, err := t.checkpointsOf(source.Chat)
	source.LastTurn = len(ids) > 0 && ids[len(ids)-1] == source.Checkpoint
	return source, err
}

// sincePending returns the end of a file's history. An undo can make what was accepted earlier pending again.
func sincePending(history []ledger.Entry, file ledger.File) []ledger.Entry {
	undone := false
	for n, entry := range slices.Backward(history) {
		undone = undone || entry.Author == ledger.ByUndo
		if entry.ByAnyChat() && !entry.Before.Pending() && (!undone || entry.Before.Base == file.Base) {
			return history[n:]
		}
	}
	return history
}

func (t *txn) sourcesOf(file ledger.File) (s fileSources, err error) {
	history, err := t.ledger.History(file.Path, 0)
	history = sincePending(history, file)
	for _, entry := range history {
		s.decided = s.decided || !entry.ByAnyChat() || entry.Before.Base != file.Base
		if entry.ByAnyChat() {
			source, failure := t.sourceOf(entry, file)
			err = cmp.Or(err, failure)
			s.add(entry.Before.Disk, entry.After, source)
		} else if slices.ContainsFunc(history, func(e ledger.Entry) bool { return e.Author == ledger.ByUndo && e.Decision == entry.Decision }) {
			s.changes = append(s.changes, baseline.Change{Before: entry.Before.Disk, After: entry.After, Source: baseline.Undone})
		} else {
			s.changes = append(s.changes, baseline.Change{Before: entry.Before.Disk, After: entry.After})
		}
	}
	if s.guessed = len(s.sources) == 0; s.guessed { // the journal has expired, or the user has renamed the file
		for _, chat := range file.Chats {
			s.add(file.Base, file.Disk, reviewapi.Source{Chat: chat})
		}
	}
	return s, err
}

func (t *txn) sourceOf(entry ledger.Entry, file ledger.File) (reviewapi.Source, error) {
	source := reviewapi.Source{Chat: entry.Chat, Command: entry.Command, Text: entry.Text}
	if entry.Command != 0 && entry.Text == "" && len(file.Commands) > 0 { // as earlier releases stored it
		source.Text = startOf(file.Commands[len(file.Commands)-1])
	}
	ids, err := t.checkpointsOf(entry.Chat)
	if n, _ := slices.BinarySearch(ids, entry.ID); n > 0 {
		source.Checkpoint = ids[n-1]
	}
	return source, err
}

// allSources returns, by path, the sources of which something is still pending.
func (t *txn) allSources(files []ledger.File) (map[string][]reviewapi.Source, error) {
	known, byPath := make(map[string]knownSources, len(files)), make(map[string][]reviewapi.Source, len(files))
	for _, file := range files {
		held := t.sources[file.Path]
		if held.record != file.Record || held.lastEntry != file.LastEntry {
			all, err := t.sourcesOf(file)
			if err != nil {
				return nil, err
			}
			held = knownSources{file.Record, file.LastEntry, t.stillPending(file, all)}
		}
		known[file.Path] = held
		for _, source := range held.sources {
			source, err := t.dated(source)
			if err != nil {
				return nil, err
			}
			byPath[file.Path] = append(byPath[file.Path], source)
		}
	}
	t.sources = known
	return byPath, nil
}

func (t *txn) stillPending(file ledger.File, s fileSources) (left []reviewapi.Source) {
	if len(s.sources) == 0 {
		return []reviewapi.Source{{}}
	} else if len(s.sources) == 1 || len(s.sources) > maxSifted || !s.decided || s.guessed {
		return s.sources
	}
	tracker := t.tracker(file.Path)
	hunks := tracker.Compare(file.Base, file.Disk)
	for n, source := range s.sources {
		if slices.Contains(tracker.Touched(file.Record, hunks, s.changes, func(source int) bool { return source == n+1 }), true) {
			left = append(left, source)
		}
	}
	if len(left) == 0 || tracker.Err() != nil { // a file with a damaged copy must still be listed
		return s.sources
	}
	return left
}

// partOf returns a file's pending changes within a scope.
func (t *txn) partOf(tracker baseline.Tracker, file ledger.File, scope reviewapi.Scope) (baseline.Part, error) {
	if scope == (reviewapi.Scope{}) || !file.Pending() {
		return tracker.Whole(file.Record), nil
	}
	s, err := t.sourcesOf(file)
	held := make([]bool, len(s.sources))
	for n, source := range s.sources {
		source, failure := t.dated(source)
		held[n], err = scope.Holds(source), cmp.Or(err, failure)
	}
	some, others := slices.Contains(held, true), slices.Contains(held, false)
	if !some || others && !s.guessed {
		return tracker.Part(file.Record, s.changes, func(source int) bool { return held[source-1] }), err
	}
	part := tracker.Whole(file.Record)
	part.BuiltOn = slices.Repeat([]bool{others}, len(part.BuiltOn)) // with no journal, nothing tells the chats apart
	return part, err
}
