package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"bottega/backend/event"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/arrange"
)

func (t *Tree) trash() arrange.Trash { return arrange.Trash(filepath.Join(t.dataDir, "trash")) }

// CreateEntry makes an empty file or folder, and the folders above it.
func (t *Tree) CreateEntry(ctx context.Context, name string, isDir bool) error {
	return t.rearrange(ctx, "create", "", name, func(_, to string) error { return arrange.Create(to, isDir) })
}

// MoveEntry renames or moves a file or folder.
func (t *Tree) MoveEntry(ctx context.Context, name, newName string) error {
	return t.rearrange(ctx, "move", name, newName, arrange.Move)
}

// CopyEntry copies a file or folder into dir, under a name that is free there, and returns the copy's path.
func (t *Tree) CopyEntry(ctx context.Context, name, dir string) (string, error) {
	source, _, err := t.arrangeable(name)
	if err != nil {
		return "", err
	}
	base := path.Base(name)
	extension := path.Ext(base[1:])
	copied := path.Join(dir, base)
	for n := 1; workspace.Exists(t.files.Abs(copied)); n++ {
		copied = path.Join(dir, strings.TrimSuffix(base, extension)+strings.TrimSuffix(fmt.Sprintf(" copy %d", n), " 1")+extension)
	}
	return copied, t.rearrange(ctx, "create", "", copied, func(_, to string) error {
		if workspace.WithinAny([]string{source}, to) {
			return errIntoItself
		}
		return arrange.Copy(source, to)
	})
}

// DeleteEntry moves a file or folder to the trash, from which RestoreEntry can restore it.
func (t *Tree) DeleteEntry(ctx context.Context, name string) (deleted event.Deleted, err error) {
	t.trash().Expire()
	err = t.rearrange(ctx, "delete", name, "", func(from, _ string) (err error) {
		deleted, err = t.trash().Put(from, name)
		return err
	})
	return deleted, err
}

// DeletedEntries lists what the user has deleted in the last 30 days, the latest first.
func (t *Tree) DeletedEntries() ([]event.Deleted, error) {
	t.trash().Expire()
	return t.trash().List()
}

// RestoreEntry puts a deleted file or folder back where it was.
func (t *Tree) RestoreEntry(ctx context.Context, id string) error {
	item, err := t.trash().Item(id)
	if err != nil {
		return err
	}
	return t.rearrange(ctx, "restore", "", item.Path, func(_, to string) error { return t.trash().Take(id, to) })
}

// DiscardEntry permanently deletes an entry from the trash.
func (t *Tree) DiscardEntry(id string) error { return t.trash().Discard(id) }

var errIntoItself = errors.New("a folder cannot be moved or copied into itself")

// rearrange validates both names, of which one may be "", and calls act to change the disk as the user.
func (t *Tree) rearrange(ctx context.Context, verb, from, to string, act func(from, to string) error) error {
	subject := from
	if from == "" {
		subject = to
	}
	var abs, rel [2]string
	var err error
	for n, name := range []string{from, to} {
		if (name != "" || subject == "") && err == nil {
			abs[n], rel[n], err = t.arrangeable(name)
		}
	}
	if err == nil && from != "" && strings.HasPrefix(rel[1], rel[0]+"/") {
		err = errIntoItself
	}
	if err == nil {
		err = t.review.Rearrange(ctx, rel[0], rel[1], func() error { return act(abs[0], abs[1]) })
	}
	if err != nil {
		return fmt.Errorf("cannot %s %s: %s", verb, subject, plainArrangeError(to, err))
	}
	return nil
}

// arrangeable returns the place of an entry that the file tree may change.
func (t *Tree) arrangeable(name string) (abs, rel string, err error) {
	if abs, err = t.files.ResolveEntry(name); err != nil {
		return "", "", err
	}
	rel, inside := t.files.Rel(abs)
	switch {
	case !inside || rel == ".":
		err = errors.New("only files inside the workspace can be changed here; use a terminal")
	case slices.ContainsFunc(strings.Split(rel, "/"), func(part string) bool { return strings.EqualFold(part, ".git") }):
		err = errors.New("the name .git is reserved for git; choose another name")
	case workspace.WithinAny([]string{abs}, t.dataDir):
		err = errors.New("it contains Bottega's own data")
	}
	return abs, rel, err
}

func plainArrangeError(to string, err error) string {
	switch {
	case errors.Is(err, fs.ErrExist):
		return to + " already exists; choose another name, or move that one away first"
	case errors.Is(err, fs.ErrNotExist):
		return "it no longer exists"
	case errors.Is(err, fs.ErrPermission):
		return "permission denied; check the permissions of its folder"
	case errors.Is(err, syscall.ENOTDIR):
		return "a part of the path is a file, not a folder"
	case errors.Is(err, syscall.ENAMETOOLONG):
		return "the name is too long"
	}
	return err.Error()
}
