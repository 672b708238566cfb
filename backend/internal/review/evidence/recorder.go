package evidence

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/workspace"
)

// maxPaths bounds the memory that one command's record takes. Past it, the record is incomplete.
const maxPaths = 500_000

// Coverage says what review holds already. Paths are relative to the workspace.
type Coverage interface {
	// Holds reports whether review has a copy of the file as it is now, given whether it is unchanged since Started.
	Holds(rel string, info disk.Info, unchanged bool) bool
	// Listed reports whether review knows a folder's entries.
	Listed(dir string) bool
	// Regenerable reports whether a folder holds build output or installed packages, and is not covered.
	Regenerable(dir string) bool
	// MayHoldWork reports whether such a folder may also hold a person's files, and MayBeWork whether a file there may be one.
	MayHoldWork(dir string) bool
	MayBeWork(rel string) bool
	// Ignored reports whether a folder at this path would not be covered.
	Ignored(dir string) bool
	// IgnoredFile is the same for a file.
	IgnoredFile(rel string) bool
}

// Options set a Recorder up.
type Options struct {
	Workspace *workspace.Workspace
	// Dir is the command's own folder, which is made when it is first needed. DataDir holds it.
	Dir, DataDir string
	// Started is when review last looked at the whole workspace.
	Started  time.Time
	Coverage Coverage
	// Room returns how many bytes may be saved. It is called at most once.
	Room func() int64
}

// Recorder writes one command's log. It is safe for concurrent use.
type Recorder struct {
	mutex sync.Mutex
	Options
	log     *os.File
	records []byte
	// failed is set once a record could not be written.
	failed, closed bool
	said           map[kind]bool
	// files has the paths that the command has touched, and generated those of them that are only noted.
	files     map[string]*file
	generated map[string]kind
	// fileByFile is set during the renaming of an ignored folder that is small enough to review.
	fileByFile bool
	others     *otherWriters
	copies     *copies
}

// NewRecorder does nothing to the disk until the command does.
func NewRecorder(options Options) *Recorder {
	r := &Recorder{Options: options, said: map[kind]bool{}, files: map[string]*file{}, generated: map[string]kind{}}
	r.copies = &copies{dir: options.Dir, room: sync.OnceValue(options.Room), repositories: map[string]*repository{}}
	r.others = &otherWriters{Recorder: r}
	return r
}

// Observe records a call, and saves what that would destroy.
func (r *Recorder) Observe(call writetrace.Call) {
	r.locked(func() {
		rel, inside := r.rel(call.Path)
		switch {
		case call.Op == writetrace.Delegate || len(r.files)+len(r.generated) > maxPaths:
			r.say(delegated)
		case call.Op == writetrace.RunSetUID:
		case call.Op == writetrace.Rename || call.Op == writetrace.Exchange:
			r.rename(call)
		default:
			if source, ours := r.rel(call.From); ours {
				r.link(source)
			}
			if inside {
				r.change(rel, call)
			}
		}
	})
}

// Claim attributes to the command a file that Bottega created to replace one that the command wrote.
func (r *Recorder) Claim(rel string) { r.locked(func() { r.add(record{kind: written, path: rel}) }) }

// Sync records the other writers so far. It is false if the log lacks anything.
func (r *Recorder) Sync() (complete bool) {
	r.locked(func() {})
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.log != nil && !r.closed && !r.failed {
		touchNow(r.log.Name())
	}
	return !r.failed
}

// Close stops recording. The caller removes the folder.
func (r *Recorder) Close() {
	r.locked(func() {
		r.closed = true
		r.others.close()
		_ = r.log.Close() // there may be none
	})
}

// locked writes the records that work adds in one piece.
func (r *Recorder) locked(work func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.closed {
		return
	}
	r.others.drain()
	if work(); len(r.records) == 0 || r.closed {
		return
	}
	if r.log == nil && os.MkdirAll(r.Dir, 0o700) == nil {
		r.log, _ = os.OpenFile(filepath.Join(r.Dir, logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	}
	if !r.failed { // a later record would be read as part of a torn one
		_, err := r.log.Write(r.records)
		r.failed = err != nil
	}
	r.records = r.records[:0]
}

func (r *Recorder) add(entry record) {
	entry.time = time.Now().UnixNano()
	r.records = entry.appendTo(r.records)
}

// say records a fact about the whole command, once.
func (r *Recorder) say(what kind) {
	if !r.said[what] {
		r.said[what] = true
		r.add(record{kind: what})
	}
}

func (r *Recorder) rel(abs string) (rel string, inside bool) {
	if abs == "" || strings.HasPrefix(abs, r.DataDir+"/") {
		return "", false
	}
	rel, inside = r.Workspace.Rel(abs)
	return rel, inside && rel != "."
}

func (r *Recorder) stat(rel string) disk.Info {
	info, _ := disk.Stat(r.Workspace.Abs(rel)) // what we cannot see, the command cannot change
	return info
}
