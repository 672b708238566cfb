package engine

import (
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func TestAPanicInATurnEndsThatTurnAlone(t *testing.T) {
	r := newSerialRig(t, event.ApproveAll, modeltest.Say("Looking.").And(modeltest.Read("a.txt")))
	var struck atomic.Bool
	r.Workspace = r.openAgain(Options{Purpose: ForWindow, OnEvent: func(e event.Event) {
		if e.Item != nil && e.Item.Tool != nil && e.Item.Tool.Status == event.CallDone && !struck.Swap(true) {
			panic("struck with " + modeltest.Key)
		}
		r.collect(e)
	}})
	r.write("a.txt", "a\n")
	r.send("Go.")
	if outcome := r.ending().Outcome; outcome != event.TurnFailed {
		t.Fatalf("the turn ended as %s", outcome)
	}
	items := r.items()
	r.expect(items[len(items)-1].Text, "crashed", "The chat can continue")
	r.turn("Go on.")

	log, err := os.ReadFile(r.home.LogPath())
	r.must(err)
	if r.expect(string(log), "struck with [hidden]", "panics_test.go"); strings.Contains(string(log), modeltest.Key) {
		t.Error("the key is in the log")
	}
}

func TestAFollowerOfFilesThatPanicsStopsNoOther(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	var heard atomic.Int32
	r.core.Main.Watcher().Subscribe(func([]string) { panic("struck") })
	r.core.Main.Watcher().Subscribe(func([]string) { heard.Add(1) })
	for n := range int32(2) {
		r.core.Main.Watcher().Sync(t.Context())
		r.write("a.txt", "a\n")
		if r.core.Main.Watcher().Sync(t.Context()); heard.Load() <= n {
			t.Fatalf("change %d went unheard", n)
		}
	}
}
