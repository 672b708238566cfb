package evidence

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/terminal/writetrace"
	"bottega/backend/internal/workspace"
)

// maxPaths bounds the memory that one command's record takes. Past it, the record is incomplete.
const maxPaths = 500_000

// Coverage says what review holds already. Paths are relative to the workspace.
type Coverage interface {
	// Holds reports whether review has a copy of the file as it is now.
	Holds(rel string, info disk.Info) bool
	// Listed reports whether review knows a folder's entries.
	Listed(dir string) bool
	// Regenerable reports whether a folder holds build output or installed packages, and is not covered.
	Regenerable(dir string) bool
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
	// Room gives how many bytes may be saved. It is called at most once.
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

// file is what the recorder knows of a path that the command has touched.
type file struct {
	expected
	// copyAs is the kind of copy that its content needs before it is destroyed, or 0 if none.
	copyAs kind
	// held is set if review has had a copy of it, and unwatched once scans have been told to look at it.
	held, unwatched bool
	// link is the name of a copy that is a hard link to it.
	link    string
	carried time.Time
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

// Claim counts a file as the command's that we have put in the place of one that it wrote.
func (r *Recorder) Claim(rel string) { r.locked(func() { r.add(record{kind: written, path: rel}) }) }

// Sync records the other writers so far. It is false if the log lacks anything.
func (r *Recorder) Sync() (complete bool) {
	r.locked(func() {})
	r.mutex.Lock()
	defer r.mutex.Unlock()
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

// say records something of the whole command, once.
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

// change records a call on one path.
func (r *Recorder) change(rel string, call writetrace.Call) {
	what := written
	if call.Op == writetrace.Remove || call.Op == writetrace.RemoveFolder {
		what = removed
	}
	if r.changeInRepository(rel, call.Op) || r.noteGenerated(rel, what) {
		return
	}
	r.others.watch(path.Dir(rel))
	info := r.stat(rel)
	if info.Exists && call.Exclusive || !info.Exists && !call.Creates {
		return // the call will fail, or change nothing
	}
	if !info.Exists && !r.others.sees(path.Dir(rel)) && !r.stat(path.Dir(rel)).Exists {
		return // as when a program makes a folder only once it finds it missing
	} else if !info.Exists {
		what = created
	}
	if !info.Mode.IsDir() {
		f := r.prepare(rel, info, call.Op)
		if r.expect(rel, f, call.Op); call.Op == writetrace.Edit { // perhaps through a memory map
			r.lookOutFor(rel, f)
		}
	} else if call.Op != writetrace.RemoveFolder {
		return
	}
	r.add(record{kind: what, path: rel})
}

// link treats a file that gets a second name as about to be written, since nothing ties a later write to the first.
func (r *Recorder) link(rel string) {
	if info := r.stat(rel); info.Mode.IsRegular() && r.followed(end{rel: rel}, written) {
		r.others.watch(path.Dir(rel))
		r.lookOutFor(rel, r.prepare(rel, info, writetrace.Edit))
		r.add(record{kind: written, path: rel})
	}
}

// lookOutFor has every scan look at a file that review holds.
func (r *Recorder) lookOutFor(rel string, f *file) {
	if f.held && !f.unwatched {
		f.unwatched = true
		r.add(record{kind: unwatched, path: rel})
	}
}

// noteGenerated deals with a path of which nothing is saved, and at which nobody else is expected.
func (r *Recorder) noteGenerated(rel string, what kind) (generated bool) {
	if generated = r.Coverage.Regenerable(path.Dir(rel)); generated && r.generated[rel] != what {
		r.generated[rel] = what
		r.add(record{kind: what, path: rel})
	}
	return generated
}

// prepare readies a file for an operation, which may be about to destroy what it holds.
func (r *Recorder) prepare(rel string, info disk.Info, op writetrace.Op) *file {
	f := r.know(rel, info)
	if f.link != "" && op != writetrace.Remove && op != writetrace.Rename { // the removal failed, and the copy is still this file
		r.copies.unlink(f.link, info)
		f.link = ""
	}
	if info.Shared && op != writetrace.Remove && op != writetrace.Rename {
		r.add(record{kind: linked, stamp: int64(info.Inode)})
	}
	// Appending destroys nothing, but another's fresh edit must be told from it.
	harmless := op == writetrace.Append || op == writetrace.Chmod
	if f.copyAs != 0 && info.HasContent() && (!harmless || f.copyAs != oldCopy && r.Coverage.Listed(path.Dir(rel))) {
		r.save(rel, f, info, op)
	}
	return f
}

// expect lets the events of a call pass. Where there will be none, other writers cannot be ruled out.
func (r *Recorder) expect(rel string, f *file, op writetrace.Op) {
	if f.expect(op); !r.others.sees(path.Dir(rel)) {
		r.add(record{kind: shared, path: rel})
	}
}

func (r *Recorder) know(rel string, info disk.Info) *file {
	f := r.files[rel]
	switch {
	case f == nil:
		f = &file{}
		r.files[rel], f.held = f, info.HasContent() && r.Coverage.Holds(rel, info)
		if info.HasContent() && !f.held {
			if f.copyAs = freshCopy; info.Changed.Before(r.Started.Add(-disk.ClockTick)) {
				f.copyAs = oldCopy
			}
		}
	case !f.carried.IsZero() && !f.carried.Equal(info.Changed):
		r.share(rel)
	}
	f.carried = time.Time{}
	return f
}

// share notes that a path holds something that is not the command's.
func (r *Recorder) share(rel string) {
	if f := r.files[rel]; f.copyAs != laterCopy {
		f.copyAs = laterCopy
		r.add(record{kind: shared, path: rel})
	}
}

// save copies a file. Remove and Rename stand for the loss of its name, after which nothing can write to it.
func (r *Recorder) save(rel string, f *file, info disk.Info, op writetrace.Op) {
	as, loses := f.copyAs, op == writetrace.Remove || op == writetrace.Rename
	f.copyAs = 0
	name, isLink := "", false
	// Review cannot compare a large file, so it is worth saving only if all of it goes.
	if info.Size <= disk.MaxSize || as != laterCopy && (loses || op == writetrace.Overwrite || op == writetrace.Truncate || op == writetrace.Exchange) {
		name, isLink = r.copies.save(r.Workspace.Abs(rel), info, loses)
	}
	if isLink {
		f.link = name
	}
	if name != "" {
		f.held = info.Size <= disk.MaxSize
		r.add(record{kind: as, path: rel, other: name, stamp: Identity(info), size: info.Size})
		return
	}
	if op != writetrace.Append && op != writetrace.Chmod {
		r.add(record{kind: unsaved, path: rel, stamp: Identity(info)})
	}
	if as != oldCopy || op == writetrace.Exchange { // a file that is moved takes this with it
		r.add(record{kind: shared, path: rel})
	}
}
