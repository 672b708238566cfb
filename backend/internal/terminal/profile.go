package terminal

import (
	"context"
	"fmt"
	"sync"
	"time"

	"bottega/backend/fault"
	"bottega/backend/internal/chans"
	"bottega/backend/internal/proc/loginenv"
)

const slowNotice = "Your shell's profile is slow to load. Commands wait for it, so that they get your PATH."

// slowProfile is how long the login shell may take before the user is told. Tests shorten it.
var slowProfile = 5 * time.Second

// profile is the answer of the user's login shell, which is asked at most once.
type profile struct {
	given []string
	warn  func(string)

	once       sync.Once
	closing    context.Context
	cancel     context.CancelFunc
	slow, done chan struct{}
	login      loginenv.Login // fixed once done is closed
}

func newProfile(given []string, warn func(string)) *profile {
	p := &profile{given: given, warn: warn, slow: make(chan struct{}), done: make(chan struct{})}
	p.login = loginenv.Login{Env: given, End: func() {}}
	p.closing, p.cancel = context.WithCancel(context.Background())
	return p
}

func (p *profile) ask() {
	p.once.Do(func() {
		notice := time.AfterFunc(slowProfile, func() {
			p.warn(slowNotice)
			close(p.slow)
		})
		go func() {
			defer close(p.done)
			defer fault.Survive("asking the login shell")
			defer notice.Stop()
			var err error
			if p.login, err = loginenv.Ask(p.closing, p.given); err != nil && p.closing.Err() == nil {
				p.warn(fmt.Sprintf("Commands run without your shell's profile, so programs on its PATH may be missing: %v.", err))
			}
		}()
	})
}

// await starts the login shell and waits for its answer. If that is slow, onSlow is called with the reason, unless it is nil.
func (p *profile) await(ctx context.Context, onSlow func(notice string)) error {
	p.ask()
	for slow := p.slow; !p.answered() && ctx.Err() == nil; {
		select {
		case <-slow:
			if slow = nil; onSlow != nil {
				onSlow(slowNotice)
			}
		case <-p.done:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func (p *profile) answered() bool { return chans.Closed(p.done) }

func (p *profile) close() {
	p.cancel()
	p.once.Do(func() { close(p.done) })
	<-p.done
	p.login.End()
}
