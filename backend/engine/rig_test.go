package engine

import (
	"cmp"
	"context"
	"errors"
	"log"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/config"
	"bottega/backend/internal/home"
	"bottega/backend/internal/web"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// rig is a real workspace with a scripted model, and one chat in it.
type rig struct {
	*Workspace
	t        *testing.T
	dir      string
	chat     string
	model    *modeltest.Server
	home     *Home
	findHome func() (*home.Home, error)
	// variables is nil in a serial rig.
	variables *sync.Map
	network   atomic.Pointer[web.Network]

	mu     sync.Mutex
	events []event.Event
	// read counts the events that waitFor has passed.
	read int
	wake chan struct{}
}

// TestMain sets the variables that every rig shares, so that a test need set none.
func TestMain(m *testing.M) {
	userHome, err := os.MkdirTemp("", "home")
	for name, value := range map[string]string{
		"HOME": userHome, "SHELL": "/bin/bash", "DBUS_SESSION_BUS_ADDRESS": "disabled:", "BOTTEGA_EMBEDDING_MODEL": "none",
		"OPENAI_BASE_URL": "http://unset.invalid", "OPENAI_API_KEY": modeltest.Key, "BOTTEGA_MODEL": modeltest.Name,
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(userHome)
	m.Run()
}

// parallel holds the tests that have called t.Parallel, which a test with two rigs may not do twice.
var parallel sync.Map

// newRig runs its test in parallel with the others. Its settings are values, which setenv changes.
func newRig(t *testing.T, approve event.Approve, script ...modeltest.Reply) *rig {
	if _, already := parallel.LoadOrStore(t, true); !already {
		t.Parallel()
	}
	r := &rig{t: t, variables: &sync.Map{}}
	dir := t.TempDir()
	r.findHome = func() (*home.Home, error) {
		return home.New(config.HomeAt(dir, func(name string) string {
			if value, set := r.variables.Load(name); set {
				return value.(string)
			}
			return os.Getenv(name)
		})), nil
	}
	return r.open(approve, script)
}

// newSerialRig is for a test that changes the process's environment, writes in the user's home or reads the log.
func newSerialRig(t *testing.T, approve event.Approve, script ...modeltest.Reply) *rig {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("BOTTEGA_HOME", t.TempDir())
	return (&rig{t: t, findHome: home.Find}).open(approve, script)
}

func (r *rig) open(approve event.Approve, script []modeltest.Reply) *rig {
	r.dir, r.chat, r.model, r.wake = r.t.TempDir(), NewChatID(), modeltest.Start(r.t, script...), make(chan struct{}, 1)
	r.network.Store(new(web.System()))
	r.setenv("OPENAI_BASE_URL", r.model.URL)
	r.Workspace = r.openAgain(Options{Purpose: ForWindow, Approve: approve, OnEvent: r.collect})
	return r
}

func (r *rig) setenv(name, value string) {
	if r.variables != nil {
		r.variables.Store(name, value)
	} else {
		r.t.Setenv(name, value)
	}
}

// openAgain opens the same folder as another process would.
func (r *rig) openAgain(options Options) *Workspace {
	found, err := r.findHome()
	r.must(err)
	home := newHome(found, web.Network{
		Lookup: func(ctx context.Context, host string) ([]netip.Addr, error) {
			return r.network.Load().Lookup(ctx, host)
		},
		Dial: func(ctx context.Context, kind, to string) (net.Conn, error) {
			return r.network.Load().Dial(ctx, kind, to)
		},
		Proxy: func(address *url.URL) (*url.URL, error) { return r.network.Load().Proxy(address) },
	})
	r.home = cmp.Or(r.home, home)
	workspace, err := home.Open(r.dir, options)
	r.must(err)
	r.t.Cleanup(func() { r.must(workspace.Close()) })
	return workspace
}

func (r *rig) collect(e event.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, e)
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// patience is how long a test waits for an event.
var patience = time.Minute

// waitFor returns the next event that matches.
func (r *rig) waitFor(matches func(event.Event) bool) event.Event {
	r.t.Helper()
	for timeout := time.After(patience); ; {
		r.mu.Lock()
		unread := r.events[r.read:]
		r.mu.Unlock()
		for _, e := range unread {
			if r.read++; matches(e) {
				return e
			}
		}
		select {
		case <-r.wake:
		case <-timeout:
			r.t.Fatal("the event never came")
		}
	}
}

func (r *rig) send(text string) {
	r.t.Helper()
	r.must(r.Send(r.chat, event.Message{Text: text}))
}

func (r *rig) ending() event.Event {
	r.t.Helper()
	return r.waitFor(func(e event.Event) bool { return e.Type == event.TurnEnded })
}

// turn runs one message to its end.
func (r *rig) turn(text string) {
	r.t.Helper()
	r.send(text)
	if ending := r.ending(); ending.Outcome != event.TurnDone {
		r.t.Fatalf("the turn ended as %s: %+v", ending.Outcome, r.items())
	}
}

// callIs waits for a tool call to reach a status, and returns its item.
func (r *rig) callIs(status event.CallStatus) event.Item {
	r.t.Helper()
	return *r.waitFor(func(e event.Event) bool { return e.Item != nil && e.Item.Tool != nil && e.Item.Tool.Status == status }).Item
}

func (r *rig) items() []event.Item {
	transcript, err := r.Transcript(r.chat)
	r.must(err)
	return transcript.Items
}

func (r *rig) write(name, text string) {
	r.must(os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o644))
}

// content is a file's text, or "absent".
func (r *rig) content(name string) string {
	data, err := os.ReadFile(filepath.Join(r.dir, name))
	if os.IsNotExist(err) {
		return "absent"
	}
	r.must(err)
	return string(data)
}

func (r *rig) must(err error) {
	r.t.Helper()
	testkit.Must(r.t, err)
}

func (r *rig) expect(text string, parts ...string) {
	r.t.Helper()
	testkit.Contains(r.t, text, parts...)
}
