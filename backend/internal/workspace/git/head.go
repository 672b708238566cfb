package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/workspace/ignore"
)

func (r *Repo) readOwn(name string) string {
	dirs, _ := ignore.FindGitDirs(r.top)
	data, _ := os.ReadFile(filepath.Join(dirs.Own, name)) // a missing file says nothing
	return strings.TrimSpace(string(data))
}

// QuickBranch is the current branch, read from one small file in the usual layouts. It is "" when HEAD is detached.
func (r *Repo) QuickBranch() string {
	head := r.readOwn("HEAD")
	if head == "ref: "+reftableStub {
		return r.line("symbolic-ref", "--short", "--quiet", "HEAD")
	} else if branch, onBranch := strings.CutPrefix(head, "ref: refs/heads/"); onBranch {
		return branch
	}
	return ""
}

// IsLinked reports whether this is a work tree that `git worktree add` made.
func (r *Repo) IsLinked() bool {
	dirs, _ := ignore.FindGitDirs(r.top)
	return dirs.Own != dirs.Common
}

// OnlySwitchedSince reports whether the reflog says that HEAD has come from a commit by checking out other branches alone.
func (r *Repo) OnlySwitchedSince(commit string) bool {
	for _, line := range slices.Backward(strings.Split(r.readOwn("logs/HEAD"), "\n")) {
		_, move, isSwitch := strings.Cut(line, "\tcheckout: moving from ")
		if from, to, _ := strings.Cut(move, " to "); !isSwitch || from == to {
			return false
		}
		if strings.HasPrefix(line, commit+" ") {
			return true
		}
	}
	return false
}
