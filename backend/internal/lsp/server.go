package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
	"bottega/backend/internal/lsp/rpc"
	"bottega/backend/internal/proc/serverlog"
)

// maxRefusal leaves room for the reason, which may come on a later line.
const maxRefusal = 500

// server is one run of one program. Its methods need the Set's lock, unless they take a context.
type server struct {
	catalog.Definition
	set  *Set
	root string
	log  *serverlog.Log
	// installed is the project's dependencies as they were at the start.
	installed string
	life      context.Context
	end       context.CancelFunc

	// found is set once it is known to be installed, and peer once it has been initialised.
	found bool
	peer  *rpc.Peer
	// failure says why it has ended.
	failure error
	// stirred is closed and replaced whenever something that may be waited for has happened.
	stirred chan struct{}
	used    time.Time

	can     protocol.Capabilities
	python  string
	watched map[string][]string // patterns, by the id of their registration
	// versioned is set once it has sent a report with a file version.
	versioned bool
	// slow is set when an edit has timed out waiting for it, and silent while it is unresponsive.
	slow, silent bool

	// epoch counts the changes that it has been told of, and lastVersion the texts.
	epoch, lastVersion int
	// checks counts the running checks, during which it has the files as saved in place of the editor's text.
	checks     int
	refreshing bool
	// saved are the diagnostics of the files on disk, and shown those with the editor's unsaved text in place.
	saved, shown map[string]report
	// diverged is set while the editor has unsaved text of one of its files.
	diverged bool
	cargo    cargo
	// collected takes the edits that it asks for, while it runs the command of a code action.
	collected *[]protocol.DocumentChange
}

func (s *Set) launch(d catalog.Definition, root string) *server {
	sv := &server{
		Definition: d, set: s, root: root, log: &s.kind(d.Name).log, installed: d.Installed(root), used: time.Now(),
		stirred: make(chan struct{}), watched: map[string][]string{}, saved: map[string]report{}, shown: map[string]report{},
		cargo: cargo{running: map[string]bool{}, built: map[string][]lspapi.Problem{}},
	}
	sv.life, sv.end = context.WithCancel(s.closing)
	s.servers = append(s.servers, sv)
	confine := s.config.Confine
	s.spawn(func() {
		err := errStopped
		defer s.locked(func() { sv.ended(err) })
		err = sv.run(sv.life, confine)
	})
	return sv
}

// run returns the reason that the server ended.
func (sv *server) run(ctx context.Context, confine bool) error {
	peer, err := sv.start(ctx, confine)
	if err != nil {
		return err
	}
	if err = sv.initialise(ctx, peer); err == nil {
		sv.serve(ctx, peer)
	}
	if code := peer.End(); err == nil || errors.Is(err, rpc.ErrClosed) {
		err = fmt.Errorf("%s exited with code %d%s", sv.Name, code, exitReason(sv.log.Recent()))
	}
	return err
}

func (sv *server) serve(ctx context.Context, peer *rpc.Peer) {
	for wait := sv.set.waits.idle; ; {
		select {
		case <-ctx.Done():
			return
		case <-peer.Done():
			return
		case <-time.After(wait):
		}
		sv.set.locked(func() {
			if sv.checks > 0 || slices.ContainsFunc(sv.documents(), func(d *document) bool { return d.buffer != nil }) {
				sv.used = time.Now()
			}
			if wait = sv.set.waits.idle - time.Since(sv.used); wait <= 0 {
				sv.log.Note("Stopped because it is not in use")
				k := sv.set.kind(sv.Name)
				k.crashes, k.failure = nil, nil
				sv.retire(errStopped)
			}
		})
	}
}

// ended counts an end that nobody asked for as a crash, and starts another server for the editor.
func (sv *server) ended(why error) {
	if sv.life.Err() != nil {
		sv.retire(errStopped)
		return
	}
	if !sv.found {
		sv.retire(why)
		return
	}
	sv.log.Note(why.Error())
	if sv.peer == nil {
		why = sv.withInstall(why) // a program that cannot even start is often a shim, such as rustup's
	}
	k := sv.set.kind(sv.Name)
	k.crashes, k.failure = append(k.crashes, time.Now()), why
	if sv.retire(why); sv.peer != nil {
		sv.set.serveBuffers()
	}
}

func (sv *server) withInstall(err error) error {
	if sv.Install == "" {
		return err
	}
	return fmt.Errorf("%w. To install it: %s", err, sv.Install)
}

// retire forgets the server and all that it has said. Its process ends in the background.
func (sv *server) retire(why error) {
	if sv.failure != nil {
		return
	}
	s := sv.set
	sv.failure = why
	sv.end()
	for _, d := range sv.documents() {
		sv.drop(d)
	}
	s.servers = slices.DeleteFunc(s.servers, func(other *server) bool { return other == sv })
	if sv.markActive(); sv.found {
		s.announce(event.LanguagesChanged)
		s.announce(event.ProblemsChanged)
	}
}

func (sv *server) markActive() {
	close(sv.stirred)
	sv.stirred = make(chan struct{})
}

// await returns when done, which it calls under the lock, is true of a living server.
func (sv *server) await(ctx context.Context, done func() bool) error {
	for {
		var stirred chan struct{}
		var err error
		sv.set.locked(func() {
			if err = sv.failure; err == nil && (sv.peer == nil || !done()) {
				stirred = sv.stirred
			}
		})
		if stirred == nil {
			return err
		}
		select {
		case <-stirred:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// explain turns a failed request into an error message. If no answer came, it pings the server.
func (sv *server) explain(ctx context.Context, err error) error {
	switch refusal, refused := errors.AsType[*rpc.Refusal](err); {
	case refused:
		return fmt.Errorf("%s says: %s", sv.Name, clip.Head(strings.Join(strings.Fields(refusal.Message), " "), maxRefusal))
	case errors.Is(err, rpc.ErrClosed):
		return sv.explain(ctx, sv.await(ctx, func() bool { return false }))
	case errors.Is(err, errStopped):
		return fmt.Errorf("%s %w", sv.Name, err)
	case errors.Is(err, context.DeadlineExceeded):
		sv.set.locked(sv.checkResponsive)
		return fmt.Errorf("%s did not respond in time. It may still be loading the project, so try again later", sv.Name)
	}
	return err
}

// ping is a request that no server knows, and every one must refuse.
func (sv *server) ping() rpc.Answer { return sv.peer.Ask("$/bottega/ping", protocol.Object{}) }

func (sv *server) checkResponsive() {
	if sv.silent || sv.failure != nil {
		return
	}
	if sv.silent = true; sv.peer == nil {
		return // the wait for its start will end it
	}
	answer := sv.ping()
	sv.set.spawn(func() {
		ctx, cancel := context.WithTimeout(sv.life, sv.set.waits.sign)
		defer cancel()
		hung := errors.Is(answer(ctx, nil), context.DeadlineExceeded)
		sv.set.locked(func() {
			if sv.silent = false; hung {
				sv.ended(fmt.Errorf("%s stopped responding and was shut down", sv.Name))
			}
		})
	})
}
