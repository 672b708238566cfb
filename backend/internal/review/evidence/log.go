// Package evidence records what one traced command does to the workspace, and saves what it is about
// to destroy. The record is a file, so that it outlives a kill and other processes can read it.
package evidence

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"bottega/backend/internal/review/disk"
)

const logFile = "log"

// kind is what a record says. The letters are stored.
type kind byte

const (
	created   kind = 'n'
	written   kind = 'w'
	removed   kind = 'r'
	moved     kind = 'm' // from other; with a stamp, as part of a folder
	shared    kind = 's'
	unwatched kind = 'v' // it may change with no event for the watcher
	linked    kind = 'h' // the stamp is an inode with several names
	// These record a copy, whose name is in the field other.
	// The copy shows the file before the command began, as the command first found it, or after someone else wrote it again.
	oldCopy, freshCopy, laterCopy kind = 'o', 'f', 'l'
	unsaved                       kind = 'u'
	delegated                     kind = 'd'
	movedHead                     kind = 'g'
)

// record is a line of the log: the kind, three numbers, and two names that each end with a NUL.
type record struct {
	kind              kind
	time, stamp, size int64
	path, other       string
}

func (r record) appendTo(data []byte) []byte {
	return fmt.Appendf(data, "%c %d %d %d %s\x00%s\x00", r.kind, r.time, r.stamp, r.size, r.path, r.other)
}

// cutRecord is false for a record that has not been written in full.
func cutRecord(data []byte) (r record, rest []byte, whole bool) {
	parts := bytes.SplitN(data, []byte{0}, 3)
	fields := strings.SplitN(string(parts[0]), " ", 5)
	if len(parts) < 3 || len(fields) < 5 {
		return r, data, false
	}
	number := func(n int) int64 {
		value, _ := strconv.ParseInt(fields[n], 10, 64)
		return value
	}
	return record{kind(data[0]), number(1), number(2), number(3), fields[4], string(parts[1])}, parts[2], true
}

// Identity tells a file's content from a later one. A new hard link does not change it.
func Identity(info disk.Info) int64 {
	if info.Mode.IsDir() {
		return int64(info.Inode)
	}
	return info.Modified.UnixNano() ^ info.Size<<32 ^ int64(info.Inode)
}

// Touch is what a command has done to one path.
type Touch struct {
	// First and Time are when it first and last began to change the path, in nanoseconds.
	First, Time int64
	// Removed is set if that was to remove it or move it away.
	Removed bool
	// Shared is set if somebody else has written it too, or it may be the only copy of a file from elsewhere.
	Shared bool
	// From is where the file was when the command began, if it has been moved since.
	From string
	// Carried is the change time of a file that was last touched by moving its folder, and otherwise 0.
	Carried int64
	// Copies are of what the path held before the command wrote it, oldest first.
	Copies []Copy
	// New is set if nothing was at the path when the command first touched it.
	New     bool
	created bool
}

// Copy is a saved file, or a whole repository.
type Copy struct {
	// Path is where the copy lies, and Time when it was made.
	Path       string
	Time, Size int64
	// Identity is that of the original.
	Identity int64
	// Fresh is set if the original changed after the command began, and Later if also after the command wrote it.
	Fresh, Later bool
}

// Log is a command's record, as far as it has been read. It is not safe for concurrent use.
type Log struct {
	dir    string
	offset int64
	// Touches has each path that the command has changed, and Copied those with copies.
	Touches map[string]*Touch
	Copied  []string
	// Unwatched has the paths that a scan must look at, whatever the watcher says.
	Unwatched []string
	// Inodes has the files that it has written under one of several names.
	Inodes map[uint64]*Touch
	// Unsaved has the Identity of each file that it may have destroyed with no copy made.
	Unsaved map[string]int64
	// Incomplete is set if files may have been changed for it by processes that were not traced.
	Incomplete bool
	// MovedHead is set if it has written a git branch or HEAD.
	MovedHead bool
	// Checked is the time up to which the recorder has seen every other writer.
	Checked time.Time
}

// OpenLog returns the log in a command's folder, which need not exist yet. Call Update to read it.
func OpenLog(dir string) *Log {
	return &Log{dir: dir, Touches: map[string]*Touch{}, Inodes: map[uint64]*Touch{}, Unsaved: map[string]int64{}}
}

// Update reads what has been recorded since the last call.
func (l *Log) Update() {
	file, err := os.Open(filepath.Join(l.dir, logFile))
	if err != nil {
		l.Incomplete = l.Incomplete || !os.IsNotExist(err)
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil {
		l.Checked = info.ModTime()
	}
	data, err := io.ReadAll(io.NewSectionReader(file, l.offset, 1<<62))
	l.Incomplete = l.Incomplete || err != nil
	for {
		r, rest, whole := cutRecord(data)
		if !whole {
			return
		}
		l.apply(r)
		l.offset, data = l.offset+int64(len(data)-len(rest)), rest
	}
}

func (l *Log) touch(path string) *Touch {
	if l.Touches[path] == nil {
		l.Touches[path] = &Touch{}
	}
	return l.Touches[path]
}

func (l *Log) apply(r record) {
	switch r.kind {
	case delegated:
		l.Incomplete = true
	case movedHead:
		l.MovedHead = true
	case unsaved:
		l.Unsaved[r.path] = r.stamp
	case unwatched:
		l.Unwatched = append(l.Unwatched, r.path)
	case shared:
		l.touch(r.path).Shared = true
	case linked:
		l.Inodes[uint64(r.stamp)] = &Touch{Time: r.time}
	case oldCopy, freshCopy, laterCopy:
		l.addCopy(r)
	case moved:
		from, to := l.touch(r.other), l.touch(r.path)
		if from.From != "" || !from.created { // an editor's temporary file leaves the origin of the file that it replaces
			to.From = cmp.Or(from.From, r.other)
		}
		to.Time, to.Removed, to.Carried, to.Shared = r.time, false, r.stamp, to.Shared || from.Shared
		from.From = ""
	default:
		touch := l.touch(r.path)
		touch.New = touch.New || touch.Time == 0 && r.kind == created
		touch.First = cmp.Or(touch.First, r.time)
		touch.Time, touch.Removed, touch.Carried = r.time, r.kind == removed, r.stamp
		touch.created = r.kind == created || touch.created && r.kind == written
	}
}

func (l *Log) addCopy(r record) {
	touch := l.touch(r.path)
	if len(touch.Copies) == 0 {
		l.Copied = append(l.Copied, r.path)
	}
	touch.Copies = append(touch.Copies, Copy{
		Path: filepath.Join(l.dir, r.other), Time: r.time, Size: r.size, Identity: r.stamp, Fresh: r.kind != oldCopy, Later: r.kind == laterCopy,
	})
	for _, part := range vitalParts { // of a repository that has been saved whole
		delete(l.Unsaved, r.path+"/"+part)
	}
}
