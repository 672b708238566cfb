package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/arrange"
	"bottega/backend/internal/workspace/git"
	"bottega/backend/internal/workspace/ignore"
)

// refillBatch is how many files are held in memory at once.
const refillBatch = 200

// droppedFiles were deleted from a removed worktree because git has their exact bytes.
type droppedFiles struct {
	Files []droppedFile `json:"files"`
}

type droppedFile struct {
	// Path is bytes, since a name need not be UTF-8.
	Path []byte      `json:"path"`
	Blob string      `json:"blob"`
	Mode fs.FileMode `json:"mode"`
}

func (t *tree) droppedList() jsonfile.File { return jsonfile.File(t.saved("dropped.json")) }

// dropFiles compares bytes, and does not ask git what has changed: a filter may hide a difference, as may assume-unchanged.
func (t *tree) dropFiles() error {
	files := t.own.at(t.saved("files"))
	if !workspace.Exists(files.dir) || workspace.Exists(string(t.droppedList())) {
		return nil
	}
	index, err := files.index()
	if err != nil {
		return err
	}
	var dropped []droppedFile
	var generated []string
	rules := new(ignore.Cache).Rules(files.dir)
	err = filepath.WalkDir(files.dir, func(abs string, entry fs.DirEntry, err error) error {
		rel, _ := workspace.Within(files.dir, abs)
		rel = filepath.ToSlash(rel)
		switch tracked := index["0/"+rel]; {
		case err != nil: // what cannot be read stays
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir() && rules.Generated(abs):
			generated = append(generated, abs)
			return fs.SkipDir
		case entry.Type().IsRegular() && tracked.id != "":
			if info, err := entry.Info(); err != nil || info.Size() > disk.MaxSize {
				return nil
			}
			if content, err := disk.Load(abs); err == nil && (git.Blob{ID: tracked.id}).Holds(content.Data) {
				dropped = append(dropped, droppedFile{[]byte(rel), tracked.id, content.Mode})
			}
		}
		return nil
	})
	if err = cmp.Or(err, t.droppedList().Update(new(droppedFiles), func() map[string]any { return map[string]any{"files": dropped} })); err != nil {
		return err
	}
	// Files that cannot be deleted only waste disk space.
	for _, file := range dropped {
		_ = os.Remove(files.abs(string(file.Path)))
		t.set.step("dropped")
	}
	for _, dir := range generated {
		_ = arrange.RemoveAll(dir)
	}
	return nil
}

func (t *tree) refill() error {
	var list droppedFiles
	if err := t.droppedList().Read(&list); err != nil {
		return err
	}
	for batch := range slices.Chunk(list.Files, refillBatch) {
		var ids strings.Builder
		for _, file := range batch {
			ids.WriteString(file.Blob + "\n")
		}
		blobs, err := t.main.feed(ids.String(), "cat-file", "--batch=%(objectsize)")
		if err != nil {
			return err
		}
		for _, file := range batch {
			header, rest, _ := strings.Cut(blobs, "\n")
			size, err := strconv.Atoi(header)
			if err != nil || size >= len(rest) {
				return fmt.Errorf("the repository no longer has the content of %s. The worktree's other files are in %s", file.Path, t.saved("files"))
			}
			if err := writeBack(filepath.Join(t.saved("files"), filepath.FromSlash(string(file.Path))), rest[:size], file.Mode); err != nil {
				return err
			}
			blobs = rest[size+1:]
			t.set.step("refilling")
		}
	}
	if err := os.Remove(string(t.droppedList())); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// writeBack leaves a file that is whole. It may be one that could not be deleted, and that cannot be written either.
func writeBack(abs, data string, mode fs.FileMode) error {
	if info, err := os.Lstat(abs); err != nil || info.Size() != int64(len(data)) {
		if err := os.WriteFile(abs, []byte(data), 0o600); err != nil {
			return err
		}
	}
	return os.Chmod(abs, mode)
}
