package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/web"
)

// These limits exclude time spent waiting for the user.
const (
	stepTimeout = time.Minute
	// loadPatience is how long a step waits for a page to load, and fetchPatience for the requests that it has set off.
	loadPatience  = 15 * time.Second
	fetchPatience = 3 * time.Second
	pollInterval  = 25 * time.Millisecond
)

// nextFrame lets the page's handlers and the rendering that they ask for run. A covered window draws no frames.
const nextFrame = `new Promise(done => {
	const tell = () => done(document.readyState);
	requestAnimationFrame(() => setTimeout(tell));
	setTimeout(tell, 100);
})`

var errSlow = fmt.Errorf("the page did not respond within %v. Navigate again, or close its tab with BrowserTabs", stepTimeout)

// Step is one action on a browser, in its current tab.
type Step struct {
	browser *Browser
	ctx     context.Context
	cancel  context.CancelCauseFunc
	// pinned, if set, is its tab whichever is the current one, and the step then does not hold the browser's lock.
	pinned *tab

	// asking is held while waiting for the user, when the step's clock is paused.
	asking sync.Mutex
	ask    web.Ask
	// denied keeps a page that tries again from asking again.
	denied map[event.Site]error
	timer  *time.Timer
	asked  atomic.Int64 // nanoseconds spent on that
	began  time.Time
}

// Report describes the browser after a step. Every field but Notes comes from the pages, and is untrusted.
type Report struct {
	URL, Title string
	// Tabs describes each tab, if there are several.
	Tabs []string
	// Dialog describes the dialog that is open. There is then no Tree.
	Dialog, Tree string
	// Problems are the errors and failed requests since the last report.
	Problems []string
	Notes    []string
	// Skipped is set when the action was not run, because the user had taken over the browser.
	Skipped bool
}

func (b *Browser) begin(ctx context.Context, ask web.Ask) *Step {
	s := &Step{browser: b, ask: ask, denied: map[event.Site]error{}, began: time.Now()}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	s.timer = time.AfterFunc(stepTimeout, func() { s.cancel(errSlow) })
	b.access.step.Store(s)
	return s
}

// userStep asks nobody about a site, and makes no report. Its cancel must be called.
func (b *Browser) userStep(ctx context.Context, pinned *tab) *Step {
	s := &Step{browser: b, pinned: pinned, began: time.Now()}
	ctx, stop := context.WithTimeoutCause(ctx, stepTimeout, errHung)
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	context.AfterFunc(s.ctx, stop)
	return s
}

// end withdraws a question that is still open, and waits for that.
func (s *Step) end() {
	s.browser.access.step.Store(nil)
	s.cancel(nil)
	s.asking.Lock()
	defer s.asking.Unlock()
	s.timer.Stop()
}

// askAboutSite asks the user about a site, unless it is allowed already. An approval holds for as long as this browser.
func (s *Step) askAboutSite(_ context.Context, site event.Site, address string) error {
	access := s.browser.access
	s.asking.Lock()
	defer s.asking.Unlock()
	if access.permits(site) {
		return nil
	} else if s.ctx.Err() != nil || s.denied[site] != nil {
		return cmp.Or(s.denied[site], errNotApproved)
	}
	s.timer.Stop()
	began := time.Now()
	err := s.ask(s.ctx, site, address)
	s.asked.Add(int64(time.Since(began)))
	s.timer.Reset(stepTimeout)
	if s.denied[site] = err; err == nil {
		access.grant(site)
	}
	return err
}

// clock is how long the step has taken. It waits for the answer to an open question.
func (s *Step) clock() time.Duration {
	s.asking.Lock()
	defer s.asking.Unlock()
	return time.Since(s.began) - time.Duration(s.asked.Load())
}

func (s *Step) run(action func(*Step) error) (Report, error) {
	if err := s.wake(); err != nil {
		return Report{}, err
	}
	before := s.tab().openDialog()
	s.tab().forgetFetches()
	err := action(s)
	if errors.Is(err, errDialog) && s.tab().openDialog() != before {
		err = nil // the action opened it, and cannot end until it is answered
	}
	if err == nil {
		err = s.settle()
	}
	if err != nil {
		return Report{}, err
	}
	return s.report()
}

// settle waits until the current tab, which may be one that the action has opened, is quiet twice in a row.
func (s *Step) settle() error {
	for began, quiet := s.clock(), 0; ; {
		if err := s.syncTabs(); err != nil {
			return err
		}
		var state string
		err := s.evaluate(nextFrame, &state) // it fails if the page goes away meanwhile
		if errors.Is(err, errDialog) {
			return nil
		}
		waited := s.clock() - began
		loading, fetching := s.tab().activity()
		if loading = loading || state != "complete" || s.browser.access.vetting.Load() > 0; loading || fetching && waited < fetchPatience {
			quiet = 0
		} else if quiet++; quiet == 2 {
			return nil
		}
		if loading && waited > loadPatience {
			s.browser.access.note("The page is still loading. BrowserWait can wait for a text.")
			return nil
		}
		if err := s.pause(pollInterval); err != nil {
			return err
		}
	}
}

func (s *Step) pause(length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-s.ctx.Done():
		return context.Cause(s.ctx)
	}
}

func (s *Step) report() (report Report, err error) {
	if report.Tree, err = s.snapshot(); err != nil && !errors.Is(err, errDialog) {
		if s.ctx.Err() != nil {
			return report, err
		}
		s.browser.access.note(fmt.Sprintf("The page could not be read (%v). Call BrowserSnapshot, or reload it.", err))
	}
	if err := s.syncTabs(); err != nil {
		return report, err
	}
	p, current := s.browser.process, s.tab()
	report.URL, report.Title = current.url, clip.Line(current.title, maxName)
	if dialog := current.openDialog(); dialog != nil {
		report.Dialog = fmt.Sprintf("%s %q", dialog.Type, clip.Line(dialog.Message, maxText))
	}
	for n, t := range p.tabs {
		report.Problems = append(report.Problems, t.takeProblems()...)
		if mark := map[bool]string{true: " (current)"}[t == current]; len(p.tabs) > 1 {
			report.Tabs = append(report.Tabs, fmt.Sprintf("%d%s: %q %s", n+1, mark, clip.Line(t.title, maxName), clip.Line(t.url, maxName)))
		}
	}
	report.Notes = s.browser.access.takeNotes()
	return report, nil
}
