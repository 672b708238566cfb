package engine

import (
	"context"
	"path/filepath"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/sourcecontrol"
)

const draftTimeout = 2 * time.Minute

func (w *Workspace) openRepository() {
	w.repo = sourcecontrol.New(sourcecontrol.Options{
		Workspace: w.files, Dir: filepath.Join(w.dataDir, "git"),
		Environment: w.terminals.Environment, Untrusted: w.guard.trust.UntrustedGit, Write: w.review.UserWriter().Write,
	})
	w.onClose(w.repo.Close)
	if w.options.Purpose == ForWindow {
		w.watcher.OnRepository(func() { w.bus.publish(event.Event{Type: event.GitChanged}) })
	}
}

// Git is the user's own work on the repository, as docs/git.md describes it.
type Git interface {
	Status(ctx context.Context) (event.GitStatus, error)
	Diff(ctx context.Context, area event.GitArea, commit, path string) (event.FileDiff, error)
	Log(ctx context.Context, limit int) ([]event.GitCommit, error)
	Changed(ctx context.Context, commit string) (event.GitChanges, error)
	Branches(ctx context.Context) ([]event.GitBranch, error)

	Init(ctx context.Context) error
	Stage(ctx context.Context, targets []event.Target) error
	Unstage(ctx context.Context, targets []event.Target) error
	Resolve(ctx context.Context, path string, force bool) (hasMarkers bool, err error)
	Discard(ctx context.Context, targets []event.Target) (files int, err error)
	UndoDiscard(ctx context.Context, force bool) (edited []string, err error)
	Commit(ctx context.Context, message string, amend bool) error
	Switch(ctx context.Context, branch event.GitBranch) error
	CreateBranch(ctx context.Context, name string) error
	// Stop ends the change that is running.
	Stop()
}

// Git gives the workspace's repository, which need not exist yet.
func (w *Workspace) Git() Git { return w.repo }

// DraftCommitMessage asks the side chain to describe what is staged. current is the user's text so far.
// The call shows in chat's inspector.
func (w *Workspace) DraftCommitMessage(ctx context.Context, chat, current string) (string, error) {
	models, err := chatHost{w}.Models(chat)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, draftTimeout)
	defer cancel()
	return w.repo.Draft(ctx, current, func(request sourcecontrol.Wording) (llm.Message, error) {
		return w.callAside(ctx, aside{chat: chat, purpose: event.CommitCall, models: models.Side, request: request}, func(llm.Delta) {})
	})
}
