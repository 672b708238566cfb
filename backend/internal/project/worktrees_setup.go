package project

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"bottega/backend/fault"
	"bottega/backend/internal/guard/trust"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/worktree/worktreeapi"
)

const (
	setupTimeout = 30 * time.Minute
	setupPoll    = 100 * time.Millisecond
	// maxSetupLog is how much of the end of a setup's output is shown.
	maxSetupLog = 256 << 10
)

// setupRun is one run of a worktree's setup. A nil one has ended.
type setupRun struct {
	cancel context.CancelFunc
	ended  chan struct{}
}

func (r *setupRun) running() bool {
	if r == nil {
		return false
	}
	select {
	case <-r.ended:
		return false
	default:
		return true
	}
}

func (r *setupRun) stop() {
	if r != nil {
		r.cancel()
		<-r.ended
	}
}

func (p *Project) setupOf(name string) *setupRun {
	open := p.findOpen(name)
	if open == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return open.setup
}

// settingUp names the worktrees whose setup is running.
func (p *Project) settingUp() (names []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, open := range p.others {
		if open.setup.running() {
			names = append(names, open.name)
		}
	}
	slices.Sort(names)
	return names
}

// AwaitSetup holds a turn back while its worktree is being set up. It also counts as a use of the worktree.
func (h host) AwaitSetup(ctx context.Context, chat string, waiting func()) (problem string) {
	name, _ := h.Shared.Store.Worktree(chat) // the turn has found its checkout already
	if name == "" {
		return ""
	}
	if run := h.setupOf(name); run.running() {
		waiting()
		select {
		case <-run.ended:
		case <-ctx.Done():
		}
	}
	var state worktreeapi.Setup
	_ = h.worktrees.Note(ctx, name, func(used *worktreeapi.Worktree) { state = used.Setup }) // the turn can go on without it
	if setupProblems[state] == "" {
		return ""
	}
	return setupProblems[state] + ", so dependencies may be missing. Its output is in " + h.worktrees.LogPath(name)
}

var setupProblems = map[worktreeapi.Setup]string{
	worktreeapi.SetupFailed:    "failed",
	worktreeapi.SetupStopped:   "did not finish",
	worktreeapi.SetupUntrusted: "did not run, because the user has not trusted it",
}

// RunWorktreeSetup starts a worktree's setup again, as after a restore or once it is trusted.
func (w *Worktrees) RunWorktreeSetup(ctx context.Context, name string) error {
	open, err := w.project.openWorktree(name)
	if err != nil {
		return err
	}
	defer w.changed()
	state, err := w.setUp(ctx, open)
	if err == nil && state == worktreeapi.SetupUntrusted {
		return errors.New("the setup commands are not trusted; trust the folder in Settings, under Approvals")
	}
	return err
}

// StopWorktreeSetup ends a worktree's setup, and returns once it has ended.
func (w *Worktrees) StopWorktreeSetup(name string) { w.project.setupOf(name).stop() }

// WorktreeSetupLog is the end of what a worktree's setup has printed so far.
func (w *Worktrees) WorktreeSetupLog(name string) (string, error) {
	if _, err := w.project.worktrees.Get(name); err != nil {
		return "", err
	}
	log, err := os.Open(w.project.worktrees.LogPath(name))
	if err != nil {
		return "", nil // it has had no setup
	}
	defer log.Close()
	size, _ := log.Seek(0, io.SeekEnd)
	end, err := io.ReadAll(io.NewSectionReader(log, max(0, size-maxSetupLog), maxSetupLog))
	return string(end), err
}

func (w *Worktrees) setUp(ctx context.Context, open *openWorktree) (worktreeapi.Setup, error) {
	p, defining := w.project, open.Checkout
	if !workspace.Exists(open.Files().Abs(trust.SetupFile)) { // git may ignore it
		defining = p.Main
	}
	setup, problem := defining.Guard().Trust.Setup()
	if problem == nil && setup.Script == "" && len(setup.Commands) == 0 {
		return "", nil
	}
	lifetime, cancel := context.WithTimeout(context.WithoutCancel(ctx), setupTimeout)
	run := &setupRun{cancel, make(chan struct{})}
	p.mu.Lock()
	if open.setup.running() || p.closed {
		p.mu.Unlock()
		cancel()
		return worktreeapi.SetupRunning, nil
	}
	open.setup = run
	p.mu.Unlock()
	log, err := os.Create(p.worktrees.LogPath(open.name))
	if err != nil || problem != nil {
		return w.endSetup(open, run, log, errors.Join(err, problem)), nil
	}
	w.noteSetup(open, worktreeapi.SetupStopped) // this is the state that remains after a crash
	go func() {
		w.endSetup(open, run, log, fault.Catch("the setup", func() error {
			written, err := open.SetUp(lifetime, setup, p.Main.Files().Root(), log)
			if len(written) > 0 {
				err = errors.Join(err, p.worktrees.Disregard(context.WithoutCancel(lifetime), open.name, written))
			}
			return err
		}))
	}()
	return worktreeapi.SetupRunning, nil
}

func (w *Worktrees) endSetup(open *openWorktree, run *setupRun, log *os.File, err error) worktreeapi.Setup {
	state, message := worktreeapi.SetupFailed, ""
	switch {
	case err == nil:
		state = worktreeapi.SetupDone
	case errors.Is(err, trust.ErrUntrusted):
		state, message = worktreeapi.SetupUntrusted, "The worktree's setup did not run, because "+trust.SetupFile+" is not trusted. Trust the folder in Settings, under Approvals, or pass --trust."
	case errors.Is(err, context.Canceled):
		state, message = worktreeapi.SetupStopped, "The worktree's setup was stopped."
	case errors.Is(err, context.DeadlineExceeded):
		message = fmt.Sprintf("The worktree's setup was stopped after %.0f minutes.", setupTimeout.Minutes())
	default:
		message = fmt.Sprintf("The worktree's setup failed: %v.", err)
	}
	if message != "" {
		fmt.Fprintln(log, message)
		if w.project.Shared.Bus.Attended() { // a run prints the log
			open.Guard().Warn(message)
		}
	}
	_ = log.Close()
	w.noteSetup(open, state)
	run.cancel()
	close(run.ended)
	w.changed()
	return state
}

func (w *Worktrees) noteSetup(open *openWorktree, state worktreeapi.Setup) {
	// The log and the chat say how it went in any case.
	_ = w.project.worktrees.Note(context.Background(), open.name, func(noted *worktreeapi.Worktree) { noted.Setup = state })
}

// FollowSetup prints the output of a worktree's setup, if that is running, until it ends.
func (p *Project) FollowSetup(ctx context.Context, name string, show func(string)) error {
	run := p.setupOf(name)
	if run == nil {
		return nil
	}
	log, err := os.Open(p.worktrees.LogPath(name))
	if err != nil {
		return err
	}
	defer log.Close()
	for ended := false; !ended; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-run.ended:
			ended = true
		case <-time.After(setupPoll):
		}
		more, _ := io.ReadAll(log) // the next round tries again
		show(string(more))
	}
	return nil
}
