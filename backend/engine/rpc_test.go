package engine

import (
	"context"
	"encoding/json"
	"net"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/backend/rpc"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// client calls a workspace as the page does.
type client struct {
	*rig
	conn    net.Conn
	calls   int
	answers chan answer
	events  chan event.Event
}

type answer struct {
	Result json.RawMessage
	Error  string
	Item   []event.Event
}

func (r *rig) connectTo(server *rpc.Server) *client {
	ours, theirs := net.Pipe()
	c := &client{rig: r, conn: ours, answers: make(chan answer, 1), events: make(chan event.Event, 10_000)}
	go func() { _ = server.Serve(context.Background(), theirs, theirs) }()
	go func() {
		for lines := json.NewDecoder(ours); ; {
			var line answer
			if lines.Decode(&line) != nil {
				return
			} else if line.Item == nil {
				c.answers <- line
			}
			for _, e := range line.Item {
				c.events <- e
			}
		}
	}()
	r.t.Cleanup(func() { ours.Close() })
	return c
}

func (c *client) start(method string, arguments ...any) {
	c.calls++
	c.must(json.NewEncoder(c.conn).Encode(map[string]any{"id": c.calls, "checkout": c.dir, "method": method, "arguments": arguments}))
}

// call gives the result as JSON, or the error.
func (c *client) call(method string, arguments ...any) string {
	c.start(method, arguments...)
	answered := <-c.answers
	return string(answered.Result) + answered.Error
}

func (c *client) hears(matches func(event.Event) bool) event.Event {
	for timeout := time.After(time.Minute); ; {
		select {
		case e := <-c.events:
			if matches(e) {
				return e
			}
		case <-timeout:
			c.t.Fatal("the event never came")
		}
	}
}

func (r *rig) serve(approve event.Approve) *rpc.Server {
	r.must(r.Close())
	r.Workspace = r.openAgain(Options{Purpose: ForClients, Approve: approve, OnEvent: r.collect})
	server := &rpc.Server{}
	server.Register(r.t.Context(), "", r.home.Services())
	server.Register(r.t.Context(), r.dir, r.Services())
	return server
}

func TestAClientRunsATurnAndReviewsIt(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Patch("*** Add File: a.txt", "+a"), modeltest.Say("Added."))
	c := r.connectTo(r.serve(event.ApproveAll))
	c.start("Follow")
	c.call("Send", r.chat, event.Message{Text: "Add it."})
	c.hears(func(e event.Event) bool { return e.Type == event.TurnEnded })
	c.call("RenameChat", r.chat, "Letters")
	r.expect(c.call("Chats"), `"title":"Letters"`)
	r.expect(c.call("PendingOverview", event.Scope{}), `"path":"a.txt"`)
	c.call("Reject", nil, false)
	r.expect(c.call("Document", "a.txt"), "a.txt does not exist")
	r.expect(c.call("Settings"), `"model":"`+modeltest.Name)
	r.expect(c.call("LanguageProblems"), "{")
	r.expect(c.call("GitInit")+c.call("GitStatus"), "null{")
}

func TestAnApprovalWaitsOnlyWhileSomeoneIsConnected(t *testing.T) {
	touch := modeltest.Shell("touch a")
	r := newRig(t, event.ApproveAsk, touch, modeltest.Say("Refused."), touch, modeltest.Say("Made."), touch, modeltest.Say("Refused."))
	server := r.serve(event.ApproveAsk)
	r.turn("Touch it.")
	r.expect(r.model.Last().Results()[0], "nobody is available")

	first, second := r.connectTo(server), r.connectTo(server)
	first.start("Follow")
	second.start("Follow")
	second.call("Chats")
	first.call("Send", r.chat, event.Message{Text: "Again."})
	waits := func(e event.Event) bool {
		return e.Item != nil && e.Item.Tool != nil && e.Item.Tool.Status == event.CallWaiting
	}
	asked := first.hears(waits)
	if heard := second.hears(waits); heard.Seq != asked.Seq {
		t.Errorf("one heard %d, and the other %d", asked.Seq, heard.Seq)
	}
	first.conn.Close()
	second.call("Answer", r.chat, asked.Item.ID, true, "")
	if r.ending(); r.content("a") != "" {
		t.Error("the approved command did not run")
	}

	second.conn.Close()
	testkit.Eventually(t, "both to have left", func() bool { return !r.core.Shared.Bus.Attended() })
	r.turn("Once more.")
	r.expect(r.model.Last().Results()[2], "nobody is available")
}
