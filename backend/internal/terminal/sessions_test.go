package terminal

import (
	"fmt"
	"testing"
)

func TestOnlyTheLatestSessionsAndThoseWithATerminalAreKept(t *testing.T) {
	f := newFixture(t)
	f.run("true")
	idle, active := f.Session("idle"), f.Session("active")
	for n := range 2 * maxSessions {
		f.Session(fmt.Sprint(n))
		f.Session("active")
	}
	if len(f.sessions) != maxSessions || f.Session("chat") != f.chat || f.Session("active") != active || f.Session("idle") == idle {
		t.Errorf("%d sessions are kept, or the wrong ones", len(f.sessions))
	}
}
