// Package arrange makes, moves, copies and deletes files and folders for the user. It never overwrites,
// and what it deletes can be brought back. Paths are absolute, and a link is never followed.
package arrange

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"bottega/backend/internal/robustio"
	"bottega/backend/internal/workspace"
)

// Create makes an empty file or folder, and the folders above it.
func Create(path string, isDir bool) error {
	if err := makeParent(path); err != nil {
		return err
	}
	if isDir {
		return os.Mkdir(path, 0o777)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}

func makeParent(path string) error { return os.MkdirAll(filepath.Dir(path), 0o777) }

// Move renames from, or between disks copies it and then removes it.
func Move(from, to string) error {
	source, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if target, err := os.Lstat(to); err == nil {
		if from != to && workspace.SameName(from, to) && os.SameFile(source, target) {
			return robustio.Rename(from, to) // only the case changes, where case does not count
		}
		return fs.ErrExist
	}
	if err := makeParent(to); err != nil {
		return err
	}
	if err := rename(from, to); !errors.Is(err, errCrossDevice) {
		return err
	}
	return moveByCopy(from, to)
}

// errLeftBehind means that the copy is whole, and the original is not all gone.
var errLeftBehind = errors.New("the copy is complete, but part of the original could not be removed")

func moveByCopy(from, to string) error {
	if err := Copy(from, to); err != nil {
		return err
	}
	if err := os.RemoveAll(from); err != nil {
		return fmt.Errorf("%w: %s", errLeftBehind, err.Error())
	}
	return nil
}

// Copy keeps permissions, times and links. If it fails it leaves nothing at to.
func Copy(from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	staging, err := os.MkdirTemp(filepath.Dir(to), ".bottega-*")
	if err != nil {
		return err
	}
	defer func() { _ = RemoveAll(staging) }()
	staged := filepath.Join(staging, "copy")
	if err := copyEntry(from, staged); err != nil {
		return err
	}
	if info, err := os.Lstat(staged); err == nil && info.IsDir() && info.Mode()&0o200 == 0 {
		// Only a folder that can be written can be given another parent.
		_ = os.Chmod(staged, info.Mode()|0o200)
		if err := rename(staged, to); err != nil {
			return err
		}
		return os.Chmod(to, info.Mode())
	}
	return rename(staged, to)
}

func copyEntry(from, to string) error {
	info, err := os.Lstat(from)
	switch {
	case err != nil:
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	case info.IsDir():
		err = copyFolder(from, to)
	case info.Mode().IsRegular():
		err = copyFile(from, to)
	default:
		err = fmt.Errorf("%s is a pipe, socket or device, which cannot be copied; remove it in a terminal first", info.Name())
	}
	if err != nil {
		return err
	}
	// Not every disk keeps these.
	_, _ = os.Chmod(to, info.Mode()), os.Chtimes(to, time.Time{}, info.ModTime())
	return nil
}

func copyFolder(from, to string) error {
	entries, err := os.ReadDir(from)
	if err == nil {
		err = os.Mkdir(to, 0o700)
	}
	for n := 0; n < len(entries) && err == nil; n++ {
		err = copyEntry(filepath.Join(from, entries[n].Name()), filepath.Join(to, entries[n].Name()))
	}
	return err
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// RemoveAll is for folders of our own, in which a read-only folder is no reason to stop.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
