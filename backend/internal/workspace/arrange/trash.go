package arrange

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/config/jsonfile"
)

// keptFor is how long a deleted thing can be brought back.
const keptFor = 30 * 24 * time.Hour

// Trash is a folder in Bottega's data. Each deleted entry has a subfolder with the entry and a note of its original path.
type Trash string

func (t Trash) note(id string) jsonfile.File {
	return jsonfile.File(filepath.Join(string(t), id, "deleted.json"))
}

func (t Trash) content(id string) string { return filepath.Join(string(t), id, "content") }

// Put moves path into the trash, to be listed as name.
func (t Trash) Put(path, name string) (event.Deleted, error) {
	info, err := os.Lstat(path)
	if err == nil {
		err = os.MkdirAll(string(t), 0o700)
	}
	if err != nil {
		return event.Deleted{}, err
	}
	dir, err := os.MkdirTemp(string(t), "")
	if err != nil {
		return event.Deleted{}, err
	}
	item := event.Deleted{ID: filepath.Base(dir), Path: name, IsDir: info.IsDir(), Time: time.Now().UnixMilli()}
	err = t.note(item.ID).Update(&event.Deleted{}, func() map[string]any {
		return map[string]any{"path": item.Path, "is_dir": item.IsDir, "time": item.Time}
	})
	if err == nil {
		err = Move(path, t.content(item.ID))
	}
	if err != nil && !errors.Is(err, errLeftBehind) {
		_ = RemoveAll(dir)
	}
	return item, err
}

// Item describes one thing in the trash.
func (t Trash) Item(id string) (item event.Deleted, err error) {
	if _, err := os.Lstat(t.content(id)); err != nil || id != filepath.Base(id) || !filepath.IsLocal(id) {
		return item, errors.New("it is no longer among the deleted files; it may have been restored already")
	}
	if err = t.note(id).Read(&item); err == nil && item.Path == "" {
		err = fmt.Errorf("%s does not say where the file was", t.note(id))
	}
	item.ID = id
	return item, err
}

// List returns what can be brought back, the latest first. An item whose note cannot be read has a Problem.
func (t Trash) List() (items []event.Deleted, err error) {
	entries, err := os.ReadDir(string(t))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if _, err := os.Lstat(t.content(entry.Name())); err != nil {
			continue
		}
		item, err := t.Item(entry.Name())
		if err != nil {
			item = event.Deleted{ID: entry.Name(), Path: t.content(entry.Name()), Problem: err.Error()}
		}
		items = append(items, item)
	}
	slices.SortFunc(items, func(a, b event.Deleted) int { return cmp.Compare(b.Time, a.Time) })
	return items, err
}

// Take moves an item out, to path.
func (t Trash) Take(id, path string) error {
	if err := Move(t.content(id), path); err != nil && !errors.Is(err, errLeftBehind) {
		return err
	}
	_ = RemoveAll(filepath.Dir(t.content(id))) // it is back, and only its note is left
	return nil
}

// Discard permanently deletes an item.
func (t Trash) Discard(id string) error {
	if _, err := t.Item(id); err != nil {
		return err
	}
	return RemoveAll(filepath.Dir(t.content(id)))
}

// Expire discards what was deleted over 30 days ago. What it cannot discard waits for the next call.
func (t Trash) Expire() {
	items, _ := t.List()
	for _, item := range items {
		if time.Since(time.UnixMilli(item.Time)) > keptFor {
			_ = t.Discard(item.ID)
		}
	}
}
