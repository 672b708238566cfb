package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/workspace/git"
	"bottega/backend/internal/worktree/worktreeapi"
)

// CreateBranch commits a worktree's work to a new branch, and checks that out there. No file changes: the user's
// uncommitted work that came along stays in the worktree, uncommitted.
func (s *Set) CreateBranch(ctx context.Context, name string, request worktreeapi.NewBranch) (branched worktreeapi.Branched, err error) {
	err = s.inUse(ctx, name, func(t *tree) error {
		ref := "refs/heads/" + request.Branch
		switch operation, _ := git.Open(t.own.dir).Operation(); {
		case strings.HasPrefix(request.Branch, "-") || request.Branch == "HEAD" || t.own.run("check-ref-format", ref) != nil:
			return fmt.Errorf("%q is not a valid name for a branch", request.Branch)
		case t.own.resolve(ref) != "":
			return fmt.Errorf("a branch named %s already exists; choose another name", request.Branch)
		case operation != "":
			return fmt.Errorf("a %s is in progress in the worktree; finish or abort it first", operation)
		}
		for _, path := range t.Merged {
			if content, _ := disk.Load(t.own.abs(path)); hasMarkers(content.Data) {
				return fmt.Errorf("%s still has conflict markers; resolve them first", path)
			}
		}
		all, err := t.survey(true)
		if err != nil {
			return err
		}
		for n, w := range all {
			if n > 0 && len(w.deltas) > 0 {
				branched.LeftOut = append(branched.LeftOut, t.shown(*w.repositoryRecord, ""))
			}
			for _, name := range w.leftOut {
				branched.LeftOut = append(branched.LeftOut, t.shown(*w.repositoryRecord, name))
			}
		}
		h := history{tree: t, includeMine: request.IncludeMine}
		if err := h.replay(all[0].tree, cmp.Or(strings.TrimSpace(request.Message), request.Branch)); err != nil {
			return err
		}
		for _, path := range slices.Compact(slices.Sorted(slices.Values(h.conflicts))) {
			branched.Conflicts = append(branched.Conflicts, t.shown(t.Repositories[0], path))
		}
		if len(h.conflicts) > 0 {
			for _, d := range h.mine {
				branched.Mine = append(branched.Mine, t.shown(t.Repositories[0], d.path))
			}
			return nil
		} else if h.tip == t.Origin {
			return errors.New("the worktree has no changes to put on a branch")
		}
		return t.switchTo(request.Branch, h.tip)
	})
	return branched, err
}

func (t *tree) switchTo(branch, tip string) error {
	own, ref := t.own, "refs/heads/"+branch
	own.ctx = context.WithoutCancel(own.ctx) // a killed git would leave the index locked
	if err := t.keepGitState(); err != nil {
		return err
	}
	if err := own.run("update-ref", ref, tip, ""); err != nil {
		return err
	}
	t.Branch = branch
	return cmp.Or(own.run("symbolic-ref", "HEAD", ref), own.run("reset", "--quiet"), t.save())
}

// history is a worktree's commits as they are written again without the user's uncommitted work.
type history struct {
	*tree
	includeMine bool
	// mine are the changes that revert the user's uncommitted work: from the worktree's start to the commit that it started from.
	mine      []delta
	tip       string
	conflicts []string
}

func (h *history) replay(now, message string) error {
	listed, err := h.own.line("rev-list", "--reverse", "--first-parent", "--parents", "HEAD", "--not", h.Origin, "--remotes",
		"--exclude="+cmp.Or(git.Open(h.own.dir).QuickBranch(), "HEAD"), "--branches")
	if err != nil {
		return err
	}
	var commits [][]string
	h.tip = h.own.resolve("HEAD")
	for line := range strings.Lines(listed) {
		commits = append(commits, strings.Fields(line))
	}
	if len(commits) > 0 && len(commits[0]) < 2 {
		return errors.New("the worktree's commits are not based on the project's history")
	} else if len(commits) > 0 {
		h.tip = commits[0][1]
	}
	if err := h.findMine(); err != nil {
		return err
	}
	for _, ids := range commits {
		if err := h.add(ids[0]+"^{tree}", ids, ""); err != nil {
			return err
		}
	}
	return h.add(now, nil, message)
}

