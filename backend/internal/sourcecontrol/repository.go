// Package sourcecontrol does what the user asks of git in the window: status, diffs, staging, branches and commits.
// All that changes the repository goes through the git program.
package sourcecontrol

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"bottega/backend/fault"
	"bottega/backend/internal/proc"
	"bottega/backend/internal/review"
	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/git"
)

// maxListed is how many files of an area are listed. What applies to all still reaches the rest.
const maxListed = 5000

var (
	errNoRepository = errors.New("this folder is not in a git repository; create one from the Git tab")
	errNoGit        = errors.New("git is not installed, or is not on PATH; install it, then try again")
)

// Options connect a Repository to its workspace.
type Options struct {
	Workspace *workspace.Workspace
	// Dir is a folder of our own, for discarded files.
	Dir         string
	Environment func(context.Context) ([]string, error)
	// Untrusted reports whether the repository's own config names programs that the user has not trusted.
	Untrusted func(context.Context) bool
	// UntrustedTransfer names a setting of that kind that a fetch, a pull or a push could run, or returns "".
	UntrustedTransfer func(context.Context) string
	// Review knows what the chats have changed.
	Review *review.Review
	// Write makes the user's own edits.
	Write func(context.Context, []review.Edit) error
}

// Repository is one workspace's git repository, as the user works with it. It is safe for concurrent use.
type Repository struct {
	Options
	Remotes *Remotes
	// changing runs the commands that change the repository or the disk.
	changing commandQueue

	mu sync.Mutex
	// lingering are the commands whose children, such as a signing agent, have outlived them.
	lingering []*proc.Family
	// listed is what the user last saw, of which diffs are drawn.
	listed       git.State
	listedCommit string
	commitDeltas []git.Delta
	// listedBranches holds the latest listing against each base.
	listedBranches map[string][]git.Delta
}

// New starts nothing.
func New(options Options) *Repository {
	r := &Repository{Options: options, listedBranches: map[string][]git.Delta{}}
	r.Remotes = &Remotes{repository: r}
	return r
}

// Close stops the command that is running, and ends all that earlier ones left behind.
func (r *Repository) Close() {
	r.Remotes.transfers.close()
	r.changing.close()
	var ending sync.WaitGroup
	for _, family := range r.lingering {
		ending.Go(fault.Contained("ending git", family.End))
	}
	ending.Wait()
	r.lingering = nil
}

// Stop ends the change that is under way, such as a commit whose hook does not return.
func (r *Repository) Stop() { r.changing.stop() }

// session is the repository as it is for one request.
type session struct {
	*Repository
	repo    *git.Repo
	env     []string
	trusted bool
}

func (r *Repository) open(ctx context.Context) (session, error) {
	repo := git.Open(r.Workspace.Root())
	if repo == nil {
		return session{}, errNoRepository
	}
	env, err := r.Environment(ctx)
	trusted := !r.Untrusted(ctx)
	return session{r, repo.With(env, trusted), env, trusted}, err
}

func hasGit() bool {
	_, err := exec.LookPath("git")
	return err == nil
}

// Status reads the repository's state.
func (r *Repository) Status(ctx context.Context) (gitapi.GitStatus, error) {
	status := gitapi.GitStatus{NoGit: !hasGit()}
	s, err := r.open(ctx)
	if errors.Is(err, errNoRepository) {
		return status, nil
	} else if err != nil {
		return status, err
	}
	state, err := s.repo.State(ctx)
	if err != nil {
		return status, err
	}
	r.mu.Lock()
	r.listed = state
	r.mu.Unlock()
	status.Repository, status.CanUndo = true, len(r.discards()) > 0
	status.Branch, status.Head, status.Upstream, status.Ahead, status.Behind = state.Branch, state.Head, state.Upstream, state.Ahead, state.Behind
	status.Operation, status.Message = s.repo.Operation()
	status.Conflicts, status.Staged, status.Unstaged = s.list(state.Conflicts), s.list(state.Staged), s.list(state.Unstaged)
	return status, nil
}

// list gives tracked files the first places when there are too few for all.
func (s session) list(deltas []git.Delta) gitapi.GitChanges {
	changes := gitapi.GitChanges{Total: len(deltas)}
	spare := maxListed
	for _, delta := range deltas {
		if delta.Mark != git.Untracked {
			spare--
		}
	}
	for _, delta := range deltas {
		if delta.Mark == git.Untracked {
			if spare--; spare < 0 {
				continue
			}
		}
		if len(changes.Files) < maxListed {
			changes.Files = append(changes.Files, gitapi.GitChange{Path: s.shown(delta.Path), From: s.shown(delta.From), Mark: delta.Mark})
		}
	}
	slices.SortFunc(changes.Files, func(a, b gitapi.GitChange) int { return strings.Compare(a.Path, b.Path) })
	return changes
}

func (s session) abs(path string) string {
	return filepath.Join(s.repo.Top(), filepath.FromSlash(path))
}

// shown is the window's name for one of git's paths. Bytes that are no UTF-8 would not survive the trip, and are spelt out.
func (s session) shown(path string) string {
	if path != "" && s.repo.Top() != s.Workspace.Root() {
		rel, _ := filepath.Rel(s.Workspace.Root(), s.abs(path)) // both are absolute
		path = filepath.ToSlash(rel)
	}
	if utf8.ValidString(path) {
		return path
	}
	var spelt strings.Builder
	for n, char := range path {
		if char == utf8.RuneError {
			fmt.Fprintf(&spelt, `\x%02x`, path[n])
		} else {
			spelt.WriteRune(char)
		}
	}
	return spelt.String()
}

// pick returns the deltas that the window names, or all of them when it names none.
func (s session) pick(deltas []git.Delta, paths []string) ([]git.Delta, error) {
	if len(paths) == 0 {
		return deltas, nil
	}
	wanted := map[string]bool{}
	for _, path := range paths {
		wanted[path] = true
	}
	picked := slices.DeleteFunc(slices.Clone(deltas), func(delta git.Delta) bool { return !wanted[s.shown(delta.Path)] })
	if len(picked) == 0 {
		return nil, fmt.Errorf("%s no longer has that change", paths[0])
	}
	return picked, nil
}
