package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"bottega/backend/event"
	"bottega/backend/internal/web"
)

var (
	errNoErrors      = errors.New("the page has no errors")
	errNoPage        = errors.New("the preview has no page open")
	errNotControlled = errors.New("the subagent is using this browser. Take it over first")
)

// controlled reports whether the browser takes the user's input.
func (b *Browser) controlled() bool { return b.own || b.screen.now().holders > 0 }

// TakeOver gives the user a subagent's browser, once its running step has ended, until ctx ends. Further steps wait meanwhile.
func (v View) TakeOver(ctx context.Context) error {
	held := false
	err := v.manage(ctx, func(*Step) error {
		v.screen.change(func(now *scene) { now.holders++ })
		held = true
		return nil
	})
	if held {
		defer v.handBack()
	}
	if err == nil {
		<-ctx.Done()
	}
	return err
}

// handBack returns the browser to the subagent. Only the page and its cookies remain from the user's session.
func (v View) handBack() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if p := v.process; p != nil {
		for _, t := range p.tabs {
			t.maskPasswords()
			t.edit(func() { t.log, t.problems, t.shown.list = nil, nil, nil })
		}
	}
	v.access.forgetUser()
	v.handedBack = true
	v.screen.change(func(now *scene) { now.holders-- })
}

// manage starts the browser if need be, and runs an action that may open or close tabs. It must not wait for a page.
func (b *Browser) manage(ctx context.Context, action func(*Step) error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := cmp.Or(ctx.Err(), b.set.admit(b)); err != nil {
		return err
	}
	defer b.awaitIdle()
	s := b.userStep(ctx, nil)
	defer s.cancel(nil)
	if err := s.wake(); err != nil {
		return err
	}
	if err := action(s); err != nil {
		return err
	}
	s.tab().assist(s.ctx)
	return nil
}

// followTabs shows a tab that a page has opened or closed for the user.
func (b *Browser) followTabs(p *process) {
	if !b.controlled() {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.userStep(p.ctx, nil)
	defer s.cancel(nil)
	if b.process == p && b.controlled() && s.syncTabs() == nil {
		s.tab().assist(s.ctx)
	}
}

// onPage returns a step in the current tab that holds no lock, so that a slow page blocks nothing else.
func (v View) onPage(ctx context.Context) (*Step, error) {
	if t := v.screen.now().tab; t != nil && t.life.Err() == nil {
		return v.userStep(ctx, t), nil
	}
	return nil, errNoPage
}

// Open goes to an address that the user has chosen, which allows its site.
func (v View) Open(ctx context.Context, address string) error {
	u, err := web.ParseURL(address)
	if err != nil {
		return err
	} else if !v.controlled() {
		return errNotControlled
	}
	v.access.forgetBlocked()
	if _, err := v.access.network.Route(ctx, u, v.access.allowForUser); err != nil {
		return err
	}
	return v.load(ctx, u)
}

// load gives a page that has crashed or hung a new tab. One that cannot be reached shows in the state.
func (v View) load(ctx context.Context, u *url.URL) error {
	v.mu.Lock()
	v.address = "" // so that it does not wake on its last page first
	v.mu.Unlock()
	err := v.manage(ctx, func(s *Step) error {
		if s.tab().isBroken() {
			return s.CloseTab(0)
		}
		return nil
	})
	if err != nil {
		return err
	}
	s, err := v.onPage(ctx)
	if err != nil {
		return err
	}
	defer s.cancel(nil)
	return unlessDialog(s.call("Page.navigate", params{"url": u.String()}, nil))
}

func unlessDialog(err error) error {
	if errors.Is(err, errDialog) {
		return nil
	}
	return err
}

// Move goes back or forward, reloads, or closes a popup.
func (v View) Move(ctx context.Context, move event.PreviewMove) error {
	t := v.screen.now().tab
	switch {
	case !v.controlled():
		return errNotControlled
	case t == nil:
		return errNoPage
	case move == event.PreviewClosePopup:
		return v.manage(ctx, func(s *Step) error { return s.CloseTab(0) })
	}
	s := v.userStep(ctx, t)
	defer s.cancel(nil)
	switch move {
	case event.PreviewBack:
		return unlessDialog(s.Travel(-1))
	case event.PreviewForward:
		return unlessDialog(s.Travel(1))
	case event.PreviewReload:
		v.access.forgetBlocked()
		if u, err := web.ParseURL(t.currentAddress()); err == nil && (t.isBroken() || t.life.Err() != nil) {
			return v.load(ctx, u)
		}
		return unlessDialog(s.Reload())
	}
	return fmt.Errorf("%q is not a navigation action", move)
}

// Allow lets pages reach a site of the state's Blocked. It then goes where the tab was stopped from going, or else reloads.
func (v View) Allow(ctx context.Context, name string) error {
	if !v.controlled() {
		return errNotControlled
	}
	if u := v.access.allowBlockedForUser(name); u != nil {
		return v.load(ctx, u)
	}
	return v.Move(ctx, event.PreviewReload)
}

// End ends the browser's process, and keeps its cookies.
func (v View) End() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.set.release(v.Browser)
	v.sleep()
	v.address = ""
	v.access.forgetUser()
	v.screen.change(func(now *scene) { now.tab, now.frame, now.frameAt = nil, nil, 0 })
}
