package sourcecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/workspace/git"
	"bottega/backend/plural"
)

// Pull fetches the upstream and brings the branch up to it. A chosen way to reconcile follows a pull
// that found the two diverged, and does not fetch again. Nothing is ever stashed.
func (m *Remotes) Pull(ctx context.Context, how gitapi.GitReconcile) (pulled gitapi.GitPulled, err error) {
	err = m.transfer(ctx, func(ctx context.Context, s session) error {
		t, err := s.tracking(ctx, "")
		if err = cmp.Or(err, s.checkIdle(), t.check()); err != nil {
			return err
		} else if t.setting("merge") == "" {
			return fmt.Errorf("%s has no upstream to pull from; publish it first", t.Branch)
		}
		if how == gitapi.GitAsConfigured {
			if err := s.fetch(ctx, "--", t.setting("remote"), t.setting("merge")); err != nil {
				return err
			}
		}
		return s.changing.run(ctx, func(ctx context.Context) error {
			pulled, err = s.integrate(ctx, t, how)
			return err
		})
	})
	return pulled, err
}

func (s session) checkIdle() error {
	if operation, _ := s.repo.Operation(); operation != "" {
		return fmt.Errorf("a %s is in progress; finish or abort it first", operation)
	}
	return nil
}

// reconciling returns git's command for two histories that have diverged, or none if the user must be asked.
func (t tracking) reconciling(how gitapi.GitReconcile) []string {
	configured := strings.ToLower(cmp.Or(t.setting("rebase"), t.config["pull.rebase"]))
	if how == gitapi.GitAsConfigured && t.config["pull.ff"] != "only" {
		how = map[string]gitapi.GitReconcile{"true": gitapi.GitByRebase, "merges": gitapi.GitByRebase, "false": gitapi.GitByMerge}[configured]
	}
	switch {
	case how == gitapi.GitByMerge:
		return []string{"merge", "--ff", "--no-edit", "--no-overwrite-ignore"}
	case how == gitapi.GitByRebase && configured == "merges":
		return []string{"rebase", "--rebase-merges"}
	case how == gitapi.GitByRebase:
		return []string{"rebase"}
	}
	return nil
}

func (s session) integrate(ctx context.Context, t tracking, how gitapi.GitReconcile) (pulled gitapi.GitPulled, err error) {
	state, err := s.repo.State(ctx)
	tip := s.repo.CommitOf("@{upstream}")
	switch err = cmp.Or(err, s.checkIdle()); {
	case err != nil:
		return pulled, err
	case state.Branch != t.Branch:
		return pulled, fmt.Errorf("you switched away from %s after the pull started; nothing was changed", t.Branch)
	case tip == "" || state.Head == "":
		return pulled, fmt.Errorf("%s cannot be compared with its upstream; pull in a terminal", t.Branch)
	}
	if pulled.Upstream, pulled.Commits = state.Upstream, state.Behind; state.Behind == 0 {
		return pulled, nil
	}
	fork := s.repo.MergeBase(state.Head, tip)
	if fork == "" {
		return pulled, fmt.Errorf("%s and %s have no commit in common; merge them in a terminal", t.Branch, state.Upstream)
	}
	args := []string{"merge", "--ff-only", "--no-overwrite-ignore"}
	if state.Ahead > 0 {
		if args = t.reconciling(how); args == nil {
			pulled.Diverged = true
			return pulled, nil
		}
	}
	incoming, err := s.repo.Between(ctx, fork, tip)
	if err == nil {
		err = s.checkRoom(ctx, state, incoming, args[0] == "rebase")
	}
	if err != nil {
		return pulled, err
	}
	pulled.Conflicts, err = s.untilConflict(ctx, "git could not pull", append(args, "--no-autostash", "@{upstream}")...)
	return pulled, err
}

// untilConflict runs a merge or a rebase, for which stopping at conflicts is no failure.
func (s session) untilConflict(ctx context.Context, failure string, args ...string) (conflicts int, err error) {
	if _, err = s.execute(ctx, s.repo.Top(), s.env, nil, args, failure); err != nil {
		if state, _ := s.repo.State(ctx); len(state.Conflicts) > 0 {
			return len(state.Conflicts), nil
		}
	}
	return 0, err
}

