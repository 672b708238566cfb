package engine

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// rig is a real workspace with a scripted model, and one chat in it.
type rig struct {
	*Workspace
	t     *testing.T
	dir   string
	chat  string
	model *modeltest.Server

	mu     sync.Mutex
	events []event.Event
	// read counts the events that waitFor has passed.
	read int
	wake chan struct{}
}

func newRig(t *testing.T, approve event.Approve, script ...modeltest.Reply) *rig {
	r := &rig{t: t, dir: t.TempDir(), chat: NewChatID(), model: modeltest.Start(t, script...), wake: make(chan struct{}, 1)}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("BOTTEGA_HOME", t.TempDir())
	t.Setenv("SHELL", "/bin/bash")
	t.Setenv("BOTTEGA_EMBEDDING_MODEL", "none")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
	t.Setenv("OPENAI_BASE_URL", r.model.URL)
	t.Setenv("OPENAI_API_KEY", modeltest.Key)
	t.Setenv("BOTTEGA_MODEL", modeltest.Name)
	r.Workspace = r.openAgain(Options{Purpose: ForWindow, Approve: approve, OnEvent: r.collect})
	return r
}

// openAgain opens the same folder as another process would.
func (r *rig) openAgain(options Options) *Workspace {
	home, err := FindHome()
	r.must(err)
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

// waitFor returns the next event that matches.
func (r *rig) waitFor(matches func(event.Event) bool) event.Event {
	r.t.Helper()
	for timeout := time.After(time.Minute); ; {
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
