package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/web"
)

const (
	// tidyTimeout bounds a command that no step waits for.
	tidyTimeout    = 3 * time.Second
	maxScreenshots = 3
)

// Browser is one subagent's browser, or the user's own. It outlives its process, and restarts on the same page with the same cookies.
type Browser struct {
	set    *Set
	access *access
	// own is set for the user's own, which no subagent drives.
	own       bool
	screen    *screen
	passwords passwords
	// casting is held while its frames are sent.
	casting sync.Mutex

	// mu is held for the whole of a step.
	mu      sync.Mutex
	process *process
	idle    *time.Timer
	// steps counts them, so that an idle timer can tell that it is late.
	steps int
	// refs counts the refs given out. None is used twice, so that a stale one cannot hit another element.
	refs int
	// address and cookies are what it wakes with.
	address string
	cookies json.RawMessage
	// handedBack is set when the user has controlled the browser since the last step.
	handedBack bool
	// screenshots are the latest that a subagent has taken.
	screenshots []llm.Image
}

// KeepScreenshot keeps one for the subagent's parent.
func (b *Browser) KeepScreenshot(image llm.Image) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.screenshots = append(b.screenshots[max(0, len(b.screenshots)-maxScreenshots+1):], image)
}

// TakeScreenshots returns those that have been kept since it was last called.
func (b *Browser) TakeScreenshots() (images []llm.Image) {
	b.mu.Lock()
	defer b.mu.Unlock()
	images, b.screenshots = b.screenshots, nil
	return images
}

// claim locks mu, once the user does not hold the browser.
func (b *Browser) claim(ctx context.Context) error {
	for {
		if _, err := b.screen.await(ctx, func(now scene) bool { return now.holders == 0 }); err != nil {
			return err
		}
		if b.mu.Lock(); b.screen.now().holders == 0 {
			return nil
		}
		b.mu.Unlock()
	}
}

// inView reports whether the user sees or holds it, so that it must stay awake.
func (b *Browser) inView() bool {
	now := b.screen.now()
	return now.watchers+now.holders > 0
}

// Granted reports whether the user has allowed this browser a site.
func (b *Browser) Granted(site event.Site) bool { return b.access.isGranted(site) }

// Locate is web.Network.Locate.
func (b *Browser) Locate(site event.Site) event.Site { return b.access.network.Locate(site) }

// Do runs one action, waits for the page to settle, and reports on it. While it runs, ask is called for navigations to new sites.
func (b *Browser) Do(ctx context.Context, ask web.Ask, action func(*Step) error) (Report, error) {
	if err := b.claim(ctx); err != nil {
		return Report{}, err
	}
	defer b.mu.Unlock()
	if err := b.set.admit(b); err != nil {
		return Report{}, err
	}
	defer b.awaitIdle()
	s := b.begin(ctx, ask)
	defer s.end()
	skipped := b.handedBack // the model chose the action for a page that may be gone
	if b.handedBack = false; skipped {
		action = func(*Step) error { return nil }
	}
	report, err := s.run(action)
	report.Skipped = skipped
	if s.ctx.Err() != nil {
		b.stopLoading()
	}
	switch {
	case ctx.Err() != nil:
		return Report{}, ctx.Err()
	case err == nil:
		b.address = report.URL
	case b.process != nil && b.process.gone():
		err = errors.New("the browser was closed, or crashed. Call again to start another")
	case s.ctx.Err() != nil:
		err = context.Cause(s.ctx)
	}
	return report, err
}

// stopLoading cancels a navigation that a step left in progress, because it would block every later command.
func (b *Browser) stopLoading() {
	if p := b.process; p != nil && p.current != nil {
		ctx, cancel := context.WithTimeout(p.ctx, tidyTimeout)
		defer cancel()
		_ = send(ctx, p.current.target.Call, "Page.stopLoading", params{}, nil) // the next step reports a hung tab
	}
}

func (b *Browser) awaitIdle() {
	if b.idle != nil {
		b.idle.Stop()
	}
	if b.process == nil {
		b.set.release(b)
		return
	}
	b.steps++
	steps := b.steps
	b.idle = time.AfterFunc(idleTimeout, func() {
		defer fault.Survive("ending an idle browser")
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.steps == steps && b.inView() {
			b.awaitIdle()
		} else if b.steps == steps {
			b.set.release(b)
			b.sleep()
		}
	})
}

// sleep ends the process, and keeps its cookies in memory.
func (b *Browser) sleep() {
	if p := b.process; p != nil {
		ctx, cancel := context.WithTimeout(context.Background(), tidyTimeout)
		defer cancel()
		var kept struct{ Cookies json.RawMessage }
		_ = p.call(ctx, "Storage.getCookies", params{"browserContextId": p.profile}, &kept) // after an error, it restarts without cookies
		b.cookies = kept.Cookies
		if p.current != nil {
			b.address = p.current.currentAddress()
		}
	}
	b.stop()
}

func (b *Browser) stop() {
	if b.idle != nil {
		b.idle.Stop()
	}
	if b.process != nil {
		b.process.end()
		b.process = nil
	}
}

// wake starts a process if there is none, and returns it to the last one's page.
func (s *Step) wake() (err error) {
	b := s.browser
	if b.process != nil && !b.process.gone() {
		return s.syncTabs()
	}
	b.stop()
	if b.process, err = launch(s.ctx, b); err != nil {
		return err
	}
	kept := "without its cookies"
	if b.cookies != nil && b.process.call(s.ctx, "Storage.setCookies", params{"browserContextId": b.process.profile, "cookies": b.cookies}, nil) == nil {
		kept = "with its cookies"
	}
	b.cookies = nil
	if err := s.syncTabs(); err != nil || b.address == "" {
		return err
	}
	b.access.note(fmt.Sprintf("The browser had exited, and was restarted %s. Its page was reloaded; other tabs, stored data and earlier refs are gone.", kept))
	if u, err := web.ParseURL(b.address); err == nil && s.Navigate(u) == nil {
		_ = s.settle() // a page that is gone shows in the report
	}
	return nil
}
