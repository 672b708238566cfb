package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/review"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
)

// draft is the disk as a call's changes so far would leave it. Nothing is written until all are known.
type draft struct {
	ctx     context.Context
	ws      *workspace.Workspace
	seen    Seen
	entries []*entry
	byPath  map[string]*entry
	notes   []string
}

// entry is one path in a draft.
type entry struct {
	path   string
	link   event.FileLink
	disk   fs.FileInfo // nil when nothing was there
	before []byte      // nil until loaded

	exists    bool
	written   bool // data is set
	data      []byte
	mode      fs.FileMode
	movedFrom string
}

// entry looks a path up, without following a link in last place.
func (d *draft) entry(abs string) (*entry, error) {
	if e := d.byPath[abs]; e != nil {
		return e, nil
	}
	e := &entry{path: abs, link: event.FileLink{Path: locate.Name(d.ws, abs)}}
	if now, err := d.ws.ResolveEntry(abs); err != nil || now != abs {
		return nil, fmt.Errorf("a folder above %s became a link while the call was waiting. Call again", e.link.Path)
	}
	info, err := os.Lstat(abs)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, locate.Explain(d.ctx, d.ws, abs, err)
	}
	e.disk, e.exists = info, err == nil
	d.entries, d.byPath[abs] = append(d.entries, e), e
	return e, nil
}

func (d *draft) existing(abs string) (*entry, error) {
	e, err := d.entry(abs)
	switch {
	case err != nil || e.exists:
		return e, err
	case e.disk != nil:
		return nil, fmt.Errorf("%s is deleted or moved by an earlier section of this patch. Remove one of the two", e.link.Path)
	}
	return nil, locate.Explain(d.ctx, d.ws, abs, fs.ErrNotExist)
}

// content returns what the file holds in the draft.
func (d *draft) content(e *entry) ([]byte, error) {
	if e.written {
		return e.data, nil
	}
	err := d.load(e)
	return e.before, err
}

func (d *draft) load(e *entry) error {
	if e.before != nil {
		return nil
	}
	if !e.disk.Mode().IsRegular() {
		return fmt.Errorf("%s is %s, and not a regular file. Use Shell for it", e.link.Path, kindOf(e.disk.Mode()))
	}
	file, err := open(e.path)
	if err != nil {
		return locate.Explain(d.ctx, d.ws, e.path, err)
	}
	defer file.Close()
	if e.before, err = readAll(file, e.disk.Size(), maxFile); err != nil {
		return fmt.Errorf("%s: %w", e.link.Path, err)
	}
	return nil
}

// create puts a new file where there is none.
func (d *draft) create(abs string, data []byte) (*entry, error) {
	e, err := d.entry(abs)
	if err != nil {
		return nil, err
	}
	if e.exists {
		return nil, fmt.Errorf("%s already exists, and is never overwritten. Read and update it, or choose another path", e.link.Path)
	}
	if e.disk != nil { // deleted and created again, which amounts to a rewrite
		if !e.disk.Mode().IsRegular() {
			return nil, replaceInTwoSteps(e)
		}
		if err := d.load(e); err != nil {
			return nil, err
		}
	}
	e.exists, e.written, e.data, e.link.Added = true, true, data, countLines(data)
	return e, nil
}

// replaceInTwoSteps is the answer where a rewrite would keep the old file's kind or mode.
func replaceInTwoSteps(e *entry) error {
	return fmt.Errorf("%s cannot be replaced by a file of another kind or mode in one patch. Remove it first, then send the rest", e.link.Path)
}

func (d *draft) remove(abs string) error {
	e, err := d.existing(abs)
	if err != nil {
		return err
	}
	if !e.written && e.disk.Mode().Type()&^fs.ModeSymlink != 0 {
		return fmt.Errorf("%s is %s, and only files and links are deleted this way. Use Shell for it", e.link.Path, kindOf(e.disk.Mode()))
	}
	if e.disk != nil && e.disk.Size() <= maxLoaded && d.load(e) == nil {
		e.link.Removed = countLines(e.before)
	}
	e.exists, e.written, e.link.Added, e.link.Line = false, false, 0, 0
	return nil
}

