package engine

import (
	"context"

	"bottega/backend/event"
)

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
	// Stop cancels the running git operation.
	Stop()
}

// LanguageServers answer the editor's questions, as docs/language-servers.md describes them.
type LanguageServers interface {
	Restart(name string)
	Log(name string) string
	Problems() event.Problems

	// A buffer is the editor's text of a file. Until it is closed, servers see it instead of the file on disk.
	SetBuffer(path string, revision int, text string)
	ChangeBuffer(path string, revision int, changes []event.TextChange) error
	CloseBuffer(path string)
	BufferProblems(path string) event.BufferProblems

	Hover(ctx context.Context, path string, at event.Position) (string, error)
	Complete(ctx context.Context, path string, at event.Position, explicit bool) (event.Completions, error)
	Resolve(ctx context.Context, path, token string) (event.Completion, error)
	Definition(ctx context.Context, path string, at event.Position) (event.Locations, error)
	References(ctx context.Context, path string, at event.Position) (event.Locations, error)
	Format(ctx context.Context, path string, indent int, spaces bool) ([]event.TextChange, error)
}
