package sourcecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/workspace/git"
)

const maxLog = 1000

// Log lists the latest commits of the current branch, newest first.
func (r *Repository) Log(ctx context.Context, limit int) ([]gitapi.GitCommit, error) {
	s, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	return s.repo.Log(ctx, min(limit, maxLog))
}

// Blame says which commit last changed each line that a file has in HEAD.
func (r *Repository) Blame(ctx context.Context, path string) (gitapi.GitBlame, error) {
	abs, err := r.Workspace.Resolve(path)
	repo := git.Open(filepath.Dir(abs)) // the file may be in a submodule
	if err != nil || repo == nil {
		return gitapi.GitBlame{}, cmp.Or(err, errNoRepository)
	}
	blame, err := repo.Blame(ctx, abs)
	return blame, plainError(err)
}

// Changed lists the files of a commit.
func (r *Repository) Changed(ctx context.Context, commit string) (gitapi.GitChanges, error) {
	s, err := r.open(ctx)
	if err != nil {
		return gitapi.GitChanges{}, err
	}
	deltas, err := s.changed(ctx, commit)
	return s.list(deltas), err
}

func (s session) changed(ctx context.Context, commit string) ([]git.Delta, error) {
	s.mu.Lock()
	listed, deltas := s.listedCommit, s.commitDeltas
	s.mu.Unlock()
	if listed == commit {
		return deltas, nil
	}
	deltas, err := s.repo.Changed(ctx, commit)
	if err != nil {
		return nil, plainError(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listedCommit, s.commitDeltas = commit, deltas
	return deltas, nil
}

// Branches lists those that can be switched to.
func (r *Repository) Branches(ctx context.Context) ([]gitapi.GitBranch, error) {
	s, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	branches, err := s.repo.Branches(ctx)
	return branches, plainError(err)
}

func plainError(err error) error {
	if errors.Is(err, exec.ErrNotFound) {
		return errNoGit
	}
	return err
}

// Switch checks out a branch. A remote one gets a local branch that tracks it.
// Left to itself, git would overwrite an ignored file that the branch tracks, such as .env.
func (r *Repository) Switch(ctx context.Context, branch gitapi.GitBranch) error {
	how := "--no-guess"
	if branch.Remote {
		how = "--track"
	}
	return r.porcelain(ctx, "", "git could not switch to "+branch.Name, "switch", how, "--no-overwrite-ignore", "--end-of-options", branch.Name)
}

// CreateBranch starts a branch at HEAD, and switches to it.
func (r *Repository) CreateBranch(ctx context.Context, name string) error {
	return r.porcelain(ctx, "", "git could not create "+name, "switch", "--create="+name)
}

// Commit commits what is staged, or adds it to the last commit. Hooks and signing apply as in a terminal.
func (r *Repository) Commit(ctx context.Context, message string, amend bool) error {
	if strings.TrimSpace(message) == "" {
		return errors.New("write a commit message first")
	}
	args := []string{"commit", "--file=-"}
	if amend {
		args = append(args, "--amend")
	}
	err := r.porcelain(ctx, message, "git could not commit", args...)
	if err != nil && strings.Contains(err.Error(), "failed to write commit object") {
		return fmt.Errorf("%w\n\nIf your signing key asks for its passphrase on a terminal, unlock it there once, or commit there", err)
	}
	return err
}

// porcelain runs a command as the user would, hooks included, since they asked for it.
func (r *Repository) porcelain(ctx context.Context, input, failure string, args ...string) error {
	return r.change(ctx, func(ctx context.Context, s session) error {
		_, err := onceUnlocked(func() (string, error) { return s.execute(ctx, s.repo.Top(), s.env, []byte(input), args, failure) })
		return err
	})
}

// Init makes the workspace a repository.
func (r *Repository) Init(ctx context.Context) error {
	return r.changing.run(ctx, func(ctx context.Context) error {
		if git.Open(r.Workspace.Root()) != nil {
			return errors.New("this folder is already in a repository")
		}
		env, err := r.Environment(ctx)
		if err == nil {
			_, err = r.execute(ctx, r.Workspace.Root(), env, nil, []string{"init"}, "git could not create a repository")
		}
		return err
	})
}