// update passes a file that the chat has seen through change, which also keeps the entry's counts.
func (d *draft) update(abs string, change func(data []byte, link *event.FileLink) ([]byte, error)) error {
	e, err := d.existing(abs)
	if err != nil {
		return err
	}
	data, err := d.content(e)
	if err != nil {
		return err
	}
	covered, read := coverageOf(d.seen, abs)
	if !read && (!e.written || e.movedFrom != "" && !d.knows(e.movedFrom)) {
		return fmt.Errorf(`%s has not been read in this chat. Call Read with {"path": %[1]q} now, and then repeat the edit`, e.link.Path)
	}
	stale := !e.written && covered.hash != unhashed && covered.hash != hashOf(data)
	if data, err = change(data, &e.link); err != nil {
		if stale {
			return fmt.Errorf("%s has changed since you read it, so Read it again: %w", e.link.Path, err)
		}
		return fmt.Errorf("%s: %w", e.link.Path, err)
	}
	if stale {
		d.notes = append(d.notes, e.link.Path+" had changed since you read it. That other change is kept; Read the file to see it.")
	}
	e.written, e.data = true, data
	return nil
}

// knows reports whether the model has seen what a path held, or made the file itself.
func (d *draft) knows(abs string) bool {
	_, read := d.seen.Hash(abs)
	return read || d.byPath[abs].disk == nil
}

// coverageAfter makes sure that editing a file does not mark it as fully read, if it was read only in part or changed by someone else.
func (d *draft) coverageAfter(edit review.Edit) coverage {
	source := d.byPath[cmp.Or(edit.MovedFrom, edit.Path)]
	if before, _ := coverageOf(d.seen, source.path); source.disk == nil || before.whole(source.before) {
		return coverage{hash: hashOf(edit.After)}
	}
	return unreadVersion(hashOf(edit.After))
}

func (d *draft) move(from, to string) error {
	source, err := d.existing(from)
	if err != nil || from == to {
		return err
	}
	data, err := d.content(source)
	if err != nil {
		return err
	}
	target, err := d.create(to, data)
	if err != nil {
		return err
	}
	target.mode, target.movedFrom = source.mode, source.movedFrom
	if source.disk != nil && source.movedFrom == "" {
		target.mode, target.movedFrom = source.disk.Mode().Perm(), from
	}
	if target.disk != nil && target.mode != 0 && target.mode != target.disk.Mode().Perm() {
		return replaceInTwoSteps(target)
	}
	source.movedFrom = ""
	return d.remove(from)
}

// edit is what must be written for the entry, if anything.
func (e *entry) edit() (edit review.Edit, status reviewapi.FileStatus) {
	switch {
	case e.disk == nil && e.exists:
		return review.Edit{Path: e.path, Create: true, After: e.data, Mode: e.mode, MovedFrom: e.movedFrom}, reviewapi.FileAdded
	case e.disk != nil && !e.exists:
		return review.Edit{Path: e.path, Delete: true, Before: e.before}, reviewapi.FileDeleted
	case e.written && !bytes.Equal(e.data, e.before):
		return review.Edit{Path: e.path, Before: e.before, After: e.data}, reviewapi.FileModified
	}
	return review.Edit{}, ""
}

// checkAliases refuses entries that would be written over one another.
func (d *draft) checkAliases() error {
	var rewritten []*entry
	for _, e := range d.entries {
		for dir := filepath.Dir(e.path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if above := d.byPath[dir]; above != nil {
				return fmt.Errorf("%s cannot be both a file and the folder of %s. Check both paths", above.link.Path, e.link.Path)
			}
		}
		if !e.written || e.disk == nil {
			continue
		}
		if i := slices.IndexFunc(rewritten, func(other *entry) bool { return os.SameFile(e.disk, other.disk) }); i >= 0 {
			return fmt.Errorf("%s and %s are the same file. Put all its hunks under one name", rewritten[i].link.Path, e.link.Path)
		}
		rewritten = append(rewritten, e)
	}
	return nil
}
