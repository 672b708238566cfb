package browser

import (
	"context"
	"sync"
	"time"

	"bottega/backend/event"
)

// screen is what a window may see of a browser, while steps run too. Only the latest frame is kept,
// so a slow window skips frames and never falls behind. Nothing else is locked while mu is held.
type screen struct {
	mu sync.Mutex
	// changed is closed, and replaced, at each change.
	changed chan struct{}
	scene
}

type scene struct {
	// serial counts the changes, and the next three say when their part last changed.
	serial, frameAt, stateAt, copiedAt int
	// inputAt is when the user last gave the page input.
	inputAt int
	frame   *event.PreviewFrame
	copied  string

	tab   *tab
	popup bool
	size  event.PreviewSize
	// watchers and holders count the windows that show the browser, and those that have taken it over.
	watchers, holders int
}

func newScreen() *screen {
	return &screen{changed: make(chan struct{}), scene: scene{serial: 1, stateAt: 1}}
}

// look also returns a channel that closes at the next change.
func (s *screen) look() (scene, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scene, s.changed
}

func (s *screen) now() scene {
	now, _ := s.look()
	return now
}

func (s *screen) await(ctx context.Context, holds func(scene) bool) (scene, error) {
	for {
		now, changed := s.look()
		if ctx.Err() != nil || holds(now) {
			return now, ctx.Err()
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (s *screen) awaitFor(ctx context.Context, limit time.Duration, holds func(scene) bool) (scene, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return s.await(ctx, holds)
}

func (s *screen) publish(edit func(*scene)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.serial++
	edit(&s.scene)
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *screen) change(edit func(*scene)) {
	s.publish(func(now *scene) {
		edit(now)
		now.stateAt = now.serial
	})
}

// touch says that the state of the tab, or of its access, has changed.
func (s *screen) touch() { s.change(func(*scene) {}) }

func (s *screen) draw(from *tab, frame *event.PreviewFrame) {
	s.publish(func(now *scene) {
		if now.tab == from && now.watchers > 0 {
			now.frame, now.frameAt = frame, now.serial
		}
	})
}

func (s *screen) copy(text string) {
	s.publish(func(now *scene) { now.copied, now.copiedAt = text, now.serial })
}
