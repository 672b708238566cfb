package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
)

const (
	// A server that has ended by itself is started again after firstPause, and then after twice as long
	// each time, up to maxCrashes times in a row. A run of steadyRun starts the count again.
	firstPause = 500 * time.Millisecond
	maxCrashes = 5
	steadyRun  = time.Minute
)

// server is one definition for as long as it stays the same. A goroutine of its own keeps it running.
type server struct {
	Entry
	set    *Set
	folder string
	log    *log
	ctx    context.Context
	stop   context.CancelFunc
	// ended is closed once its processes have gone.
	ended chan struct{}
	wake  chan struct{}

	mu sync.Mutex
	status
	// changed is closed, and replaced, at each change of the status.
	changed chan struct{}
}

type status struct {
	state   event.McpState
	problem string
	// since is when it last began to start.
	since time.Time
	// link and catalog are set while it is ready, and account once a remote server has been tried.
	link    *link
	catalog *catalog
	account *account
	// stale is set from when the server says that its lists have changed until they have been read again.
	stale bool
	// signIn is the sign-in that waits for the user.
	signIn *signIn
}

// start takes over from an earlier server of the same name, if there is one.
func (s *Set) start(entry Entry, earlier *server) *server {
	v := &server{
		Entry: entry, set: s, folder: filepath.Join(s.Dir, fileName(entry.Name)),
		ended: make(chan struct{}), wake: make(chan struct{}, 1), changed: make(chan struct{}),
		status: status{state: cmp.Or(entry.Held, event.McpStarting), problem: entry.Why, since: time.Now()},
	}
	v.ctx, v.stop = context.WithCancel(s.lifetime)
	if earlier != nil {
		v.log = earlier.log
	} else {
		v.log = newLog(func() { s.Publish(event.Event{Type: event.McpLogged, Text: entry.Name}) })
	}
	s.running.Go(func() {
		defer close(v.ended)
		defer fault.Survive("the MCP client")
		if earlier != nil {
			<-earlier.ended // it may hold a port or a lock
		}
		if entry.Held == "" {
			v.supervise()
		}
	})
	return v
}

func (v *server) supervise() {
	for crashes := 0; ; {
		var readyAt time.Time
		err := safely(func() error { return v.run(&readyAt) })
		if v.ctx.Err() != nil {
			v.log.note("Stopped.")
			return
		}
		v.fail(err)
		var again <-chan time.Time
		if !readyAt.IsZero() && time.Since(readyAt) > steadyRun {
			crashes = 0
		}
		if (!readyAt.IsZero() || crashes > 0) && crashes < maxCrashes && !errors.Is(err, errSignIn) {
			again, crashes = time.After(firstPause<<crashes), crashes+1
		}
		select {
		case <-v.ctx.Done():
			return
		case <-v.wake:
		case <-again:
			v.revive()
			<-v.wake
		}
		// Its script may have changed, and with that the user's trust.
		if v.set.Reload(); v.ctx.Err() != nil {
			return
		}
	}
}

// run connects, and keeps the catalog current until the connection ends.
func (v *server) run(readyAt *time.Time) (err error) {
	l, found, err := v.connect()
	if err != nil {
		return err
	}
	defer func() { err = l.close(err) }()
	*readyAt = time.Now()
	v.log.note(fmt.Sprintf("Ready, with %d tools.", len(found.tools)))
	for {
		if err := found.write(v.folder); err != nil {
			v.log.note("Its descriptors cannot be written: " + err.Error())
		}
		v.change(func(s *status) {
			s.state, s.problem, s.link, s.catalog, s.stale = event.McpReady, "", l, found, len(l.outdated) > 0
		})
		select {
		case <-l.ctx.Done():
			return context.Cause(l.ctx)
		case <-l.outdated:
		}
		if fresh, err := l.list(); err == nil {
			found = fresh
		} else if l.ctx.Err() == nil {
			v.log.note("Its lists cannot be read again: " + err.Error())
		}
	}
}

func (v *server) fail(err error) {
	v.log.note(err.Error())
	v.change(func(s *status) {
		s.state, s.problem, s.link, s.catalog, s.stale = event.McpFailed, err.Error(), nil, nil, false
		if errors.Is(err, errSignIn) {
			s.state = event.McpNeedsSignIn
		}
	})
}

// revive starts a server again that has failed or has wanted a sign-in.
func (v *server) revive() {
	v.change(func(s *status) {
		if s.state == event.McpFailed || s.state == event.McpNeedsSignIn {
			s.state, s.problem, s.since = event.McpStarting, "", time.Now()
			v.wake <- struct{}{} // it has room, since the last was taken before the server could fail again
		}
	})
}

func (v *server) change(edit func(*status)) {
	v.mu.Lock()
	edit(&v.status)
	close(v.changed)
	v.changed = make(chan struct{})
	v.mu.Unlock()
	v.set.Publish(event.Event{Type: event.McpChanged})
}

func (v *server) now() (status, <-chan struct{}) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.status, v.changed
}

// errReplaced means that the server was stopped or defined anew, and must be looked up again.
var errReplaced = errors.New("it was stopped or restarted in the meantime")

// settle waits while the server is starting, ending or reading its lists.
func (v *server) settle(ctx context.Context) (status, error) {
	for {
		s, changed := v.now()
		if v.ctx.Err() != nil {
			return s, errReplaced
		} else if s.state != event.McpStarting && !s.stale && (s.link == nil || s.link.ctx.Err() == nil) {
			return s, nil
		}
		select {
		case <-changed:
		case <-v.ctx.Done():
		case <-ctx.Done():
			return s, ctx.Err()
		}
	}
}

// ready returns a server that can be called. One that had failed before gets one more try.
func (s *Set) ready(ctx context.Context, name string) (*server, status, error) {
	for {
		v, err := s.find(name)
		if err != nil {
			return nil, status{}, err
		}
		before, _ := v.now()
		now, err := v.settle(ctx)
		if err == nil && now.link == nil && before.state != event.McpStarting {
			v.revive()
			now, err = v.settle(ctx)
		}
		switch {
		case errors.Is(err, errReplaced) && s.lifetime.Err() == nil:
			s.Reload() // returns once the replacement server is listed
			continue
		case err == nil && now.link == nil:
			err = v.unusable(now.problem)
		}
		return v, now, err
	}
}

func (v *server) unusable(why string) error {
	return fmt.Errorf("the MCP server %q cannot be used: %s", v.Name, why)
}
