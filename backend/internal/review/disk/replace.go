package disk

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"bottega/backend/internal/robustio"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/arrange"
)

// ErrChanged means that a file does not hold what was expected.
var ErrChanged = errors.New("the file changed while the edit was being made")

// Content is all that a path holds. The zero value is nothing, or a folder.
type Content struct {
	Exists, Link bool
	Mode         fs.FileMode
	Data         []byte
	// Stored is the path of a copy that stands for Data: a large file, or a repository.
	Stored string
	// Stamp stands for the Data of a file of which there is no copy. See Info.Stamp.
	Stamp string
}

// Equal reports whether two contents are the same in every way.
func (c Content) Equal(other Content) bool {
	return c.Exists == other.Exists && c.Link == other.Link && c.Mode == other.Mode && c.Stored == other.Stored && c.Stamp == other.Stamp &&
		bytes.Equal(c.Data, other.Data)
}

func (c Content) isFile() bool { return c.Exists && !c.Link && c.Stamp == "" }

// Load returns what abs holds now.
func Load(abs string) (Content, error) {
	info, err := Folders{}.Stat(abs)
	if err != nil || !info.Exists || info.Mode.IsDir() {
		return Content{}, err
	}
	if !info.HasContent() {
		return Content{}, fmt.Errorf("%s is not a regular file", abs)
	}
	data, err := Read(abs, info)
	if errors.Is(err, fs.ErrNotExist) { // the system may remember a name that has gone under another letter case
		return Content{}, nil
	}
	return Content{Exists: true, Link: info.IsLink(), Mode: info.Permissions(), Data: data}, err
}

// TempFor returns an unused path from which a file can be renamed to abs.
func TempFor(abs string) string {
	if missing := (Folders{}).Missing(abs); len(missing) > 0 {
		abs = missing[0]
	}
	return filepath.Join(filepath.Dir(abs), ".bottega-"+rand.Text()+".tmp")
}

// Replacement takes one path from Old to New. Stage does all that needs room on the disk and
// changes nothing; Commit then makes the change in one step wherever the system allows it.
type Replacement struct {
	Path, Temp string
	Old, New   Content
	// Unshare makes a file with further hard links a file of its own, so that they do not change.
	Unshare bool
	// FolderMode returns the permissions of a folder that has to be made, or 0 for the usual ones.
	FolderMode func(dir string) fs.FileMode

	inPlace bool
}

// Reversed leads from New back to Old.
func (r *Replacement) Reversed() *Replacement {
	return &Replacement{Path: r.Path, Temp: r.Temp, Old: r.New, New: r.Old, FolderMode: r.FolderMode}
}

// Stage writes the new content beside the file.
func (r *Replacement) Stage() error {
	if !r.New.Exists {
		return nil
	}
	if r.New.Stored != "" {
		if info, _ := Stat(r.Path); info.Mode.IsDir() {
			return errors.New("another repository or folder is there now; move that away to restore this one")
		}
		return arrange.Copy(r.New.Stored, r.Temp)
	}
	if r.New.Link {
		return os.Symlink(string(r.New.Data), r.Temp)
	}
	old, err := Folders{}.Stat(r.Path)
	if err != nil {
		return err
	}
	rewrite := r.Old.isFile() && (!old.Shared || !r.Unshare)
	if r.inPlace = rewrite && (old.Shared || bytes.Equal(r.Old.Data, r.New.Data)); r.inPlace {
		return nil
	}
	err = r.writeTemp(old, rewrite)
	// We may be able to write the file but not its folder, or be unable to preserve its owner.
	if r.inPlace = rewrite && (errors.Is(err, fs.ErrPermission) || errors.Is(err, errOwner)); r.inPlace {
		return nil
	}
	return err
}

var errOwner = errors.New("the file's owner cannot be preserved")

func (r *Replacement) writeTemp(old Info, rewrite bool) error {
	temp, err := os.OpenFile(r.Temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer temp.Close()
	if rewrite && inherit(temp, r.Path, old) != nil {
		return errOwner
	}
	if _, err := temp.Write(r.New.Data); err != nil {
		return err
	}
	if err := temp.Chmod(r.New.Mode); err != nil {
		return err
	}
	return temp.Sync()
}

// Commit makes the staged change, unless the path no longer holds Old.
func (r *Replacement) Commit() error { return robustio.Retry(r.commit) }

// commit is retried from the start, because the process that holds the file may be changing it.
func (r *Replacement) commit() error {
	now, err := r.current()
	switch {
	case err != nil:
		return err
	case now.Equal(r.New): // as when another hard link to it was just written
		return nil
	case !now.Equal(r.Old):
		return ErrChanged
	case !r.New.Exists:
		return os.Remove(r.Path)
	case r.inPlace:
		return r.overwrite()
	case !now.isFile():
		if err := r.makeRoom(); err != nil {
			return err
		}
	}
	defer keepInode(r.Path)()
	return os.Rename(r.Temp, r.Path)
}

func (r *Replacement) current() (Content, error) {
	if r.Old.Stamp == "" {
		return Load(r.Path)
	}
	info, err := Folders{}.Stat(r.Path)
	return Content{Exists: info.Exists, Stamp: info.Stamp()}, err
}

// Discard removes what Stage left, if Commit has not used it.
func (r *Replacement) Discard() { _ = os.RemoveAll(r.Temp) }

// Apply stages and commits.
func (r *Replacement) Apply() error {
	defer r.Discard()
	if err := r.Stage(); err != nil {
		return err
	}
	return r.Commit()
}

// makeRoom makes the folders above the path, and clears empty ones out of its place.
func (r *Replacement) makeRoom() error {
	for _, dir := range (Folders{}).Missing(r.Path) {
		if err := clearNamesake(dir); err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o777); errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s is a file or a link where a folder is needed", dir)
		} else if err != nil {
			return err
		}
		if mode := r.FolderMode(dir); mode != 0 {
			_ = os.Chmod(dir, mode|0o700) // more files may have to go back into it
		}
	}
	if err := clearNamesake(r.Path); err != nil {
		return err
	}
	if info, _ := Stat(r.Path); info.Mode.IsDir() && !RemoveEmpty(r.Path, func(string) bool { return true }) {
		return fmt.Errorf("%s is now a folder that contains other files", r.Path)
	}
	return nil
}

// clearNamesake keeps a write from landing on an entry whose name differs only in case.
func clearNamesake(abs string) error {
	if !workspace.Misspelt(abs) {
		return nil
	}
	if namesake, err := workspace.Real(abs); err == nil && workspace.SameName(namesake, abs) && RemoveEmpty(namesake, func(string) bool { return true }) {
		return nil
	}
	return fmt.Errorf("the name %s already exists with different letter case; reject or rename that first", filepath.Base(abs))
}

// RemoveEmpty removes dir if it holds nothing but empty folders, and all are expendable.
func RemoveEmpty(dir string, expendable func(dir string) bool) (removed bool) {
	if info, _ := (Folders{}).Stat(dir); !info.Mode.IsDir() || !expendable(dir) {
		return false
	}
	entries, _ := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() }) {
		return false
	}
	for _, entry := range entries {
		RemoveEmpty(filepath.Join(dir, entry.Name()), expendable)
	}
	return syscall.Rmdir(dir) == nil
}
