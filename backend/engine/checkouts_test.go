package engine

import (
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/checkout"
	"bottega/backend/internal/workspace"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func TestTwoCheckoutsOfOneProjectEachRunATurnAtOnce(t *testing.T) {
	hold := make(chan struct{})
	first, second := modeltest.Shell("echo first > made.txt"), modeltest.Shell("echo second > made.txt")
	first.Hold = hold
	r := newRig(t, event.ApproveAll, first, second, modeltest.Say("Done."), modeltest.Say("Done."))
	r.commitAll()
	otherChat := NewChatID()
	made, err := r.CreateWorktree(t.Context(), event.NewWorktree{Chat: otherChat})
	r.must(err)
	otherDir := made.Path
	other, err := r.core.OpenCheckout(otherDir)
	r.must(err)
	if again, err := r.core.OpenCheckout(otherDir); again != other || err != nil {
		t.Errorf("it was opened twice: %v", err)
	}

	r.send("Make it.")
	testkit.Eventually(t, "the first request", func() bool { return len(r.model.Requests()) == 1 })
	r.must(r.Send(otherChat, event.Message{Text: "Make it."}))
	r.waitFor(func(e event.Event) bool { return e.Type == event.TerminalChanged && e.Checkout == other.Files().Root() })
	if ended := r.ending(); ended.Chat != otherChat || len(r.Activity()) != 1 {
		t.Fatalf("%+v, with %v running", ended, r.Activity())
	}
	close(hold)
	r.ending()

	for chat, in := range map[string]*checkout.Checkout{r.chat: r.core.Main, otherChat: other} {
		pending, err := in.Changes.Pending(t.Context())
		if r.must(err); len(pending.Files) != 1 || len(pending.Files[0].Sources) != 1 || pending.Files[0].Sources[0].Chat != chat {
			t.Errorf("%s has %+v", in.Files().Root(), pending)
		}
	}
	r.must(other.Folder.SetWindowState("the other's"))
	if state, _ := r.WindowState(); state != "" {
		t.Errorf("the main checkout has %q", state)
	}
	_, err = r.Restore(t.Context(), otherChat, 1, false)
	r.must(err)
	if workspace.Exists(other.Files().Abs("made.txt")) || r.content("made.txt") != "first\n" {
		t.Error("the restore reverted the wrong checkout")
	}
}