// findMine skips what the commits below the worktree's own have changed since, as when the user has committed their work.
func (h *history) findMine() error {
	if h.includeMine {
		return nil
	}
	h.conflicts = slices.Clone(h.Merged)
	mine, err := h.own.diff(h.Carried, h.Origin)
	if err != nil {
		return err
	}
	since, err := h.own.diff(h.Origin, h.tip)
	h.mine = slices.DeleteFunc(mine, func(d delta) bool {
		return slices.ContainsFunc(since, func(later delta) bool { return later.path == d.path && later.after == d.before })
	})
	return err
}

// add commits a tree, as a copy of the commit that ids names with its parents or else with a message.
func (h *history) add(tree string, ids []string, message string) error {
	author := h.own
	if ids != nil {
		shown, err := h.own.feed("", "log", "-1", "--no-show-signature", "--format=%an%x00%ae%x00%aI%x00%B", ids[0])
		about := strings.SplitN(shown, "\x00", 4)
		if err != nil || len(about) < 4 {
			return cmp.Or(err, errors.New("git cannot read the commit "+ids[0]))
		}
		if message = strings.TrimSpace(about[3]); message == carriedMessage && h.includeMine {
			return nil // it joins the next commit
		}
		author = h.own.with("GIT_AUTHOR_NAME="+about[0], "GIT_AUTHOR_EMAIL="+about[1], "GIT_AUTHOR_DATE="+about[2])
	}
	tree = h.own.resolve(tree)
	without, err := h.withoutMine(tree)
	switch {
	case err != nil || len(h.conflicts) > 0:
		return err
	case ids != nil && without == tree && ids[1] == h.tip:
		h.tip = ids[0]
		return nil
	case len(ids) < 3 && without == h.own.resolve(h.tip+"^{tree}"):
		return nil
	}
	args := []string{"commit-tree", without, "-p", h.tip}
	for _, parent := range ids[min(len(ids), 2):] {
		args = append(args, "-p", parent)
	}
	if signed, _ := h.own.line("config", "--type=bool", "commit.gpgSign"); signed == "true" && !h.set.Untrusted(h.own.ctx) {
		args = append(args, "-S")
	}
	made, err := author.feed(message+"\n", args...)
	h.tip = strings.TrimSpace(made)
	return err
}

// withoutMine reverts the user's uncommitted work in a tree.
func (h *history) withoutMine(tree string) (string, error) {
	if len(h.mine) == 0 {
		return tree, nil
	}
	changed, err := h.own.diff(h.Carried, tree)
	if err != nil {
		return "", err
	}
	now, entries := map[string]entry{}, map[string]entry{}
	for _, d := range changed {
		now[d.path] = d.after
	}
	for _, d := range h.mine {
		e, both := now[d.path]
		switch {
		case !both || e == d.after:
			entries[d.path] = d.after
		case d.isSubmodule() || e.mode == modeSubmodule:
			h.conflicts = append(h.conflicts, d.path)
		default:
			if entries[d.path], err = h.mergeEntry(d, e); err != nil {
				return "", err
			}
		}
	}
	return h.own.edit(tree, entries)
}

func (h *history) mergeEntry(mine delta, now entry) (entry, error) {
	base, err1 := h.own.read(mine.before, "")
	own, err2 := h.own.read(now, "")
	origin, err3 := h.own.read(mine.after, "")
	if err := cmp.Or(err1, err2, err3); err != nil {
		return now, err
	}
	merged, conflict := merge(mine.path, base, own, origin)
	if conflict {
		h.conflicts = append(h.conflicts, mine.path)
		return now, nil
	}
	if now.mode == mine.before.mode || !merged.Exists {
		now.mode = mine.after.mode
	}
	var err error
	now.id, err = h.own.store(merged.Data, "")
	return now, err
}
