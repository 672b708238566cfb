package index

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"bottega/backend/internal/atomicfile"
	"bottega/backend/internal/search/embed"
	"bottega/backend/internal/search/segment"
)

const (
	// unusedFor is how long the segments of another model, or of another version, are kept.
	unusedFor = 14 * 24 * time.Hour
	// maxSmall is how many small segments gather before they are merged.
	maxSmall = 8
	// spareChunks is how many stale chunks are kept beyond half the current count, so that returning to a branch costs nothing.
	spareChunks = 2000
)

// store is the segments of one model. Nothing lists which of their files are current: a stored
// file is, if its key is that of a file on disk.
type store struct {
	dir      string
	model    embed.Model
	segments []*segment.Segment
	// retired are the paths of segments that were merged into others.
	retired []string
	// whole is set while it holds every file of the ledger.
	whole bool

	mu      sync.Mutex
	holders map[segment.Key]*segment.Segment
}

func newStore(top string, model embed.Model) *store {
	s := &store{dir: filepath.Join(top, format+"-words"), model: model, holders: map[segment.Key]*segment.Segment{}}
	if model != nil {
		s.dir = filepath.Join(top, fmt.Sprintf("%s-%08x", format, crc32.ChecksumIEEE([]byte(model.ID()))))
	}
	_ = os.Chtimes(s.dir, time.Now(), time.Now()) // it may not exist yet
	removeOld(top, unusedFor, func(name string) bool { return name != ledgerFile })
	removeOld(s.dir, time.Hour, func(name string) bool { return strings.HasSuffix(name, atomicfile.DraftSuffix) })
	return s
}

func removeOld(dir string, age time.Duration, wanted func(name string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && wanted(entry.Name()) && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // the next start tries again
		}
	}
}

func (s *store) holds(key segment.Key) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.holders[key] != nil
}

// forget closes the segments, which no view may still show.
func (s *store) forget() {
	for _, open := range s.segments {
		open.Close()
	}
	s.segments, s.whole = nil, false
	clear(s.holders)
}

// refresh opens the segments that any process has written, and returns those that have gone, to be closed.
func (s *store) refresh() (gone []*segment.Segment) {
	entries, _ := os.ReadDir(s.dir) // it comes with the first segment
	gone, s.segments = s.segments, nil
	var fresh []*segment.Segment
	for _, entry := range entries {
		path := filepath.Join(s.dir, entry.Name())
		if !strings.HasSuffix(path, segment.Extension) || slices.Contains(s.retired, path) {
			continue
		}
		if at := slices.IndexFunc(gone, func(open *segment.Segment) bool { return open.Path == path }); at >= 0 {
			s.segments, gone = append(s.segments, gone[at]), slices.Delete(gone, at, at+1)
		} else if opened, err := segment.Open(path); err == nil {
			s.segments, fresh = append(s.segments, opened), append(fresh, opened)
		} else if errors.Is(err, segment.ErrDamaged) {
			_ = os.Remove(path) // its files are lacking now, and so are indexed again
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(gone) > 0 {
		clear(s.holders)
		fresh = s.segments
	}
	for _, opened := range fresh {
		for _, file := range opened.Files {
			if s.holders[file.Key] == nil {
				s.holders[file.Key] = opened
			}
		}
	}
	return gone
}

// compact merges small segments and rewrites stale ones, when there are enough of either.
func (s *store) compact(v *view) (changed bool) {
	var small, stale []part
	stored := 0
	for _, p := range v.parts {
		if stored += len(p.Chunks); len(p.Chunks) < segment.Full/2 {
			small = append(small, p)
		}
		if p.liveChunks < len(p.Chunks)*3/4 {
			stale = append(stale, p)
		}
	}
	if stored > v.chunks*3/2+spareChunks {
		small = stale
	} else if len(small) <= maxSmall {
		return false
	}
	var builder segment.Builder
	for n, p := range small {
		if builder.Copy(p.Segment, p.live); (builder.Chunks() >= segment.Full || n == len(small)-1) && builder.Write(s.dir) != nil {
			return true // the old segments stay, and nothing is lost
		}
	}
	for _, p := range small {
		s.retired = append(s.retired, p.Path)
	}
	return true
}

// removeRetired follows their closing, since Windows will not remove a mapped file.
func (s *store) removeRetired() {
	s.retired = slices.DeleteFunc(s.retired, func(path string) bool {
		err := os.Remove(path)
		return err == nil || errors.Is(err, os.ErrNotExist)
	})
}
