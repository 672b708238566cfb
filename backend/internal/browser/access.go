package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/web"
)

// maxListed bounds each list that a page can fill.
const maxListed = 20

var errNotApproved = errors.New("the user has not approved this site")

// access decides what one browser may reach. Only a tab's navigation during a step asks the user: a page
// may load from dozens of hosts, so those are blocked and listed, and the model asks for what it needs.
type access struct {
	network web.Network
	allowed func(event.Site) bool
	// changed is called when the blocked sites change.
	changed func()
	step    atomic.Pointer[Step]
	// vetting counts the navigations that are held for a decision.
	vetting atomic.Int32

	mu      sync.Mutex
	granted map[event.Site]bool
	// lent are the sites that the user has opened or allowed in the preview. A subagent does not inherit them.
	lent map[event.Site]bool
	// blocked has the origin of each site that was refused unasked since the last report.
	blocked map[event.Site]string
	// failures say, by host and port, why the last request there failed. The browser knows only that it did.
	failures map[string]error
	// stopped is why the last navigation was not let through, and stoppedAt where it led.
	stopped   error
	stoppedAt string
	notes     []string
}

func newAccess(options Options, changed func()) *access {
	return &access{
		network: options.Network, allowed: options.Allowed, changed: changed, lent: map[event.Site]bool{},
		granted: map[event.Site]bool{}, blocked: map[event.Site]string{}, failures: map[string]error{},
	}
}

func (a *access) isGranted(site event.Site) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.granted[site]
}

func (a *access) permits(site event.Site) bool {
	a.mu.Lock()
	known := a.granted[site] || a.lent[site]
	a.mu.Unlock()
	return known || a.allowed(site)
}

// grant stores only one-time approvals. Access from a rule or the approval level ends when that changes.
func (a *access) grant(site event.Site) {
	if !a.allowed(site) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.granted[site] = true
	}
}

// check is a web.Ask that never prompts the user.
func (a *access) check(_ context.Context, site event.Site, address string) error {
	if a.permits(site) {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if u, err := url.Parse(address); err == nil && len(a.blocked) < maxListed {
		if a.blocked[site] == "" {
			a.changed()
		}
		a.blocked[site] = u.Scheme + "://" + strings.TrimSuffix(u.Host, ":443")
	}
	return errNotApproved
}

// allowNavigation decides on a tab's navigation before its request leaves, so that the page stays if the answer is no.
func (a *access) allowNavigation(ctx context.Context, address string) bool {
	ask := a.check
	if step := a.step.Load(); step != nil {
		ask = step.askAboutSite
	}
	u, err := web.ParseURL(address)
	if err == nil {
		_, err = a.network.Route(ctx, u, ask)
	}
	if err == nil {
		return true
	}
	err = fmt.Errorf("the browser did not go to %q: %w", clip.Line(address, maxName), err)
	a.mu.Lock()
	a.stopped, a.stoppedAt = err, address
	a.mu.Unlock()
	return false
}

func (a *access) takeStopped() (err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	err, a.stopped = a.stopped, nil
	return err
}

func endpointOf(u *url.URL) string {
	return strings.TrimSuffix(strings.TrimSuffix(u.Host, ":443"), ":80")
}

// record notes how a request ended. A nil error means success.
func (a *access) record(u *url.URL, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.failures) >= maxLog {
		clear(a.failures)
	}
	a.failures[endpointOf(u)] = err
}

// explain returns the cause behind the browser's code for a failed request.
func (a *access) explain(address, code string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if u, err := url.Parse(address); err == nil && a.failures[endpointOf(u)] != nil {
		return a.failures[endpointOf(u)]
	}
	return errors.New(code)
}

func (a *access) note(text string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.notes) < maxListed && !slices.Contains(a.notes, text) {
		a.notes = append(a.notes, text)
	}
}

func (a *access) takeNotes() []string {
	a.mu.Lock()
	notes, blocked := a.notes, a.blocked
	a.notes, a.blocked = nil, map[event.Site]string{}
	a.mu.Unlock()
	if err := a.takeStopped(); err != nil {
		notes = append(notes, "Note: "+err.Error()+".")
	}
	maps.DeleteFunc(blocked, func(site event.Site, _ string) bool { return a.permits(site) }) // a browser opens connections before it sends requests
	if len(blocked) > 0 {
		notes = append(notes, "Requests to these sites were blocked, since the user has not approved them: "+
			strings.Join(slices.Sorted(maps.Values(blocked)), ", ")+". If the page needs one, call BrowserAllow for it and reload.")
	}
	return notes
}