// checkRoom refuses a pull that would touch uncommitted work or pending changes.
// Git checks some of this itself, but a merge or rebase overwrites ignored files, and git knows nothing about review.
func (s session) checkRoom(ctx context.Context, state git.State, incoming []git.Delta, rebases bool) error {
	touched := map[string]bool{}
	for _, delta := range incoming {
		touched[s.abs(delta.Path)], touched[s.abs(delta.From)] = true, true
	}
	pending, err := s.Review.Pending(ctx, reviewapi.Scope{})
	if err != nil {
		return err
	}
	var unreviewed, uncommitted []string
	for _, file := range pending.Files {
		if touched[s.Workspace.Abs(file.Path)] || rebases && file.Committed {
			unreviewed = append(unreviewed, file.Path)
		}
	}
	if len(unreviewed) > 0 {
		return refusal("the pull would change %s with changes that are waiting for review. Reject them, or accept and commit them, then pull again", unreviewed)
	}
	merges := state.Ahead > 0
	for n, delta := range slices.Concat(state.Staged, state.Unstaged) {
		if touched[s.abs(delta.Path)] || rebases && delta.Mark != git.Untracked || merges && n < len(state.Staged) {
			uncommitted = append(uncommitted, s.shown(delta.Path))
		}
	}
	if len(uncommitted) > 0 {
		return refusal("uncommitted changes to %s are in the way of the pull. Commit or discard them, then pull again", uncommitted)
	}
	return s.checkUntracked(ctx, incoming)
}

// checkUntracked looks for what git does not track in the places where the pull adds files.
func (s session) checkUntracked(ctx context.Context, incoming []git.Delta) error {
	leaving := map[string]bool{}
	var added, inTheWay []string
	for _, delta := range incoming {
		switch delta.Mark {
		case git.Deleted:
			leaving[s.abs(delta.Path)] = true
		case git.Renamed:
			leaving[s.abs(delta.From)] = true
			fallthrough
		case git.Added:
			added = append(added, delta.Path)
		}
	}
	tracked, err := s.repo.Blobs(ctx, s.repo.Head(), added)
	for _, path := range added {
		found := s.inTheWay(s.abs(path), leaving)
		if found != "" && tracked[path].ID == "" && !isLeavingUnderAnotherCase(found, leaving) {
			rel, _ := s.Workspace.Rel(found)
			inTheWay = append(inTheWay, cmp.Or(rel, found))
		}
	}
	if err != nil || len(inTheWay) == 0 {
		return err
	}
	return refusal("the pull would overwrite %s that git does not track. Move them away, then pull again", inTheWay)
}

// isLeavingUnderAnotherCase is for disks on which a file that is renamed from a to A seems to be in its own way.
func isLeavingUnderAnotherCase(found string, leaving map[string]bool) bool {
	var infos [2]fs.FileInfo
	for path := range leaving {
		if strings.EqualFold(path, found) {
			infos[0], _ = os.Lstat(path)
			infos[1], _ = os.Lstat(found)
		}
	}
	return os.SameFile(infos[0], infos[1])
}

const maxNamed = 100

// refusal counts the files in its first line, and lists them below.
func refusal(format string, paths []string) error {
	slices.Sort(paths)
	paths = slices.Compact(paths)
	return fmt.Errorf(format+"\n%s", plural.Count(len(paths), "file"), strings.Join(paths[:min(len(paths), maxNamed)], "\n"))
}

// ContinueRebase goes on once the conflicts are resolved, and counts those at which it stops next.
func (r *Repository) ContinueRebase(ctx context.Context) (conflicts int, err error) {
	err = r.change(ctx, func(ctx context.Context, s session) error {
		conflicts, err = s.untilConflict(ctx, "git could not continue the rebase", "rebase", "--continue")
		return err
	})
	return conflicts, err
}

// Abort gives up the merge or other operation that is under way. Edits made since it began go with it,
// so the changed files are first kept as for a discard.
func (r *Repository) Abort(ctx context.Context) error {
	return r.change(ctx, func(ctx context.Context, s session) error {
		operation, _ := s.repo.Operation()
		if operation == "" {
			return errors.New("there is no merge or rebase to abort")
		}
		state, err := s.repo.State(ctx)
		if err != nil {
			return err
		}
		tracked := slices.DeleteFunc(slices.Concat(state.Staged, state.Unstaged, state.Conflicts), func(d git.Delta) bool { return d.Mark == git.Untracked })
		slices.SortFunc(tracked, func(a, b git.Delta) int { return strings.Compare(a.Path, b.Path) })
		kept, err := s.keep(slices.CompactFunc(tracked, func(a, b git.Delta) bool { return a.Path == b.Path }))
		if err != nil {
			return err
		}
		_, err = s.execute(ctx, s.repo.Top(), s.env, nil, []string{operation, "--abort"}, "git could not abort the "+operation)
		return errors.Join(err, kept.noteOutcome())
	})
}
