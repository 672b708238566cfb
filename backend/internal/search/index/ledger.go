package index

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"bottega/backend/internal/atomicfile"
	"bottega/backend/internal/search/segment"
	"bottega/backend/internal/workspace/ignore"
)

const (
	// format is in the name of all that is stored. Raise it when chunks, terms or layouts change.
	format     = "v2"
	ledgerFile = format + "-files"
	maxFiles   = 250_000
	// maxReported is the number of changed paths past which one walk is quicker.
	maxReported = 2000
)

var errTooMany = errors.New("too many files")

// entry is what is known of a file. The stamp is zero until the file has been read.
type entry struct {
	Stamp stamp
	// Key is 0 for a file that is not text worth indexing.
	Key segment.Key
}

type stamp struct{ Size, Modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// ledger lists the files to index, so that only those that look changed are read.
type ledger struct {
	mu                 sync.Mutex
	entries            map[string]entry
	unsaved, overflows bool
}

// loadLedger returns an empty one in place of what cannot be read.
func loadLedger(dir string) *ledger {
	l := &ledger{}
	data, _ := os.ReadFile(filepath.Join(dir, ledgerFile))
	if len(data) < crc32.Size || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) ||
		gob.NewDecoder(bytes.NewReader(data[crc32.Size:])).Decode(&l.entries) != nil {
		l.entries = map[string]entry{}
	}
	return l
}

// save ignores errors, because without a ledger the files are simply read again.
func (l *ledger) save(dir string) {
	var body bytes.Buffer
	if !l.unsaved || gob.NewEncoder(&body).Encode(l.entries) != nil {
		return
	}
	data := append(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(body.Bytes())), body.Bytes()...)
	l.unsaved = atomicfile.WriteCache(filepath.Join(dir, ledgerFile), data) != nil
}

func (l *ledger) record(name string, known entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries[name], l.unsaved = known, true
}

// survey brings the list up to date with the disk: all of it, or at and below the paths that were reported.
// It says whether that made any difference.
func (l *ledger) survey(ctx context.Context, options Options, due work) (differs bool, err error) {
	paths := due.paths
	for name := range due.paths {
		_, governs := ignore.Governed(name)
		due.rescan = due.rescan || governs || path.Base(name) == ignore.IndexingFileName
	}
	if due.rescan || len(paths) > maxReported {
		paths, l.overflows = map[string]bool{".": true}, false
	}
	if len(paths) == 0 {
		return false, nil
	}
	found, err := list(ctx, options, paths)
	if errors.Is(err, errTooMany) {
		l.overflows = true
	} else if err != nil {
		return false, err
	}
	for name := range l.entries {
		if _, there := found[name]; !there && isAtOrBelow(name, paths) {
			delete(l.entries, name)
			differs = true
		}
	}
	for name, now := range found {
		switch known, listed := l.entries[name]; {
		case !listed && len(l.entries) >= maxFiles:
			l.overflows = true
		case known.Stamp != now || due.paths[name]: // a reported file is read, whatever its stamp says
			l.entries[name], differs = entry{Key: known.Key}, true
		}
	}
	l.unsaved = l.unsaved || differs
	return differs, nil
}

func isAtOrBelow(name string, paths map[string]bool) bool {
	for at := range len(name) {
		if name[at] == '/' && paths[name[:at]] {
			return true
		}
	}
	return paths[name] || paths["."]
}

// list finds the files to index at and below some paths.
func list(ctx context.Context, options Options, paths map[string]bool) (map[string]stamp, error) {
	found, ws, private := map[string]stamp{}, options.Workspace, map[string]bool{}
	for _, dir := range options.Private {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			name, inside := ws.Rel(resolved)
			private[name] = inside
		}
	}
	unindexed := ignore.NewIndexHiding(ws.Root())
	visit := func(abs string, file fs.DirEntry) error {
		if len(found) == maxFiles {
			return errTooMany
		}
		if info, err := file.Info(); err == nil && info.Mode().IsRegular() && info.Size() > 0 && info.Size() <= sizeLimit(file.Name()) && !unindexed.Hidden(abs, false) {
			if name, _ := ws.Rel(abs); !isAtOrBelow(name, private) {
				found[name] = stampOf(info)
			}
		}
		return nil
	}
	if paths["."] {
		return found, ws.Walk(ctx, ws.Root(), visit)
	}
	walker := ws.Walker()
	for name := range paths {
		if err := walker.Visit(ctx, ws.Abs(filepath.FromSlash(name)), visit); err != nil {
			return found, err
		}
	}
	return found, nil
}
