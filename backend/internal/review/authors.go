package review

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/evidence"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
)

// bootID changes at each start of a Linux system. A log from an earlier one may have lost its end.
var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

// runningCommand is a command that has begun and not ended, with what is known of its writes.
type runningCommand struct {
	ledger.Command
	// log is nil unless it is traced.
	log *evidence.Log
	// dead is set if its process has died, which was no later than diedBy.
	dead   bool
	diedBy time.Time
}

// activity is the commands that may have made a change that is found now.
type activity struct{ commands []runningCommand }

func idsOf[C interface{ Number() int64 }](commands []C) []int64 {
	ids := make([]int64, len(commands))
	for n, command := range commands {
		ids[n] = command.Number()
	}
	return ids
}

// activity returns every process's commands, with their logs up to date.
func (t *txn) activity() (*activity, error) {
	commands, err := t.ledger.Commands()
	a := &activity{}
	for _, command := range commands {
		running := runningCommand{Command: command}
		running.diedBy, running.dead = t.owners.ended(command)
		if command.Evidence == ledger.Traced {
			if t.logs[command.ID] == nil {
				t.logs[command.ID] = evidence.OpenLog(t.traceDir(command.ID))
			}
			running.log = t.logs[command.ID]
		}
		a.commands = append(a.commands, running)
	}
	t.readLogs(a)
	return a, err
}

// readLogs must be called after scanning the disk, because a write reaches the log before it reaches the disk.
func (t *txn) readLogs(a *activity) {
	for _, command := range a.commands {
		if command.log == nil {
			continue
		}
		if own := t.ownCommand(command.ID); own != nil && !own.recorder.Sync() {
			command.log.Incomplete = true
		}
		command.log.Update()
	}
}

func (a *activity) latest() int64 { return slices.Max(append(idsOf(a.commands), 0)) }

func (a *activity) hasCopies(rel string) bool {
	return slices.ContainsFunc(a.commands, func(c runningCommand) bool {
		return c.log != nil && c.log.Touches[rel] != nil && len(c.log.Touches[rel].Copies) > 0
	})
}

func (a *activity) mayHaveMovedHead() bool {
	return slices.ContainsFunc(a.commands, func(c runningCommand) bool {
		if c.log != nil {
			return c.log.MovedHead
		}
		return c.Phase == ledger.Foreground || slices.Contains(wordsOf(c.Text), "git")
	})
}

// author is who made a change. The zero author is the user.
type author struct {
	runningCommand
	// touch is set if the command's trace has the path.
	touch *evidence.Touch
	// unknown is set if the change could still be the user's. If provisional is also set, the way the command ends decides it.
	unknown, provisional bool
}

func (a author) isUser() bool { return a.ID == 0 }

// moved reports whether the trace says that the file has come from another path.
func (a author) moved() bool { return a.touch != nil && a.touch.From != "" }

// tracedWriter returns the command that was the last to touch a file before a time.
func (a *activity) tracedWriter(seen snapshot.Observation, before int64) (by author) {
	for _, command := range a.commands {
		if command.log == nil {
			continue
		}
		touch := command.log.Touches[seen.Path]
		if touch == nil && seen.Info.Shared {
			touch = command.log.Inodes[seen.Info.Inode]
		}
		if touch != nil && touch.Time != 0 && touch.Time < before && (by.touch == nil || touch.Time > by.touch.Time) {
			by = author{runningCommand: command, touch: touch}
		}
	}
	return by
}

// authorOf finds a change's author from the traces. For an untraced command, it considers who else could have made the change.
func (t *txn) authorOf(seen snapshot.Observation, running *activity) author {
	if by := running.tracedWriter(seen, 1<<63-1); by.touch != nil {
		touch, exists := by.touch, seen.After.Kind != version.Absent
		// The moment of a kill is known only roughly, so what came after the last check may be the user's.
		unchecked := by.dead && !seen.Info.Changed.Before(by.log.Checked)
		by.unknown = touch.Shared || unchecked || seen.Ignored && by.Phase != ledger.Foreground ||
			touch.Carried != 0 && touch.Carried != seen.Info.Changed.UnixNano() ||
			touch.Removed && exists || !touch.Removed && !exists && by.dead
		return by
	}
	var by author
	for _, command := range running.commands {
		switch {
		case command.log != nil && !command.log.Incomplete && command.Boot == bootID():
		case command.log != nil && command.changedAfterDeath(seen):
		case !by.isUser():
			by.provisional = false
		case command.Evidence == ledger.Clock:
			by = author{runningCommand: command, unknown: command.Phase > ledger.Background || t.mayFollowDeath(command, seen)}
		default:
			provisional := command.log == nil && command.Phase == ledger.Foreground && !t.mayFollowDeath(command, seen)
			by = author{runningCommand: command, unknown: true, provisional: provisional}
		}
	}
	return by
}

func (c runningCommand) changedAfterDeath(seen snapshot.Observation) bool {
	return c.dead && seen.Info.Changed.After(c.diedBy)
}

// mayFollowDeath reports whether a change may have been made since a command's process died. A file
// that came with a moved folder keeps its own times, and the folder gets a new change time but no new
// modification time. A deleted one has only its folder's time to go by.
func (t *txn) mayFollowDeath(c runningCommand, seen snapshot.Observation) bool {
	deleted := seen.After.Kind == version.Absent
	if !c.dead || deleted && c.Evidence == ledger.Clock || c.changedAfterDeath(seen) {
		return c.changedAfterDeath(seen)
	}
	untouched := seen.Info.Changed.Before(c.Started().Add(-disk.ClockTick))
	for dir := path.Dir(seen.Path); deleted || dir != path.Dir(dir); dir = path.Dir(dir) {
		folder, _ := disk.Stat(t.ws.Abs(dir))
		if folder.Changed.After(c.diedBy) && (untouched || folder.Changed.After(folder.Modified)) {
			return true
		} else if deleted && (folder.Exists || dir == path.Dir(dir)) {
			break
		}
	}
	return false
}

// Author returns who last changed a file: a chat, or "" for the user. told is set if the change was a decision, about
// which the affected chats have a notice.
func (r *Review) Author(ctx context.Context, abs string) (chat string, told bool, err error) {
	rel, _ := r.ws.Rel(abs)
	err = r.current(ctx, func(t *txn) error {
		latest, err := t.ledger.Latest(rel)
		if err != nil || latest.ID == 0 {
			return err
		}
		if seen, err := t.look([]string{rel}); err != nil || seen[rel].After != latest.After {
			return err
		}
		if told = !latest.ByAnyChat(); latest.Author != ledger.ByCommandOrUser {
			chat = latest.Chat
		}
		return nil
	})
	return chat, told, err
}
