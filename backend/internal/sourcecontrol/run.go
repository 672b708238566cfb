package sourcecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/serverlog"
	"bottega/backend/internal/workspace/git"
)

const (
	// patience is long, because a hook may run a project's tests.
	patience = 15 * time.Minute
	// maxComplaint is how much of the end of a failed command's output is kept.
	maxComplaint = 16 << 10
	// A lock that outlasts these has been left behind, or belongs to a long command.
	lockAttempts, lockPause = 10, 100 * time.Millisecond
)

// change runs work alone, on the repository as it is now.
func (r *Repository) change(ctx context.Context, work func(context.Context, session) error) error {
	return r.changing.run(ctx, func(ctx context.Context) error {
		s, err := r.open(ctx)
		if err == nil {
			err = s.checkFilters(ctx)
		}
		if err != nil {
			return err
		}
		return work(ctx, s)
	})
}

// checkFilters refuses to continue if untrusted filters would run. Skipping them could commit files that they should have encrypted.
func (s session) checkFilters(ctx context.Context) error {
	if s.trusted {
		return nil
	}
	programs, err := s.repo.Programs(ctx)
	if at := slices.IndexFunc(programs, func(p git.Program) bool { return strings.HasPrefix(p.Key, "filter.") }); at >= 0 {
		return fmt.Errorf("this repository passes its files through a program (%s); trust the folder first, in Settings under Approvals", programs[at].Key)
	}
	return err
}

// runPlumbing runs a command that changes the index or the disk, and starts no hook. Paths are relative to the repository's top.
func (s session) runPlumbing(ctx context.Context, input []byte, args ...string) (string, error) {
	args = append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)
	return onceUnlocked(func() (string, error) {
		return s.execute(ctx, s.repo.Top(), s.env, input, args, "the git command failed")
	})
}

// onceUnlocked repeats a command that found the index locked, as it is for a moment whenever a shell's prompt runs git status.
func onceUnlocked(run func() (string, error)) (out string, err error) {
	for range lockAttempts {
		if out, err = run(); err == nil || !strings.Contains(err.Error(), "index.lock': ") {
			break
		}
		time.Sleep(lockPause)
	}
	return out, err
}

// execute runs git with no terminal, so that whatever would prompt on one fails at once.
func (r *Repository) execute(ctx context.Context, dir string, env []string, input []byte, args []string, failure string) (string, error) {
	keep := func(family *proc.Family) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.lingering = append(r.lingering, family)
	}
	out, complaint, err := git.Command{Dir: dir, Env: env, Args: args, Input: input, Lingers: keep}.Run(ctx)
	switch {
	case err == nil:
		return strings.TrimSpace(string(out)), nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		failure = fmt.Sprintf("git was stopped after %.0f minutes", patience.Minutes())
	case ctx.Err() != nil:
		failure = "git was stopped"
	}
	said := cmp.Or(serverlog.Plain(clip.Tail(string(out), maxComplaint)+complaint), err.Error())
	return "", errors.New(strings.TrimSpace(failure + "\n" + strings.ReplaceAll(said, "\r", "")))
}
