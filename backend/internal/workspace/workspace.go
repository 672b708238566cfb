// Package workspace knows the open folder: its paths, its ignore rules and its files.
package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/workspace/ignore"
)

// Workspace is an open folder. It is safe for concurrent use.
type Workspace struct {
	root    string
	ignores ignore.Cache
}

// Open checks that dir is a folder that can be read.
func Open(dir string) (*Workspace, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot find the folder %s: %w", dir, err)
	}
	if err := checkFolder(root); err != nil {
		return nil, err
	}
	if root, err = Real(root); err != nil {
		return nil, err
	}
	return &Workspace{root: root}, nil
}

// Root is the folder's absolute path, with links resolved, spelt as on the disk.
func (w *Workspace) Root() string { return w.root }

// Check says what is wrong when the folder has vanished or can no longer be read.
func (w *Workspace) Check() error { return checkFolder(w.root) }

func checkFolder(dir string) error {
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; open the folder that contains it", dir)
	}
	if err == nil {
		err = readOneEntry(dir)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the folder %s does not exist; put it back or open another", dir)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("you do not have permission to read the folder %s; change its permissions or open another", dir)
	case err != nil:
		return fmt.Errorf("cannot read the folder %s: %w", dir, err)
	}
	return nil
}

func readOneEntry(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if _, err := folder.Readdirnames(1); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// Abs makes path absolute, taking a relative one from the root.
func (w *Workspace) Abs(path string) string {
	if path = Native(path, w.root); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(w.root, path)
}

// Rel returns an absolute path relative to the root, with slashes; "." is the root.
// A path outside the workspace comes back as it is.
func (w *Workspace) Rel(abs string) (rel string, inside bool) {
	if rel, inside = Within(w.root, abs); inside {
		return rel, true
	}
	return abs, false
}

// Within returns abs relative to dir, with slashes, if it is dir or lies below it.
func Within(dir, abs string) (rel string, inside bool) {
	rel, err := filepath.Rel(dir, abs)
	if err != nil || rel == ".." || strings.HasPrefix(rel, ".."+string(filepath.Separator)) {
		return "", false
	}
	return filepath.ToSlash(rel), true
}

// WithinAny reports whether abs is one of dirs or lies below one.
func WithinAny(dirs []string, abs string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		_, inside := Within(dir, abs)
		return inside
	})
}

// Broad reports whether the folder is a whole disk, or the home folder or one above it.
// Work that visits every file must then stop early.
func (w *Workspace) Broad() bool {
	home, err := os.UserHomeDir()
	if err == nil {
		home, err = Real(home)
	}
	_, holdsHome := Within(w.root, home)
	return w.root == filepath.Dir(w.root) || err == nil && holdsHome
}
