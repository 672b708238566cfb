package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"bottega/backend/internal/workspace/ignore"
)

// IgnoreRules returns the rules as they are now, for one pass over many paths of the workspace.
func (w *Workspace) IgnoreRules() *ignore.Rules { return w.ignores.Rules(w.root) }

// Ignored reports whether git would ignore abs, by the ignore files as they are now.
// Nothing outside the workspace is ignored.
func (w *Workspace) Ignored(abs string, isDir bool) bool {
	_, inside := w.Rel(abs)
	return inside && w.IgnoreRules().Ignored(abs, isDir)
}

// HidingRules returns what is hidden from the agent now, for one pass over many paths.
func (w *Workspace) HidingRules() *ignore.Hiding { return ignore.NewHiding(w.root) }

// Walk visits, in order of name, the files and links below absDir that a search looks at: those
// that no ignore file leaves out, and that are not hidden from the agent.
// It follows no links and skips the sub-folders that it cannot read. absDir may lie outside
// the workspace, or be ignored itself; then only the ignore files within it count.
// An error from visit ends the walk.
func (w *Workspace) Walk(ctx context.Context, absDir string, visit func(abs string, entry fs.DirEntry) error) error {
	absDir = filepath.Clean(absDir)
	entries, err := os.ReadDir(absDir)
	if err != nil {
		return err
	}
	walker := w.Walker()
	if _, inside := w.Rel(absDir); !inside || walker.Search.Skips(absDir, true) {
		walker.Search = w.ignores.Search(absDir)
	}
	return walker.entries(ctx, absDir, entries, visit)
}

// Walker is the rules of Walk at one moment, for one pass over many paths of the workspace.
// It is not safe for concurrent use.
type Walker struct {
	Search *ignore.Search
	Hiding *ignore.Hiding
}

// Walker returns the rules as they are now.
func (w *Workspace) Walker() Walker { return Walker{w.ignores.Search(w.root), w.HidingRules()} }

// Skips reports whether a walk from the root leaves abs out.
func (k Walker) Skips(abs string, isDir bool) bool {
	return k.Search.Skips(abs, isDir) || k.Hiding.Hidden(abs, isDir)
}

// Visit is the part of a walk from the root that lies at or below abs, which need not exist.
func (k Walker) Visit(ctx context.Context, abs string, visit func(abs string, entry fs.DirEntry) error) error {
	if info, err := os.Lstat(abs); err == nil {
		return k.entries(ctx, filepath.Dir(abs), []fs.DirEntry{fs.FileInfoToDirEntry(info)}, visit)
	}
	return nil
}

func (k Walker) entries(ctx context.Context, dir string, entries []fs.DirEntry, visit func(string, fs.DirEntry) error) error {
	for _, entry := range entries {
		abs := filepath.Join(dir, entry.Name())
		err := ctx.Err()
		switch {
		case err != nil || k.Skips(abs, entry.IsDir()):
		case entry.IsDir():
			children, _ := os.ReadDir(abs)
			err = k.entries(ctx, abs, children, visit)
		case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink:
			err = visit(abs, entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
