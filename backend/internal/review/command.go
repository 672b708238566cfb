package review

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/review/evidence"
	"bottega/backend/internal/review/ledger"
)

// Command is a shell command whose changes to the workspace are being recorded.
type Command struct {
	review *Review
	id     int64
	chat   string
	// recorder is nil unless the command is traced.
	recorder *evidence.Recorder
	// inherited is what the chat's earlier commands had left open.
	inherited evidence.OpenFiles
	// stopBeating stops the heartbeat once the time of a crash no longer needs to be known precisely.
	stopBeating context.CancelFunc
	end         func() (event.CommandChanges, error)
	// named holds the paths and commands that a hosted agent has reported.
	named sync.Map
}

// BeginCommand returns once every covered file can be restored. Earlier changes are not attributed to the command.
// If it is traced, every call must be passed to Observe.
func (r *Review) BeginCommand(ctx context.Context, chat, text string, traced bool) (*Command, error) {
	c, stored := &Command{review: r, chat: chat}, ledger.Command{Owner: r.owners.self, Chat: chat, Text: text, Evidence: ledger.Untraced}
	if traced {
		stored.Evidence, stored.Boot = ledger.Traced, bootID()
	}
	// It starts before the scan, or a file that changes meanwhile would look old.
	started := time.Now()
	err := r.refresh(ctx, scanAlways)
	if err == nil {
		err = r.locked(ctx, func(h *heldLock) error { return h.begin(c, stored, started) })
	}
	if err == nil && traced {
		if err = c.startRecording(started); err != nil {
			r.owners.abandon(c.id)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot back up the workspace's files, so the command could not be reverted: %w", err)
	}
	c.end = sync.OnceValues(c.finish)
	var beating context.Context
	beating, c.stopBeating = context.WithCancel(r.lifetime)
	go c.beatUntil(beating)

	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.running[c.id] = c
	return c, nil
}

func (h *heldLock) begin(c *Command, stored ledger.Command, started time.Time) error {
	if err := h.owners.join(); err != nil {
		return err
	}
	h.owners.beat()
	h.keepReserve()
	if stored.Evidence == ledger.Untraced {
		started = time.Now() // how long it runs is evidence, and the first copy can be slow
	}
	err := h.transact(func(t *txn) (err error) {
		c.id, err = t.ledger.BeginCommand(stored, started)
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

func (c *Command) startRecording(started time.Time) error {
	r := c.review
	reader, err := r.reader()
	if err != nil {
		return err
	}
	c.recorder = evidence.NewRecorder(evidence.Options{
		Workspace: r.ws, Dir: r.traceDir(c.id), DataDir: r.dir, Started: started, Coverage: r.snapshot.Coverage(reader),
		Room: func() int64 {
			used, _ := r.usage(reader) // free disk space is also a limit
			return r.snapshot.Quota - used
		},
	})
	r.mutex.Lock()
	c.inherited = r.leftOpen[c.chat]
	r.mutex.Unlock()
	c.recorder.Inherit(c.inherited)
	return nil
}

// handOn passes the files that this command leaves open to the chat's later commands.
func (c *Command) handOn() {
	r, open := c.review, c.recorder.LeftOpen()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for rel, op := range r.leftOpen[c.chat] {
		if _, checked := c.inherited[rel]; !checked {
			open[rel] = op
		}
	}
	if r.leftOpen[c.chat] = open; len(open) == 0 {
		delete(r.leftOpen, c.chat)
	}
}

// Observe records a call of a traced command, and saves what that is about to destroy.
func (c *Command) Observe(call writetrace.Call) { c.recorder.Observe(call) }

// Claim attributes to the command a file that Bottega created to replace one that the command wrote.
func (c *Command) Claim(rel string) {
	if c.recorder != nil {
		c.recorder.Claim(rel)
	}
}

// Name treats a path or shell command as part of the command's text. This is used as evidence only when there is no trace.
func (c *Command) Name(text string) { c.named.Store(text, true) }

// Background records that the command keeps running after its call, and returns its changes so far.
// If it fails, the command stays in the foreground and End tries again.
func (c *Command) Background() (event.CommandChanges, error) { return c.detach(time.Time{}) }

// LeaveJobs is Background for a command that has ended but left processes running.
func (c *Command) LeaveJobs() (event.CommandChanges, error) { return c.detach(time.Now()) }

func (c *Command) detach(ended time.Time) (event.CommandChanges, error) {
	return c.conclude(func(t *txn) (event.CommandChanges, error) {
		changes, err := t.sumUp(c.id, ended)
		if err != nil {
			return changes, err
		}
		return changes, t.ledger.Background(c.id)
	})
}

func (c *Command) conclude(store func(*txn) (event.CommandChanges, error)) (changes event.CommandChanges, err error) {
	r := c.review
	if err = r.refresh(r.lifetime, scanAlways); err == nil {
		err = r.update(r.lifetime, func(t *txn) (err error) {
			changes, err = store(t)
			return err
		})
	}
	return changes, err
}

func (r *Review) runningCommands() []*Command {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Collect(maps.Values(r.running))
}

func (r *Review) ownCommand(id int64) *Command {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.running[id]
}

// End records the command's last changes, and returns all that it changed. A second call returns the same.
func (c *Command) End() (event.CommandChanges, error) { return c.end() }

func (c *Command) finish() (event.CommandChanges, error) {
	r, ended := c.review, time.Now()
	changes, err := c.conclude(func(t *txn) (event.CommandChanges, error) { return t.finish(c.id, ended) })
	c.stopBeating()
	r.mutex.Lock()
	delete(r.running, c.id)
	r.mutex.Unlock()
	if c.recorder != nil {
		c.handOn()
		c.recorder.Close()
	}
	if err != nil {
		r.owners.abandon(c.id)
		return event.CommandChanges{}, fmt.Errorf("cannot record what the command changed; review will try again: %w", err)
	}
	return changes, nil
}
