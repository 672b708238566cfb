package chat

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"bottega/backend/event"
)

var errBusy = errors.New("this chat is still running; wait for it to finish, or stop it")

// running holds the chats that this process is running. A file lock for each chat keeps other processes from running it.
type running struct {
	host    Host
	lockDir string
	// lifetime ends when the Set is closed, which then waits for work.
	lifetime context.Context
	end      context.CancelFunc
	work     sync.WaitGroup

	mu    sync.Mutex
	turns map[string]*turn
}

func (r *running) find(chat string) *turn {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.turns[chat]
}

// holding calls work with the conversation if the chat is running, and otherwise with nil. No turn starts or ends meanwhile.
func (r *running) holding(chat string, work func(*conversation) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if t := r.turns[chat]; t != nil && t == t.root.turn {
		return work(t.root)
	}
	return work(nil)
}

func (r *running) subagentsOf(parent *turn) (ids []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, t := range r.turns {
		if t != parent && t.root.turn == parent {
			ids = append(ids, id)
		}
	}
	return ids
}

// claim registers a turn, which ends with ctx and must be released. ready runs first, before the turn is visible to others.
func (r *running) claim(ctx context.Context, t *turn, ready func() error) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lifetime.Err() != nil {
		return errors.New("the folder has been closed")
	}
	if err := ready(); err != nil {
		return err
	}
	if t.lock, err = r.lock(t.id.Chat); err != nil {
		return err
	}
	t.ctx, t.cancel = context.WithCancel(ctx)
	r.turns[t.id.Chat] = t
	r.work.Add(1)
	return nil
}

// release frees the chat before announcing the end, so that a client can send the next message at once.
func (r *running) release(t *turn, ending *event.Event) {
	t.cancel()
	r.mu.Lock()
	delete(r.turns, t.id.Chat)
	_ = t.lock.Close() // the lock is released at exit anyway
	if ending != nil {
		r.host.Publish(*ending)
	}
	r.mu.Unlock()
	r.host.Publish(event.Event{Type: event.ChatsChanged})
	close(t.ended)
	r.work.Done()
}

func (r *running) lock(chat string) (*flock.Flock, error) {
	if !filepath.IsLocal(chat) || filepath.Base(chat) != chat {
		return nil, fmt.Errorf("%q is not a chat ID", chat)
	}
	if err := os.MkdirAll(r.lockDir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(r.lockDir, chat))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, errBusy
	}
	return lock, nil
}

// close stops every turn and waits for them to end.
func (r *running) close() {
	r.mu.Lock()
	r.end()
	r.mu.Unlock()
	r.work.Wait()
}
