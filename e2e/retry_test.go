//go:build e2e && linux

package e2e

import (
	"testing"

	"bottega/internal/modeltest"
)

func TestARateLimitCountsDownUntilItIsStopped(t *testing.T) {
	w := newChainProject(t, `"side_model": "small"`, modeltest.Fail(400, "No."), modeltest.Fail(429, "Please try again in 10m.")).open()
	w.ask("Make the total 1.")
	w.see("[role=log]", "is limiting your requests")
	w.see("[role=timer]", "Retrying in 9 min")
	first, _ := w.text("[role=timer]")
	w.seeNo("[role=timer]", first)
	w.screenshot("retry-countdown")
	w.click("Stop")
	w.see("[role=log]", "Stopped.")
	w.seeNo("[role=log]", "Retrying in")
}
