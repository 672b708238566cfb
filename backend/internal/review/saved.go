package review

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bottega/backend/internal/review/blob"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/evidence"
	"bottega/backend/internal/review/rows"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
	"bottega/backend/internal/robustio"
)

const (
	// tracesFolder has a folder for each running command, with its log and what was saved from it.
	tracesFolder = "review-traces"
	// storedFolder has the copies that do not fit in the database. Each name starts with the size.
	storedFolder = "review-stored"
)

func (r *Review) traceDir(command int64) string {
	return filepath.Join(r.dir, tracesFolder, strconv.FormatInt(command, 10))
}

func (r *Review) storedPath(state version.State) string {
	return filepath.Join(r.dir, storedFolder, state.Hash)
}

func (r *Review) storedSizes() map[string]int64 {
	sizes := map[string]int64{}
	entries, _ := os.ReadDir(filepath.Join(r.dir, storedFolder)) // the folder may not exist yet
	for _, entry := range entries {
		size, _, _ := strings.Cut(entry.Name(), "-")
		sizes[entry.Name()], _ = strconv.ParseInt(size, 10, 64)
	}
	return sizes
}

// usage is how much of the quota is taken.
func (r *Review) usage(db rows.Querier) (int64, error) {
	used, err := blob.Usage(db)
	for _, size := range r.storedSizes() {
		used += size
	}
	return used, err
}

// dropLogs removes the traces of commands that have ended.
func (h *heldLock) dropLogs() {
	for _, command := range h.ended {
		_ = os.RemoveAll(h.traceDir(command)) // after an error, the daily collection removes it
	}
	if len(h.ended) > 0 { // other processes' commands end too, and the rest can be read again
		clear(h.logs)
	}
}

// savedCopy is a copy, and the command from which it was saved.
type savedCopy struct {
	evidence.Copy
	by runningCommand
}

// unusedCopies returns a path's copies that are not in the journal yet, oldest first.
func (t *txn) unusedCopies(running *activity, rel string) (copies []savedCopy, err error) {
	for _, command := range running.commands {
		if command.log == nil || command.log.Touches[rel] == nil {
			continue
		}
		for _, saved := range command.log.Touches[rel].Copies {
			if used, err := t.ledger.CopyIsUsed(command.ID, filepath.Base(saved.Path)); err != nil {
				return nil, err
			} else if !used {
				copies = append(copies, savedCopy{saved, command})
			}
		}
	}
	slices.SortFunc(copies, func(a, b savedCopy) int { return cmp.Compare(a.Time, b.Time) })
	return copies, nil
}

// withSavedFiles adds the paths that a trace has saved, because scans skip ignored folders, and the paths that the watcher may miss.
func (r *Review) withSavedFiles(ctx context.Context, candidates []snapshot.Candidate) ([]snapshot.Candidate, error) {
	if traces, _ := os.ReadDir(filepath.Join(r.dir, tracesFolder)); len(traces) == 0 {
		return candidates, nil
	}
	sizes := map[string]int64{}
	err := r.update(ctx, func(t *txn) error {
		running, err := t.activity()
		for _, command := range running.commands {
			if command.log == nil {
				continue
			}
			for _, rel := range command.log.Unwatched {
				sizes[rel] = 0
			}
			for n := 0; err == nil && n < len(command.log.Copied); n++ {
				var copies []savedCopy
				rel := command.log.Copied[n]
				if copies, err = t.unusedCopies(running, rel); len(copies) > 0 {
					sizes[rel] = min(copies[0].Size, disk.MaxSize)
				}
			}
		}
		return err
	})
	return snapshot.Include(candidates, sizes), err
}

// replayCopies takes a file through the states in which traced commands found it.
func (h *fileHistory) replayCopies(running *activity) error {
	copies, err := h.unusedCopies(running, h.seen.Path)
	for _, saved := range copies {
		info, _ := disk.Stat(saved.Path)
		if large := info.Mode.IsDir() || info.Size > disk.MaxSize; large && h.seen.Info.Exists && saved.Identity == evidence.Identity(h.seen.Info) {
			continue // nothing has happened to it yet
		}
		state, failure := h.stateOf(saved, info)
		if failure != nil {
			err = cmp.Or(err, h.noteLoss(saved.by.ID, h.seen.Path))
		} else {
			err = cmp.Or(err, h.replayCopy(saved, state, running))
		}
		err = cmp.Or(err, h.ledger.UseCopy(saved.by.ID, filepath.Base(saved.Path)))
	}
	return err
}

func (h *fileHistory) stateOf(saved savedCopy, info disk.Info) (version.State, error) {
	stored := version.State{Kind: version.Stored, Hash: fmt.Sprintf("%d-%d-%s", saved.Size, saved.Time, filepath.Base(saved.Path)), Size: saved.Size}
	if !info.Exists { // it may have been stored by a transaction that then failed
		_, err := os.Lstat(h.storedPath(stored))
		return stored, err
	}
	// The database and its log would each hold it once more.
	if info.Mode.IsDir() || info.Size > disk.MaxSize || 3*info.Size > disk.Free(h.dir) {
		_ = os.Mkdir(filepath.Join(h.dir, storedFolder), 0o700) // it may exist
		return stored, robustio.Rename(saved.Path, h.storedPath(stored))
	}
	data, err := disk.Read(saved.Path, info)
	state := h.tracker.File(data, info.Permissions())
	if info.IsLink() {
		state.Kind = version.Link
	}
	return state, err
}

func (h *fileHistory) replayCopy(saved savedCopy, state version.State, running *activity) (err error) {
	// A fresh file that review had no copy of is an edit only if review had been able to see it.
	inSight := !h.seen.Revealed && !h.seen.Ignored && h.file.Disk.Kind != version.Unkept
	earlier := running.tracedWriter(h.seen, saved.Time)
	for _, other := range running.commands { // another command that wrote it later may also have written it earlier
		if earlier.isUser() && other.log != nil && other.ID != saved.by.ID {
			if touch := other.log.Touches[h.seen.Path]; touch != nil && touch.First != 0 && touch.First < saved.Time {
				earlier = author{runningCommand: other, touch: touch}
			}
		}
	}
	switch {
	case state == h.file.Disk:
	case saved.Later || !earlier.isUser() && earlier.ID != saved.by.ID && h.file.Disk.Kind != version.Unkept:
		if saved.Later {
			earlier = author{runningCommand: saved.by}
		}
		earlier.unknown = true
		err = h.byCommand(earlier, state)
	default:
		h.contested = h.contested || saved.Fresh && inSight
		err = h.byUser(state)
	}
	if saved.Later && h.file.Disk != h.seen.After { // the next state overwrites someone else's edit, which must stay recoverable
		h.contested, h.file.LastCommand = true, 0
	}
	h.seen.Before, h.seen.Revealed = state, false
	return err
}
