package chat

import (
	"cmp"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/guard/policy"
)

// modes holds a running chat's permissions, which the user may change while its subagents read them.
type modes struct {
	mu     sync.Mutex
	rights policy.Rights
}

// Mode is a chat's mode.
func (s *Set) Mode(chat string) (event.Mode, error) { return s.options.Store.Mode(chat) }

// SetMode sets a chat's mode for the user. In a running turn, it applies from the next call.
func (s *Set) SetMode(chat string, mode event.Mode) error {
	mode, err := event.ParseMode(string(mode))
	if err != nil {
		return err
	}
	return s.running.holding(chat, func(c *conversation) error { // so that no turn begins with the old mode and misses the new
		if c != nil {
			return c.enter(mode, true)
		}
		return s.options.storeMode(chat, mode)
	})
}

func (o Options) storeMode(chat string, mode event.Mode) error {
	defer o.steeringChanged(chat)
	return o.Store.SetMode(chat, mode)
}

func (o Options) steeringChanged(chat string) {
	o.Host.Publish(event.Event{Type: event.SteeringChanged, Chat: chat})
}

func (c *conversation) loadMode() error {
	mode, err := c.Store.Mode(c.id.Chat)
	c.modes.rights = policy.Rights{Mode: mode, Granted: mode}
	return err
}

func (c *conversation) enter(mode event.Mode, byUser bool) error {
	c.modes.mu.Lock()
	defer c.modes.mu.Unlock()
	if err := c.storeMode(c.id.Chat, mode); err != nil {
		return err
	}
	if c.modes.rights.Mode = mode; byUser {
		c.modes.rights.Granted = mode
	}
	return nil
}

// reenter restores the mode of a read-only turn, so that editing its message does not start making changes.
func (c *conversation) reenter(number int) error {
	items, err := c.Store.Items(c.id.Chat)
	for _, item := range items {
		if item.Turn == number && (item.Mode != "" || item.Plan) { // earlier releases marked only the plan
			return c.enter(cmp.Or(item.Mode, event.PlanMode), true)
		}
	}
	return err
}

func (c *conversation) rights() policy.Rights {
	c.modes.mu.Lock()
	defer c.modes.mu.Unlock()
	return c.modes.rights
}
