package mirror

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"bottega/backend/internal/clip"
)

const (
	extension = ".txt"
	// Files of ended processes stay for a while, since a chat that goes on may still name them.
	keptFiles = 32
	keptFor   = 7 * 24 * time.Hour
)

// Folder is one process's share of the terminals folder. Its ids start with a random name, and
// it holds a lock on the hidden folder of that name for as long as it lives.
type Folder struct {
	dir, owner string
	lock       *flock.Flock
	count      atomic.Int64
}

// Claim takes a share of dir.
func Claim(dir string) (*Folder, error) {
	f := &Folder{dir: dir, owner: strings.ToLower(rand.Text()[:6])}
	f.lock = lockOf(dir, f.owner)
	err := os.MkdirAll(f.Private(), 0o700)
	if err == nil {
		err = f.lock.Lock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write to the terminals folder: %w", err)
	}
	return f, nil
}

func privateOf(dir, owner string) string { return filepath.Join(dir, "."+owner) }

func lockOf(dir, owner string) *flock.Flock {
	return flock.New(filepath.Join(privateOf(dir, owner), "lock"))
}

// Private is a folder for this process's working files, which goes with Release.
func (f *Folder) Private() string { return privateOf(f.dir, f.owner) }

// NewFile returns a fresh id and its file, which the first Sync creates.
func (f *Folder) NewFile() (id string, file *File) {
	id = fmt.Sprintf("%s-%d", f.owner, f.count.Add(1))
	return id, &File{
		path:  filepath.Join(f.dir, id+extension),
		draft: filepath.Join(f.Private(), id+".draft"),
		text:  clip.New(maxText),
	}
}

// Release releases the share. The terminal files stay.
func (f *Folder) Release() {
	_ = f.lock.Close()
	_ = os.RemoveAll(f.Private()) // after an error, the next Sweep removes it
}

// ID returns the id of the terminal whose file in dir is path.
func ID(dir, path string) (id string, ok bool) {
	id, ok = strings.CutSuffix(filepath.Base(path), extension)
	if !ok {
		return "", false
	}
	parent, err := os.Stat(filepath.Dir(path))
	folder, _ := os.Stat(dir)
	return id, err == nil && os.SameFile(parent, folder)
}

// Sweep makes dir, marks the files of processes that have ended as exited, and removes the old ones.
// What it cannot do is left for the next time.
func Sweep(dir string) {
	_ = os.MkdirAll(dir, 0o700)
	entries, _ := os.ReadDir(dir)
	var left []os.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		owner, _, _ := strings.Cut(strings.TrimPrefix(entry.Name(), "."), "-")
		switch {
		case err != nil || alive(dir, owner):
		case strings.HasSuffix(entry.Name(), extension):
			left = append(left, info)
		case entry.Name() == "."+owner && time.Since(info.ModTime()) > time.Minute: // a new one may not be locked yet
			_ = os.RemoveAll(privateOf(dir, owner))
		}
	}
	slices.SortFunc(left, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, info := range left {
		if path := filepath.Join(dir, info.Name()); i >= keptFiles || time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(path)
		} else {
			markExited(path)
		}
	}
}

func alive(dir, owner string) bool {
	lock := lockOf(dir, owner)
	defer lock.Close()
	if _, err := os.Stat(lock.Path()); errors.Is(err, os.ErrNotExist) {
		return false
	}
	free, _ := lock.TryRLock()
	return !free
}

// markExited rewrites the status in place, taking the room that it needs from the padding.
func markExited(path string) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer file.Close()
	top := make([]byte, 16<<10)
	n, _ := file.Read(top)
	header, _, whole := bytes.Cut(top[:n], []byte("\n---\n"))
	fields, status, _ := bytes.Cut(header, []byte("\nstatus: "))
	if !whole || bytes.HasPrefix(status, []byte(Exited)) {
		return
	}
	fields = bytes.Replace(fields, []byte("  \nlast_exit_code:"), []byte("\nlast_exit_code:"), 1)
	marked := fmt.Sprintf("%s\nstatus: %s", fields, Exited)
	if len(marked) <= len(header) {
		_, _ = file.WriteAt(fmt.Appendf(nil, "%s%*s", marked, len(header)-len(marked), ""), 0)
	}
}
