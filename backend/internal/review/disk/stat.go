// Package disk reads and replaces the user's files, never through a symbolic link.
package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"bottega/backend/internal/workspace"
)

// MaxSize is the largest file of which review keeps a copy.
const MaxSize = 50 << 20

// ClockTick is how far a file's times may lag behind the clock.
const ClockTick = 20 * time.Millisecond

const permissionBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// Info is what can be known of a directory entry without reading it.
type Info struct {
	Exists   bool
	Mode     fs.FileMode
	Size     int64
	Modified time.Time
	// Changed is the time that no program can set back, where the system has one.
	Changed       time.Time
	Inode, Device uint64
	// Shared is set for a file that has further hard links.
	Shared bool

	owner, group int
}

// Permissions are the bits that chmod sets. A link has none.
func (i Info) Permissions() fs.FileMode {
	if i.IsLink() {
		return 0
	}
	return i.Mode & permissionBits
}

// Stamp tells one state of a file from another without reading it. It is "" if there is no file.
func (i Info) Stamp() string {
	if !i.Exists {
		return ""
	}
	return fmt.Sprint(i.Modified.UnixNano())
}

// IsLink reports whether it is a symbolic link.
func (i Info) IsLink() bool { return i.Mode.Type() == fs.ModeSymlink }

// HasContent reports whether it is a regular file or a link.
func (i Info) HasContent() bool { return i.Exists && (i.Mode.IsRegular() || i.IsLink()) }

// Stat describes abs itself, if a link. That nothing is there is not an error.
func Stat(abs string) (Info, error) {
	found, err := os.Lstat(abs)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return Info{}, nil
	}
	if err != nil {
		return Info{}, err
	}
	info := Info{Exists: true, Mode: found.Mode(), Size: found.Size(), Modified: found.ModTime(), Changed: found.ModTime()}
	addSystemInfo(&info, found)
	return info, nil
}

// Folders remembers, for one pass over the disk, which paths are folders reached through no link.
// The zero value remembers nothing.
type Folders struct {
	known     map[string]bool
	spellings workspace.Spellings
}

// NewPass returns Folders that remember.
func NewPass() Folders { return Folders{map[string]bool{}, workspace.Spellings{}} }

// Stat is the function Stat, except that nothing exists below a link, or under another letter case
// than its own: a rename from a to A must show as both a deletion and an addition.
func (f Folders) Stat(abs string) (Info, error) {
	if f.known == nil {
		f = NewPass()
	}
	if isFolder, err := f.real(filepath.Dir(abs)); !isFolder {
		return Info{}, err
	}
	if f.spellings.Misspelt(abs) {
		return Info{}, nil
	}
	return Stat(abs)
}

func (f Folders) real(dir string) (bool, error) {
	isFolder, known := f.known[dir]
	if known || dir == filepath.Dir(dir) {
		return isFolder || !known, nil
	}
	info, err := f.Stat(dir)
	if err == nil && f.known != nil {
		f.known[dir] = info.Mode.IsDir()
	}
	return info.Mode.IsDir(), err
}

// Missing returns the folders that must be made before abs can be, outermost first.
func (f Folders) Missing(abs string) []string {
	dir := filepath.Dir(abs)
	if isFolder, err := f.real(dir); isFolder || err != nil {
		return nil
	}
	return append(f.Missing(dir), dir)
}

// Read returns a file's bytes or a link's target.
func Read(abs string, info Info) ([]byte, error) {
	if info.IsLink() {
		target, err := os.Readlink(abs)
		return []byte(target), err
	}
	file, err := os.OpenFile(abs, os.O_RDONLY|entryOnly, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, min(info.Size, MaxSize)+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, MaxSize+1)); err != nil {
		return nil, err
	}
	if data.Len() > MaxSize {
		return nil, fmt.Errorf("%s is larger than %d MB", abs, MaxSize>>20)
	}
	return data.Bytes(), nil
}
