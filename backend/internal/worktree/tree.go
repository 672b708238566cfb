package worktree

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bottega/backend/internal/review"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/ignore"
	"bottega/backend/internal/worktree/worktreeapi"
)

// tree is one worktree, for the length of one change.
type tree struct {
	*record
	set *Set
	// main is the user's own checkout, and own this one.
	main, own repo
	// reverted is what has just been reverted in it, if that is known.
	reverted reversion
}

func (s *Set) open(ctx context.Context, r *record) (*tree, error) {
	main, err := s.mainRepo(ctx)
	s.relink(r)
	return s.treeOf(r, main), err
}

// treeOf needs the worktree's lock.
func (s *Set) treeOf(r *record, main repo) *tree {
	main.scratch = s.fileOf(r.Name, ".scratch")
	_ = os.RemoveAll(main.scratch) // what a kill has left
	return &tree{record: r, set: s, main: main, own: main.at(s.top(r))}
}

func (t *tree) save() error { return t.set.save(t.record) }

// shown is the project's name for a path in one of the repositories.
func (t *tree) shown(in repositoryRecord, name string) string {
	rel, _ := filepath.Rel(filepath.FromSlash("/"+t.Prefix), filepath.FromSlash(path.Join("/", in.Path, name))) // both start at the top
	return filepath.ToSlash(rel)
}

// adminParent holds git's own folder for each worktree: its HEAD, index and reflog.
func (s *Set) adminParent() string {
	dirs, _ := ignore.FindGitDirs(s.Root)
	return filepath.Join(dirs.Common, "worktrees")
}

// admin finds git's folder for a worktree by where that points, so that it is never somebody else's.
func (s *Set) admin(r *record) (dir string, found bool) {
	parent := s.adminParent()
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		back, _ := os.ReadFile(filepath.Join(parent, entry.Name(), "gitdir"))
		if strings.HasSuffix(filepath.ToSlash(strings.TrimSpace(string(back))), "/"+r.Folder+"/.git") {
			return filepath.Join(parent, entry.Name()), true
		}
	}
	return "", false
}

// relink follows a move of the project or of Bottega's data. If it fails, git says what is wrong.
func (s *Set) relink(r *record) {
	if admin, found := s.admin(r); found && !r.Removed {
		if _, linked := workspace.OwnGitDirs(s.top(r)); !linked {
			_ = link(s.top(r), s.top(r), admin)
		}
	}
}

// link joins git's folder to the files in dir, which are or will be at top.
func link(dir, top, admin string) error {
	if err := os.WriteFile(filepath.Join(dir, ".git"), []byte("gitdir: "+filepath.ToSlash(admin)+"\n"), 0o644); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(admin, "gitdir"), []byte(filepath.ToSlash(filepath.Join(top, ".git"))+"\n"), 0o644)
}

// work is what one of a worktree's repositories holds now.
type work struct {
	*repositoryRecord
	tree    string
	deltas  []delta
	leftOut []string
}

// survey compares each repository with its last apply or, with fromStart, with its start.
func (t *tree) survey(fromStart bool) (all []work, err error) {
	if err := t.settleApply(); err != nil {
		return nil, err
	}
	for n := range t.Repositories {
		w := work{repositoryRecord: &t.Repositories[n]}
		r := t.own.below(w.Path)
		if n > 0 && !workspace.Exists(r.abs(".git")) {
			continue // the submodule is gone, which the repository above it shows
		}
		if w.tree, w.leftOut, err = r.snapshot(); err != nil {
			return nil, err
		}
		if err := t.forgetLostIntakes(w); err != nil {
			return nil, err
		}
		base := w.Base
		if fromStart {
			base = w.Start
		}
		if w.deltas, err = r.diff(base, w.tree); err != nil {
			return nil, err
		}
		w.deltas = slices.DeleteFunc(w.deltas, func(d delta) bool {
			followed := slices.ContainsFunc(t.Repositories, func(sub repositoryRecord) bool { return sub.Path == path.Join(w.Path, d.path) })
			if d.isSubmodule() && (!followed || d.after.mode != modeSubmodule) {
				w.leftOut = append(w.leftOut, d.path)
			}
			return d.isSubmodule()
		})
		all = append(all, w)
	}
	return all, nil
}

// Changes lists what an apply would bring.
func (s *Set) Changes(ctx context.Context, name string) (files []worktreeapi.WorktreeFile, err error) {
	err = s.inUse(ctx, name, func(t *tree) error {
		all, err := t.survey(false)
		for _, w := range all {
			counts, err := t.own.below(w.Path).fields("diff-tree", "-r", "-z", "--no-renames", "--numstat", w.Base, w.tree)
			if err != nil {
				return err
			}
			lines := map[string][]string{}
			for _, count := range counts {
				parts := strings.SplitN(count, "\t", 3)
				lines[parts[len(parts)-1]] = parts
			}
			for _, d := range w.deltas {
				file := worktreeapi.WorktreeFile{Path: t.shown(*w.repositoryRecord, d.path), Status: statusOf(d)}
				if parts := lines[d.path]; len(parts) == 3 { // a binary file has dashes
					file.Added, _ = strconv.Atoi(parts[0])
					file.Removed, _ = strconv.Atoi(parts[1])
				}
				files = append(files, file)
			}
		}
		return err
	})
	return files, err
}

func statusOf(d delta) reviewapi.FileStatus {
	switch modeNone {
	case d.before.mode:
		return reviewapi.FileAdded
	case d.after.mode:
		return reviewapi.FileDeleted
	}
	return reviewapi.FileModified
}

// Disregard counts what is now at some of the project's paths as part of the worktree's start, and so not as its work.
func (s *Set) Disregard(ctx context.Context, name string, paths []string) error {
	return s.inUse(ctx, name, func(t *tree) error {
		all, err := t.survey(false)
		if err != nil {
			return err
		}
		for _, w := range all {
			r, entries := t.own.below(w.Path), map[string]entry{}
			for _, d := range w.deltas {
				if slices.Contains(paths, t.shown(*w.repositoryRecord, d.path)) {
					entries[d.path] = d.after
				}
			}
			trees := []*string{&w.Start, &w.Base}
			if w.Path == "" {
				trees = append(trees, &t.Carried)
			}
			for _, tree := range trees {
				if *tree, err = r.edit(*tree, entries); err == nil && len(entries) > 0 {
					err = r.keep(t.ID, *tree)
				}
				if err != nil {
					return err
				}
			}
		}
		return t.save()
	})
}

// Start tells a worktree's review which of its files git keeps.
func (s *Set) Start(name string) review.Start {
	return review.Start{Repository: s.Root, Blobs: func() map[string]string {
		r, err := s.load(name)
		if err != nil {
			return nil // review then copies every file
		}
		main, err := s.mainRepo(context.Background())
		if err != nil {
			return nil
		}
		lines, _ := main.fields("ls-tree", "-r", "-z", r.Carried+":"+strings.TrimPrefix(r.Prefix+"/", "./"))
		ids := make(map[string]string, len(lines))
		for _, line := range lines {
			about, path, _ := strings.Cut(line, "\t")
			ids[path] = about[strings.LastIndexByte(about, ' ')+1:]
		}
		return ids
	}}
}
