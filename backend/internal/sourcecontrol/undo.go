package sourcecontrol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bottega/backend/internal/atomicfile"
	"bottega/backend/internal/review"
	"bottega/backend/internal/review/blob"
)

const (
	discardVersion = 1
	// maxDiscards is how many can be undone, the latest first.
	maxDiscards = 20
)

// discard is what one Discard threw away, as it is stored.
type discard struct {
	Version    int         `json:"version"`
	Files      []discarded `json:"files"`
	repository *Repository
	path       string
}

type discarded struct {
	// Path is bytes, since a name need not be UTF-8.
	Path []byte   `json:"path"`
	Was  diskFile `json:"was"`
	// Left sums up what the discard left there. It is empty if that was cut short.
	Left string `json:"left"`
}

func (f diskFile) digest() string { return fmt.Sprint(f.Exists, " ", blob.Hash(f.Data)) }

func (r *Repository) newDiscard() *discard {
	return &discard{Version: discardVersion, repository: r, path: filepath.Join(r.Dir, fmt.Sprintf("discard-%020d.json", time.Now().UnixNano()))}
}

// discards lists the stored ones, oldest first.
func (r *Repository) discards() (paths []string) {
	entries, _ := os.ReadDir(r.Dir) // the folder may not exist yet
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "discard-") && strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, filepath.Join(r.Dir, entry.Name()))
		}
	}
	return paths
}

func (k *discard) save() error {
	if err := os.MkdirAll(k.repository.Dir, 0o700); err != nil {
		return err
	}
	data, err := json.Marshal(k)
	if err == nil {
		err = atomicfile.Write(k.path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot save a backup to undo the discard: %w", err)
	}
	return nil
}

// noteOutcome stores what is on the disk now, so that an undo can tell a later edit.
// A discard that failed and changed nothing is forgotten.
func (k *discard) noteOutcome() error {
	var changed []discarded
	for _, file := range k.Files {
		now, _ := k.repository.readFile(string(file.Path), maxDiscardedFile) // an undo then reports it
		if file.Left = now.digest(); file.Left != file.Was.digest() || now.Mode != file.Was.Mode {
			changed = append(changed, file)
		}
	}
	if k.Files = changed; len(changed) == 0 {
		return os.Remove(k.path)
	}
	all := k.repository.discards()
	for _, old := range all[:max(0, len(all)-maxDiscards)] {
		_ = os.Remove(old) // the next discard tries again
	}
	return k.save()
}

// UndoDiscard brings back what the latest discard threw away. Files that have changed since are named and,
// unless forced, nothing is done. What a forced undo overwrites is kept as a discard in its turn.
func (r *Repository) UndoDiscard(ctx context.Context, force bool) (edited []string, err error) {
	err = r.changing.run(ctx, func(ctx context.Context) error {
		kept, err := r.latestDiscard()
		if err != nil {
			return err
		}
		overwritten, nows := r.newDiscard(), make([]diskFile, len(kept.Files))
		for n, file := range kept.Files {
			if nows[n], err = r.readFile(string(file.Path), maxDiscardedFile); err != nil {
				return err
			}
			if now := nows[n].digest(); now != file.Left && now != file.Was.digest() {
				rel, _ := r.Workspace.Rel(string(file.Path))
				edited, overwritten.Files = append(edited, rel), append(overwritten.Files, discarded{file.Path, nows[n], file.Was.digest()})
			}
		}
		if len(edited) > 0 {
			if !force {
				return nil
			}
			if err := overwritten.save(); err != nil {
				return err
			}
			edited = nil
		}
		if err := r.restoreFiles(ctx, kept.Files, nows); err != nil {
			return err
		}
		return os.Remove(kept.path)
	})
	return edited, err
}

func (r *Repository) latestDiscard() (*discard, error) {
	all := r.discards()
	if len(all) == 0 {
		return nil, errors.New("there is no discard to undo")
	}
	kept := &discard{repository: r, path: all[len(all)-1]}
	data, err := os.ReadFile(kept.path)
	if err == nil {
		err = json.Unmarshal(data, kept)
	}
	if kept.Version > discardVersion {
		return nil, errors.New("a newer version of Bottega made this discard; update Bottega to undo it")
	} else if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", kept.path, err)
	}
	return kept, nil
}

// restoreFiles first clears away what cannot simply be overwritten, since a file may return where a folder is now.
func (r *Repository) restoreFiles(ctx context.Context, files []discarded, nows []diskFile) error {
	isLink := func(file diskFile) bool { return file.Mode&fs.ModeSymlink != 0 }
	var edits []review.Edit
	for n, file := range files {
		abs, now := string(file.Path), nows[n]
		if now.Exists && (!file.Was.Exists || isLink(file.Was) || isLink(now)) {
			if err := os.Remove(abs); err != nil {
				return err
			}
			r.removeEmptyFolders(abs)
			now = diskFile{}
		}
		if file.Was.Exists && !isLink(file.Was) && now.digest() != file.Was.digest() {
			edits = append(edits, review.Edit{Path: abs, Create: !now.Exists, Before: now.Data, After: file.Was.Data, Mode: file.Was.Mode.Perm()})
		}
	}
	if err := r.Write(ctx, edits); err != nil {
		return err
	}
	var faults []error
	for _, file := range slices.DeleteFunc(files, func(file discarded) bool { return !file.Was.Exists }) {
		if abs := string(file.Path); isLink(file.Was) {
			faults = append(faults, os.MkdirAll(filepath.Dir(abs), 0o777), os.Symlink(string(file.Was.Data), abs))
		} else {
			faults = append(faults, os.Chmod(abs, file.Was.Mode.Perm()))
		}
	}
	return errors.Join(faults...)
}
