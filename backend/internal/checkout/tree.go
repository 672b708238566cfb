package checkout

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/home"
	"bottega/backend/internal/workspace"
)

// Tree is the service for the file tree.
type Tree struct{ *parts }

// Entries lists a folder for the file tree, folders first. Changes in it are reported from then on.
func (t *Tree) Entries(dir string) ([]event.Entry, error) {
	abs := t.files.Abs(dir)
	found, err := os.ReadDir(abs)
	if err != nil {
		return nil, workspace.PlainError(dir, err)
	}
	t.follow(abs)
	var entries []event.Entry
	for _, entry := range found {
		if entry.Name() == ".git" {
			continue
		}
		child, isDir := filepath.Join(abs, entry.Name()), entry.IsDir()
		if entry.Type() == fs.ModeSymlink {
			target, err := os.Stat(child)
			isDir = err == nil && target.IsDir()
		}
		entries = append(entries, event.Entry{
			Path: path.Join(dir, entry.Name()), Name: entry.Name(), IsDir: isDir, Ignored: t.files.Ignored(child, entry.IsDir()),
		})
	}
	slices.SortStableFunc(entries, compareEntries)
	return entries, nil
}

func compareEntries(a, b event.Entry) int {
	switch {
	case a.IsDir && !b.IsDir:
		return -1
	case b.IsDir && !a.IsDir:
		return 1
	}
	return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
}

func (p *parts) findFile(dir, name string) string {
	candidates := []string{p.files.Abs(name)}
	if !filepath.IsAbs(name) {
		candidates = slices.Insert(candidates, 0, filepath.Join(p.files.Abs(dir), name))
	}
	for _, abs := range candidates {
		if info, err := os.Stat(abs); err == nil && info.Mode().IsRegular() {
			rel, _ := p.files.Rel(abs)
			return rel
		}
	}
	return ""
}

// FindFile returns the workspace's name for a path that a terminal printed in dir, or "" if it is no file.
func (t *Tree) FindFile(dir, name string) string { return t.findFile(dir, name) }

// Reveal shows a file or folder in this machine's file manager. It is not a service method, because a client may be on another machine.
func (c *Checkout) Reveal(ctx context.Context, name string) error {
	abs := c.files.Abs(name)
	if !workspace.Exists(abs) {
		return workspace.PlainError(name, fs.ErrNotExist)
	}
	env, err := c.terminals.Environment(ctx)
	if err != nil {
		return err
	}
	return home.Reveal(abs, env)
}
