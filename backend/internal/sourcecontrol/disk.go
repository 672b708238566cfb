package sourcecontrol

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"bottega/backend/internal/workspace"
)

// diskFile is what stands at a path: a file's bytes, a link's target, or nothing.
type diskFile struct {
	Exists bool        `json:"exists"`
	Mode   fs.FileMode `json:"mode"`
	Data   []byte      `json:"data"`
}

type tooLarge struct{ fs.FileInfo }

func (t tooLarge) Error() string { return t.Name() + " is too large" }

// readFile treats a folder as a missing file and, like git, anything below a symlink too.
func (r *Repository) readFile(abs string, limit int64) (diskFile, error) {
	if r.fileAbove(abs) != "" {
		return diskFile{}, nil
	}
	info, err := os.Lstat(abs)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return diskFile{}, err
	case err == nil && info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(abs)
		return diskFile{true, info.Mode(), []byte(target)}, err
	case err == nil && info.Mode().IsRegular() && info.Size() > limit:
		return diskFile{}, tooLarge{info}
	case err == nil && info.Mode().IsRegular():
		data, err := os.ReadFile(abs)
		return diskFile{true, info.Mode(), data}, err
	}
	return diskFile{}, nil
}

// fileAbove finds a file or a link that stands in the place of one of the folders of abs.
func (r *Repository) fileAbove(abs string) (found string) {
	for dir := filepath.Dir(abs); dir != filepath.Dir(dir) && !workspace.WithinAny([]string{dir}, r.Workspace.Root()); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && (info.Mode().IsRegular() || info.Mode().Type() == fs.ModeSymlink) {
			found = dir
		}
	}
	return found
}
