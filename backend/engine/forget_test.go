package engine

import (
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func TestALongIdleChatIsForgotten(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Patch("*** Add File: a.txt", "+a"))
	r.turn("Add it.")
	forgotten := func() bool {
		_, followed := r.languages.followers.Load(r.chat)
		return !followed
	}
	if forgotten() {
		t.Fatal("its edit is not followed")
	}
	for range 100 {
		r.terminals.Session(NewChatID())
	}
	testkit.Eventually(t, "the chat to be forgotten", forgotten)
}
