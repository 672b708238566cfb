package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
)

// mount puts the sandbox's own folder in the place of the user's, and the user's subfolders back over it, read-only.
// It returns nothing if that cannot be set up, and the user's folder then stays read-only.
func (p privateFolder) mount() []string {
	entries, err := os.ReadDir(p.dir)
	if err != nil || os.MkdirAll(p.own, 0o700) != nil {
		return nil
	}
	own, err := os.OpenRoot(p.own)
	if err != nil {
		return nil
	}
	defer own.Close()
	words := []string{"--bind", p.own, p.dir}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(p.dir, name)
		there, missing := own.Lstat(name)
		switch {
		case entry.IsDir():
			// A link that a command has left here would lead the mount elsewhere.
			if missing == nil && !there.IsDir() && own.Remove(name) != nil {
				return nil
			}
			words = append(words, "--ro-bind-try", path, path)
		case entry.Type() == fs.ModeSymlink:
			target, _ := os.Readlink(path)
			if was, _ := own.Readlink(name); was != target && (own.RemoveAll(name) != nil || own.Symlink(target, name) != nil) {
				return nil
			}
		}
	}
	return words
}
