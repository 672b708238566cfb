package sourcecontrol

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/workspace/git"
)

const (
	localRefs  = "refs/heads/"
	remoteRefs = "refs/remotes/"
)

func shortRef(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, remoteRefs), localRefs)
}

// BranchChanges lists what differs between the disk and the commit at which HEAD left base, which is any name
// for a commit. The base "" is the repository's default branch.
func (r *Repository) BranchChanges(ctx context.Context, base string) (gitapi.GitBranchChanges, error) {
	s, err := r.open(ctx)
	if err != nil {
		return gitapi.GitBranchChanges{}, err
	}
	changes, _, err := s.sinceBase(ctx, base)
	return changes, err
}

func (s session) sinceBase(ctx context.Context, base string) (changes gitapi.GitBranchChanges, deltas []git.Delta, err error) {
	name, fork, err := s.forkFrom(ctx, base)
	if err != nil {
		return changes, nil, err
	}
	state, err := s.repo.State(ctx)
	if err != nil {
		return changes, nil, err
	}
	committed, err := s.repo.Between(ctx, fork, state.Head)
	if err != nil {
		return changes, nil, err
	}
	deltas = git.Combine(committed, state.Staged, state.Unstaged, state.Conflicts)
	s.mu.Lock()
	s.listedBranches[base] = deltas
	s.mu.Unlock()
	return gitapi.GitBranchChanges{Base: name, Commits: s.repo.CountSince(fork, state.Head), Changes: s.list(deltas)}, deltas, nil
}

func (s session) listedSince(ctx context.Context, base string) (deltas []git.Delta, err error) {
	s.mu.Lock()
	deltas, listed := s.listedBranches[base]
	s.mu.Unlock()
	if !listed {
		_, deltas, err = s.sinceBase(ctx, base)
	}
	return deltas, err
}

// forkFrom returns the base's name, and the commit at which HEAD left it.
func (s session) forkFrom(ctx context.Context, base string) (name, fork string, err error) {
	if !hasGit() {
		return "", "", errNoGit
	} else if s.repo.Head() == "" {
		return "", "", errors.New("there are no commits yet, so there is no branch to compare")
	}
	if name = base; base == "" {
		refs, hasDefault, err := s.bases(ctx)
		if err != nil {
			return "", "", err
		} else if !hasDefault {
			return "", "", errors.New("this repository has no default branch, such as main; choose a base to compare with")
		}
		name, base = shortRef(refs[0]), refs[0]
	}
	commit := s.repo.CommitOf(base)
	if commit == "" {
		return "", "", fmt.Errorf("there is no branch or commit named %q", name)
	} else if fork = s.repo.MergeBase(commit, "HEAD"); fork == "" {
		return "", "", fmt.Errorf("this branch has no commit in common with %s; in a shallow clone, fetch more history first", name)
	}
	return name, fork, nil
}

// Bases lists the branches to compare with: the default one, and then the latest first.
func (r *Repository) Bases(ctx context.Context, remoteOnly bool) ([]string, error) {
	s, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	refs, _, err := s.bases(ctx)
	refs = slices.DeleteFunc(refs, func(ref string) bool { return remoteOnly && !strings.HasPrefix(ref, remoteRefs) })
	for n, ref := range refs {
		refs[n] = shortRef(ref)
	}
	return refs, plainError(err)
}

// bases takes the default branch from the remote named upstream, as in a fork, or else from origin, or any other.
func (s session) bases(ctx context.Context) (refs []string, hasDefault bool, err error) {
	refs, pointers, err := s.repo.Refs(ctx)
	places := []string{remoteRefs + "upstream/", remoteRefs + "origin/"}
	for _, ref := range refs {
		if remote, _, _ := strings.Cut(shortRef(ref), "/"); strings.HasPrefix(ref, remoteRefs) && !slices.Contains(places, remoteRefs+remote+"/") {
			places = append(places, remoteRefs+remote+"/")
		}
	}
	for _, place := range append(places, localRefs) {
		for _, ref := range []string{pointers[place+"HEAD"], place + "main", place + "master", place + "trunk", place + "develop"} {
			if at := slices.Index(refs, ref); at >= 0 {
				return slices.Insert(slices.Delete(refs, at, at+1), 0, ref), true, err
			}
		}
	}
	return refs, false, err
}
