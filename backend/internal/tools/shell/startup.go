package shell

import (
	"context"
	"time"

	"bottega/backend/internal/terminal"
)

const startupPoll = 20 * time.Millisecond

// A command that is sent straight to the background is watched until it has been quiet for
// startupQuiet, and for startupLimit at most.
var startupQuiet, startupLimit = time.Second, 3 * time.Second

// awaitStartup gives a server the time to open its port or fail, which saves the model a call to look.
func awaitStartup(ctx context.Context, job *terminal.Job) terminal.Progress {
	ctx, cancel := context.WithTimeout(ctx, startupLimit)
	defer cancel()
	progress, changed := job.Progress(), time.Now()
	for len(progress.Terminal.Ports) == 0 && progress.Terminal.ExitCode == nil && time.Since(changed) < startupQuiet {
		select {
		case <-ctx.Done():
			return progress
		case <-job.Released():
			return job.Progress()
		case <-time.After(startupPoll):
		}
		before := progress.Output
		if progress = job.Progress(); progress.Output != before {
			changed = time.Now()
		}
	}
	return progress
}
