package checkout

import (
	"context"
	"sync"
	"time"

	"bottega/backend/fault"
)

// restAfter is long enough that briefly switching to another chat does not restart a language server.
const restAfter = 2 * time.Minute

// Presence is the service that a window uses to report which checkout it shows.
// A worktree that no window shows and no turn uses stops its idle processes.
type Presence struct {
	host *host
	// mu is held while the processes end, so that a new user waits for that.
	mu sync.Mutex
	// users holds the chats that are in a turn, and the contexts of the windows.
	users map[any]bool
	// timer is nil in the main checkout, whose idle processes are never stopped.
	timer *time.Timer
	life  context.Context
	end   context.CancelFunc
}

func newPresence(h *host) *Presence {
	p := &Presence{host: h, users: map[any]bool{}}
	p.life, p.end = context.WithCancel(context.Background())
	if h.name != "" {
		p.timer = time.AfterFunc(restAfter, fault.Contained("ending a worktree's idle processes", p.rest))
	}
	return p
}

// KeepAwake says that the checkout is on screen, and returns when ctx ends.
func (p *Presence) KeepAwake(ctx context.Context) {
	p.enter(ctx)
	defer p.leave(ctx)
	p.host.terminals.Wake()
	p.host.languages.servers.Wake()
	<-ctx.Done()
}

// Lifetime ends when the checkout closes.
func (c *Checkout) Lifetime() context.Context { return c.Presence.life }

// Rest ends the checkout's idle processes now, unless it is in use.
func (c *Checkout) Rest() { c.Presence.rest() }

func (p *Presence) enter(user any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.users[user] = true
}

func (p *Presence) leave(user any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.users, user)
	p.postpone()
}

func (p *Presence) postpone() {
	if p.timer != nil && p.life.Err() == nil {
		p.timer.Reset(restAfter)
	}
}

// rest reschedules itself, because a running command may end at any time.
func (p *Presence) rest() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.users) > 0 || p.life.Err() != nil {
		return
	}
	defer p.postpone()
	p.host.languages.servers.Rest()
	p.host.web.browsers.Rest()
	p.host.agents.Rest()
	if p.host.terminals.Rest(); len(p.host.terminals.Busy()) == 0 {
		p.host.guard.Sandbox.Rest()
		p.host.review.Rest()
	}
}

func (p *Presence) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.end(); p.timer != nil {
		p.timer.Stop()
	}
}
