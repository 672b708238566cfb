package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"bottega/backend/fault"
	"bottega/backend/internal/clip"
)

const (
	blank                       = "about:blank"
	maxTabs                     = 10
	defaultWidth, defaultHeight = 1280, 800
)

var errUnresponsive = errors.New("the new tab did not respond. Call again")

type targetInfo struct{ TargetID, Type, Subtype, URL, Title, BrowserContextID string }

func (s *Step) tab() *tab {
	if s.pinned != nil {
		return s.pinned
	}
	return s.browser.process.current
}

// show makes a tab the current one.
func (p *process) show(t *tab) {
	p.current = t
	p.owner.screen.change(func(now *scene) { now.tab, now.popup = t, len(p.tabs) > 1 })
}

// syncTabs follows the tabs that pages and the user have opened or closed. A new one becomes the current one.
func (s *Step) syncTabs() error {
	p := s.browser.process
	var found struct{ TargetInfos []targetInfo }
	if err := p.call(s.ctx, "Target.getTargets", params{}, &found); err != nil {
		return err
	}
	open := slices.DeleteFunc(found.TargetInfos, func(info targetInfo) bool {
		return info.Type != "page" || info.Subtype != "" || info.BrowserContextID != p.profile || slices.Contains(p.closed, info.TargetID)
	})
	for _, t := range slices.Clone(p.tabs) {
		if at := slices.IndexFunc(open, func(info targetInfo) bool { return info.TargetID == t.id }); at >= 0 {
			t.url, t.title = cmp.Or(open[at].URL, blank), open[at].Title
			open = slices.Delete(open, at, at+1)
		} else {
			p.remove(t)
		}
	}
	for _, info := range open {
		switch err := s.adopt(info, loadPatience); {
		case s.ctx.Err() != nil:
			return context.Cause(s.ctx)
		case errors.Is(err, errUnresponsive): // after any other, it has closed itself
			p.access.note(fmt.Sprintf("A new tab at %q did not respond, as when it opens a dialog at once, and was closed. Open that address with BrowserNavigate.", clip.Line(info.URL, maxName)))
		}
	}
	if len(p.tabs) == 0 {
		return s.NewTab()
	}
	return nil
}

func (p *process) remove(t *tab) {
	t.close()
	p.tabs = slices.DeleteFunc(p.tabs, func(other *tab) bool { return other == t })
	if p.current != t {
		p.show(p.current)
	} else if len(p.tabs) > 0 {
		p.show(p.tabs[len(p.tabs)-1])
	}
}

func (s *Step) adopt(info targetInfo, patience time.Duration) error {
	p := s.browser.process
	if len(p.tabs) >= maxTabs {
		p.access.note(fmt.Sprintf("A new tab was closed, since %d are open. Close some with BrowserTabs.", maxTabs))
		return p.call(s.ctx, "Target.closeTarget", params{"targetId": info.TargetID}, nil)
	}
	t := newTab(info, s.browser)
	ctx, closeTab := chromedp.NewContext(p.ctx, chromedp.WithTargetID(target.ID(info.TargetID)), chromedp.WithListener(t.handleEvent))
	t.life = ctx
	context.AfterFunc(ctx, s.browser.screen.touch)
	t.close = func() {
		p.closed = append(p.closed, t.id)
		closeTab()
	}
	if err := s.attach(ctx, patience); err != nil {
		t.close()
		return err
	}
	// A popup may have navigated between being listed and being attached.
	var now struct{ TargetInfo targetInfo }
	_ = p.call(s.ctx, "Target.getTargetInfo", params{"targetId": t.id}, &now) // it may have closed itself
	t.edit(func() {
		if t.target = chromedp.FromContext(ctx).Target; t.address == info.URL {
			t.address = cmp.Or(now.TargetInfo.URL, blank)
		}
	})
	p.tabs = append(p.tabs, t)
	p.show(t)
	if err := s.call("Page.setInterceptFileChooserDialog", params{"enabled": true}, nil); err != nil || p.visible {
		return err
	}
	if s.browser.own {
		return s.call("Emulation.setDeviceMetricsOverride", metricsOf(s.browser.screen.now().size), nil)
	}
	return s.Resize(defaultWidth, defaultHeight)
}

// attach goes on for as long as the tab's context, so after a failure the tab must be closed.
func (s *Step) attach(tab context.Context, patience time.Duration) error {
	attached := make(chan error, 1)
	go func() {
		defer fault.Survive("opening a tab") // the wait then times out
		// The first call attaches. With no cache, a reload shows the code as it is now.
		_, err := chromedp.Call(tab, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: true})
		attached <- err
	}()
	for began := s.clock(); s.ctx.Err() == nil && s.clock()-began < patience; {
		select {
		case err := <-attached:
			if err != nil {
				return errors.New("the browser's tab did not open. Call again")
			}
			return nil
		case <-time.After(pollInterval):
		}
	}
	return errUnresponsive
}

// NewTab opens a blank tab, and makes it the current one.
func (s *Step) NewTab() error {
	p := s.browser.process
	if len(p.tabs) >= maxTabs {
		return fmt.Errorf("%d tabs are open, which is the limit. Close one first", maxTabs)
	}
	info := targetInfo{URL: blank}
	if err := p.call(s.ctx, "Target.createTarget", params{"url": info.URL, "browserContextId": p.profile}, &info); err != nil {
		return err
	}
	return s.adopt(info, stepTimeout)
}

// numbered finds a tab by its number, from 1. 0 is the current one.
func (s *Step) numbered(number int) (*tab, error) {
	switch tabs := s.browser.process.tabs; {
	case number == 0:
		return s.tab(), nil
	case number < 0 || number > len(tabs):
		return nil, fmt.Errorf("there is no tab %d. Give a number from 1 to %d", number, len(tabs))
	default:
		return tabs[number-1], nil
	}
}

// SelectTab makes a tab the current one.
func (s *Step) SelectTab(number int) error {
	t, err := s.numbered(number)
	if err != nil {
		return err
	}
	s.browser.process.show(t)
	return s.browser.process.call(s.ctx, "Target.activateTarget", params{"targetId": t.id}, nil)
}

// CloseTab closes a tab. A blank one replaces the last.
func (s *Step) CloseTab(number int) error {
	t, err := s.numbered(number)
	if err == nil && len(s.browser.process.tabs) == 1 {
		err = s.NewTab()
	}
	if err != nil {
		return err
	}
	s.browser.process.remove(t)
	return s.SelectTab(0)
}
