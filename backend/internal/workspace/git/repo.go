// Package git reads a repository's state without changing it or running any untrusted program that it names.
// It uses go-git where that is fast and correct, and the git program otherwise. Other packages run git through Command.
package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	gogit "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
)

// Repo is the repository that a folder belongs to.
type Repo struct {
	top string // the root of the work tree
	dir string // the folder that was opened: top, or one below it
	// env is git's environment; nil is our own.
	env []string
	// trusted lets the filters of the repository's own config run.
	trusted bool
}

// With returns the repository as read in an environment, and with its own filters if they are trusted.
func (r *Repo) With(env []string, trusted bool) *Repo {
	return &Repo{top: r.top, dir: r.dir, env: env, trusted: trusted}
}

// Open finds the repository that holds dir. It returns nil when there is none.
func Open(dir string) *Repo {
	for top := dir; ; top = filepath.Dir(top) {
		if isTop(top) {
			return &Repo{top: top, dir: dir}
		}
		if top == filepath.Dir(top) {
			return nil
		}
	}
}

// isTop skips a .git folder with no HEAD, as git does. Its paths are then relative to a folder further up.
func isTop(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, ".git"))
	if err == nil && info.IsDir() {
		_, err = os.Lstat(filepath.Join(dir, ".git", "HEAD"))
	}
	return err == nil
}

// library opens the repository again, because go-git caches packs that git may have rewritten.
func (r *Repo) library() (*gogit.Repository, error) {
	return gogit.PlainOpenWithOptions(r.top, &gogit.PlainOpenOptions{EnableDotGitCommonDir: true})
}

// Head is the hash of the current commit, or "" when there is none yet.
func (r *Repo) Head() string {
	if repo, err := r.library(); err == nil {
		if head, err := repo.Head(); err == nil {
			return head.Hash().String()
		}
	}
	return r.line("rev-parse", "--verify", "--quiet", "HEAD")
}

// Branch is the current branch, or the start of the commit's hash when HEAD is detached.
func (r *Repo) Branch() string {
	if repo, err := r.library(); err == nil {
		head, err := repo.Reference(plumbing.HEAD, false)
		if err == nil && head.Type() == plumbing.SymbolicReference && head.Target() != reftableStub {
			return head.Target().Short()
		}
	}
	if branch := r.line("symbolic-ref", "--short", "--quiet", "HEAD"); branch != "" {
		return branch
	}
	head := r.Head()
	return head[:min(len(head), 8)]
}

// reftableStub is what the HEAD file holds when the real one is in a format that go-git cannot read.
const reftableStub = "refs/heads/.invalid"

func (r *Repo) line(args ...string) string {
	out, err := r.run(context.Background(), nil, args...)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}
