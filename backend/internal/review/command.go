package review

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/review/ledger"
)

// Command is a shell command whose changes to the workspace are being put down to it.
type Command struct {
	review  *Review
	id      int64
	chat    string
	started time.Time
	// stopBeating is called once a later change need no longer be the command's.
	stopBeating context.CancelFunc
	end         func() ([]event.FileLink, error)
}

// BeginCommand returns once every covered file could be brought back. What changed before is not the command's.
func (r *Review) BeginCommand(ctx context.Context, chat, command string) (*Command, error) {
	// It starts before the scan, or a file that another command makes meanwhile would look moved in from elsewhere.
	c := &Command{review: r, chat: chat, started: time.Now()}
	err := r.refresh(ctx, scanAlways, 0)
	if err == nil {
		err = r.locked(ctx, func(h *hold) error { return h.begin(c, command) })
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep a copy of the workspace's files, so the command could not be taken back: %w", err)
	}
	c.end = sync.OnceValues(c.finish)
	var beating context.Context
	beating, c.stopBeating = context.WithCancel(r.lifetime)
	go r.owners.beatUntil(beating)

	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.running[c] = true
	return c, nil
}

func (h *hold) begin(c *Command, text string) error {
	if err := h.owners.join(); err != nil {
		return err
	}
	h.owners.beat()
	err := h.transact(func(t *txn) (err error) {
		c.id, err = t.ledger.BeginCommand(h.owners.self, c.chat, text, c.started)
		return err
	})
	if err != nil || !h.unflushed {
		return err
	}
	if err := h.flush(); err != nil {
		h.owners.abandon(c.id)
		return err
	}
	h.unflushed = false
	return nil
}

// Background says that the command has outlasted its call. Later changes are still its own,
// unless a command in the foreground or a Write made them.
func (c *Command) Background() { c.advance(ledger.Background) }

// advance cannot report a failure. The command then stays in its phase, and a reject can still be undone.
func (c *Command) advance(phase ledger.Phase) {
	r := c.review
	_ = r.refresh(r.lifetime, scanIfCommandsRun, c.id)
	_ = r.update(r.lifetime, func(t *txn) error { return t.ledger.Advance(c.id, phase) })
}

// EndTurn says that the user may be editing from now on. While the chat's commands run on,
// a change is listed under them but is mixed, so that rejecting it needs a yes.
func (r *Review) EndTurn(chat string) {
	for _, command := range r.runningCommands() {
		if command.chat == chat {
			command.advance(ledger.AfterTurn)
			command.stopBeating()
		}
	}
}

func (r *Review) runningCommands() []*Command {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Collect(maps.Keys(r.running))
}

// End records the command's last changes, and gives all that it changed. A second call gives the same.
func (c *Command) End() ([]event.FileLink, error) { return c.end() }

func (c *Command) finish() (links []event.FileLink, err error) {
	r := c.review
	err = r.refresh(r.lifetime, scanAlways, c.id)
	if err == nil {
		err = r.update(r.lifetime, func(t *txn) (err error) {
			links, err = t.finish(c.id, c.started)
			return err
		})
	}
	c.stopBeating()
	r.mutex.Lock()
	delete(r.running, c)
	r.mutex.Unlock()
	if err != nil {
		r.owners.abandon(c.id)
		return nil, fmt.Errorf("cannot record what the command changed; review will try again: %w", err)
	}
	return links, nil
}

// finish closes a command whose changes have all been observed.
func (t *txn) finish(command int64, started time.Time) ([]event.FileLink, error) {
	entries, err := t.ledger.OfCommand(command)
	if err != nil {
		return nil, err
	}
	changes := netChanges(entries)
	if err := t.traceAdditions(changes, started); err != nil {
		return nil, err
	}
	var links []event.FileLink
	for _, change := range changes {
		tracker := t.tracker(change.Path)
		summary := tracker.Compare(change.Before.Disk, change.After).Summary()
		if err := tracker.Err(); err != nil {
			return nil, err
		}
		links = append(links, event.FileLink{Path: shown(change.Path), Status: summary.Status, Added: summary.Added, Removed: summary.Removed})
	}
	return links, t.ledger.EndCommand(command)
}

// netChanges joins each file's entries into its first, and leaves out those that cancel.
func netChanges(entries []ledger.Entry) []ledger.Entry {
	var changes []ledger.Entry
	for _, entry := range entries {
		if last := len(changes) - 1; last >= 0 && changes[last].Path == entry.Path {
			changes[last].After = entry.After
		} else {
			changes = append(changes, entry)
		}
	}
	return slices.DeleteFunc(changes, func(e ledger.Entry) bool { return e.Before.Disk == e.After })
}
