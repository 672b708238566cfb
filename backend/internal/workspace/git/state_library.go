package git

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// libraryState is the fallback when git is not installed. It detects no upstream, renames or conflicts.
func (r *Repo) libraryState(ctx context.Context) (State, error) {
	changes, err := r.libraryStatus()
	if err != nil {
		return State{}, err
	}
	repo, err := r.library()
	if err != nil {
		return State{}, err
	}
	index, err := repo.Storer.Index()
	if err != nil {
		return State{}, err
	}
	indexed := map[string]Entry{}
	for _, entry := range index.Entries {
		indexed[entry.Name] = Entry{entry.Mode, entry.Hash.String()}
	}
	state := State{Head: r.Head()}
	if head, err := repo.Reference(plumbing.HEAD, false); err == nil {
		state.Branch = head.Target().Short()
	}
	paths := make([]string, len(changes))
	for n, change := range changes {
		paths[n] = change.Path
	}
	committed, err := r.Blobs(ctx, state.Head, paths)
	for _, change := range changes {
		path, staged, unstaged := change.Path, change.Code[0], change.Code[1]
		if staged != ' ' && staged != '?' {
			state.Staged = append(state.Staged, newDelta(path, "", committed[path].entry(), indexed[path]))
		}
		switch {
		case !strings.HasPrefix(filepath.Join(r.top, path), r.dir+string(filepath.Separator)):
		case unstaged == '?':
			state.Unstaged = append(state.Unstaged, untracked(path))
		case unstaged == 'D':
			state.Unstaged = append(state.Unstaged, newDelta(path, "", indexed[path], Entry{}))
		case unstaged != ' ':
			state.Unstaged = append(state.Unstaged, newDelta(path, "", indexed[path], Entry{Mode: indexed[path].Mode}))
		}
	}
	return state, err
}

func (b Blob) entry() Entry {
	switch {
	case b.ID == "":
		return Entry{}
	case b.Link:
		return Entry{filemode.Symlink, b.ID}
	case b.Executable:
		return Entry{filemode.Executable, b.ID}
	}
	return Entry{filemode.Regular, b.ID}
}
