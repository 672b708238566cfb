package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// CommitOf is the commit that a name stands for, or "".
func (r *Repo) CommitOf(name string) string {
	return r.line("rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
}

// MergeBase is the latest commit that two others have in common, or "".
func (r *Repo) MergeBase(a, b string) string { return r.line("merge-base", "--end-of-options", a, b) }

// CountSince counts the commits that commit has and earlier lacks.
func (r *Repo) CountSince(earlier, commit string) int {
	count, _ := strconv.Atoi(r.line("rev-list", "--count", "--end-of-options", earlier+".."+commit, "--")) // none, if either is unknown
	return count
}

// Refs returns the full names of the local and remote branches, the latest first.
// A remote's HEAD is given apart, as the branch that it points to.
func (r *Repo) Refs(ctx context.Context) (branches []string, pointers map[string]string, err error) {
	out, err := r.run(ctx, nil, "for-each-ref", "--sort=-committerdate", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes")
	pointers = map[string]string{}
	for line := range strings.Lines(string(out)) {
		if name, target, _ := strings.Cut(strings.TrimSpace(line), " "); target != "" {
			pointers[name] = target
		} else {
			branches = append(branches, name)
		}
	}
	return branches, pointers, err
}

// Combine returns the net effect of several lists of changes, each made after the one before, ordered by path.
func Combine(steps ...[]Delta) []Delta {
	net := map[string]Delta{}
	for _, step := range steps {
		for _, next := range step {
			source := next.Path
			if next.From != "" {
				source = next.From
			}
			from, before := next.From, next.Before
			if earlier, found := net[source]; found {
				delete(net, source)
				if before = earlier.Before; earlier.From != "" || earlier.Mark == Added {
					from = earlier.From
				}
			}
			switch {
			case from == next.Path:
				from = ""
			case from != "" && next.After == Entry{}: // moved and then deleted
				next.Path, from = from, ""
			}
			if gone, found := net[next.Path]; found && gone.Mark == Deleted && from == "" && before == (Entry{}) {
				before = gone.Before
			}
			if delete(net, next.Path); before != next.After || from != "" {
				net[next.Path] = newDelta(next.Path, from, before, next.After)
			}
		}
	}
	deltas := make([]Delta, 0, len(net))
	for _, delta := range net {
		deltas = append(deltas, delta)
	}
	slices.SortFunc(deltas, func(a, b Delta) int { return strings.Compare(a.Path, b.Path) })
	return deltas
}
