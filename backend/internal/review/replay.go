package review

import (
	"slices"

	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/ledger"
)

// replay follows a file's history, which starts with a change by chat.
func replay(tracker baseline.Tracker, history []ledger.Entry, chat string) *baseline.Replay {
	p := tracker.Replay(history[0].Before)
	records := make([]baseline.Record, len(history))
	for n, entry := range history {
		p.OtherEdit(entry.Before.Disk)
		records[n] = p.Now()
		switch {
		case entry.ByChat(chat) && entry.Author == ledger.ByCommandOrUser:
			p.UnsureEdit(entry.After)
		case entry.ByChat(chat):
			p.AgentEdit(entry.After)
		case entry.Author == ledger.ByRestore && entry.Chat == chat:
			p.Rewind(entry.Decision, rewoundTo(entry, history[:n], records), entry.After)
		case entry.Author == ledger.ByRestore || entry.Author == ledger.ByReject:
			p.Revert(entry.Decision, entry.After)
		case entry.Author == ledger.ByUndo:
			p.Undo(entry.Decision, entry.Before, *entry.Undone)
		default:
			p.OtherEdit(entry.After)
		}
	}
	return p
}

// rewoundTo returns the record that a restore returned to. records has the one before each entry of history.
func rewoundTo(restore ledger.Entry, history []ledger.Entry, records []baseline.Record) baseline.Record {
	first := max(0, slices.IndexFunc(history, func(e ledger.Entry) bool { return e.ID > restore.Checkpoint && e.ByChat(restore.Chat) }))
	revived := slices.ContainsFunc(history[first:], func(e ledger.Entry) bool {
		return e.Author == ledger.ByUndo && e.Decision < history[first].ID && e.After != e.Before.Disk
	})
	if !revived {
		return records[first]
	}
	// An undo brought back earlier work, which that record lacks. All that is left is then mixed.
	base := records[len(history)].Base
	return baseline.Record{Base: base, Agent: base, Disk: restore.After}
}
