package evidence

import (
	"path"
	"time"

	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/review/disk"
)

// file is what the recorder knows of a path that the command has touched.
type file struct {
	expected
	// copyAs is the kind of copy that its content needs before it is destroyed, or 0 if none.
	copyAs kind
	// held is set if review has had a copy of it, and unwatched once scans have been told to look at it.
	held, unwatched bool
	// inherited is set if an earlier command has left it open.
	inherited bool
	// link is the name of a copy that is a hard link to it.
	link    string
	carried time.Time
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

// noteGenerated handles a path that is not saved and that no other writer is expected to touch.
func (r *Recorder) noteGenerated(rel string, what kind) (generated bool) {
	if generated = r.Coverage.Regenerable(path.Dir(rel)) && !r.Coverage.MayBeWork(rel); generated && r.generated[rel] != what {
		r.generated[rel] = what
		r.add(record{kind: what, path: rel})
	}
	return generated
}

// prepare saves a file if needed before an operation that may destroy its contents.
func (r *Recorder) prepare(rel string, info disk.Info, op writetrace.Op) *file {
	f := r.know(rel, info)
	if f.link != "" && op != writetrace.Remove && op != writetrace.Rename { // the removal failed, and the copy is still this file
		r.copies.unlink(f.link, info)
		f.link = ""
	}
	if info.Shared && op != writetrace.Remove && op != writetrace.Rename {
		r.add(record{kind: linked, stamp: int64(info.Inode)})
	}
	// Appending destroys nothing, but it must be distinguished from someone else's recent edit.
	harmless := op == writetrace.Append || op == writetrace.Chmod
	if f.copyAs != 0 && info.HasContent() && (!harmless || f.copyAs != oldCopy && r.Coverage.Listed(path.Dir(rel))) {
		r.save(rel, f, info, op)
	}
	return f
}

// expect records the events that a call will cause. If it causes none, other writers cannot be ruled out.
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
		unchanged := info.Changed.Before(r.Started.Add(-disk.ClockTick))
		r.files[rel], f.held = f, info.HasContent() && r.Coverage.Holds(rel, info, unchanged)
		if info.HasContent() && !f.held {
			if f.copyAs = freshCopy; unchanged {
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
