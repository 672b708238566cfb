// Package browser drives Chromium, Chrome or Edge for subagents and for the user's preview.
// Pages reach the network only through Bottega's proxy, which limits them to the approved sites.
package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/web"
)

const (
	maxRunning  = 4
	idleTimeout = 15 * time.Minute
)

// Options are what a Set needs. Each is called only once a browser is used.
type Options struct {
	Network web.Network
	// Allowed reports whether the gate allows a site without asking.
	Allowed     func(event.Site) bool
	Settings    func() (setting.WebSettings, error)
	Environment func(context.Context) ([]string, error)
}

// Set is the browsers of one workspace.
type Set struct {
	options Options

	mu       sync.Mutex
	browsers map[string]*Browser
	// running are those that have a process or are starting one, the longest unused first.
	running []*Browser
	closed  bool
}

// NewSet starts nothing.
func NewSet(options Options) *Set { return &Set{options: options, browsers: map[string]*Browser{}} }

// Of returns the browser of a chat, which starts with its first step.
func (s *Set) Of(chat string) *Browser {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.browsers[chat] == nil {
		screen := newScreen()
		s.browsers[chat] = &Browser{set: s, own: chat == "", screen: screen, access: newAccess(s.options, screen.touch)}
	}
	return s.browsers[chat]
}

// admit marks b as running and just used. At the limit, it suspends the least recently used browser.
func (s *Set) admit(b *Browser) error {
	oldest, err := s.makeRoom(b)
	if oldest != nil {
		oldest.sleep()
		oldest.mu.Unlock()
	}
	return err
}

// makeRoom returns the browser that must be suspended, if any, with its lock held.
func (s *Set) makeRoom(b *Browser) (oldest *Browser, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errors.New("the folder has been closed")
	}
	s.drop(b)
	for n := 0; oldest == nil && len(s.running) >= maxRunning; n++ {
		if n == len(s.running) {
			return nil, fmt.Errorf("%d browsers are in use, which is the limit. Call again in a moment", maxRunning)
		}
		if !s.running[n].inView() && s.running[n].mu.TryLock() {
			oldest = s.running[n]
			s.drop(oldest)
		}
	}
	s.running = append(s.running, b)
	return oldest, nil
}

func (s *Set) drop(b *Browser) {
	s.running = slices.DeleteFunc(s.running, func(other *Browser) bool { return other == b })
}

func (s *Set) release(b *Browser) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(b)
}

// Rest ends the browsers' processes, and keeps their cookies.
func (s *Set) Rest() {
	s.mu.Lock()
	running := slices.Clone(s.running)
	s.mu.Unlock()
	for _, b := range running {
		b.mu.Lock()
		if !b.inView() {
			s.release(b)
			b.sleep()
		}
		b.mu.Unlock()
	}
}

// Close ends every browser and removes its profile. No step may be running.
func (s *Set) Close() {
	s.mu.Lock()
	s.closed = true
	all := slices.Collect(maps.Values(s.browsers))
	s.mu.Unlock()
	var ending sync.WaitGroup
	for _, b := range all {
		ending.Go(func() {
			defer fault.Survive("ending a browser")
			b.mu.Lock()
			defer b.mu.Unlock()
			b.stop()
		})
	}
	ending.Wait()
}
