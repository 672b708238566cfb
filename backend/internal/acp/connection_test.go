//go:build unix

package acp

import (
	"context"
	"os/exec"
	"testing"
	"time"

	"bottega/internal/testkit"
)

type noopListener struct{}

func (noopListener) handleMessage(context.Context, frame) error { return nil }
func (noopListener) caughtUp()                                  {}

func TestASilentAgentIsGivenUpWithItsLastOutput(t *testing.T) {
	c, err := connect(nil, exec.Command("/bin/sh", "-c", "echo Stuck. >&2; exec sleep 600"))
	testkit.Must(t, err)
	testkit.Eventually(t, "its output", func() bool { return c.process.LastOutput() != "" })
	testkit.Must(t, c.request("session/prompt", make([]int, 1<<20))) // more than its input holds
	testkit.FailsWith(t, c.await(t.Context(), 10*time.Millisecond, noopListener{}, nil), "sent nothing for 10ms", "Stuck.")
	c.close()
	testkit.Eventually(t, "its end", func() bool { return !c.isAlive() })
}
