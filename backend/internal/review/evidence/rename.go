package evidence

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/review/disk"
)

// end is one side of a rename. rel is "" outside the workspace.
type end struct{ abs, rel string }

func (r *Recorder) end(abs string) end {
	if rel, inside := r.rel(abs); inside {
		return end{abs, rel}
	}
	return end{abs: abs}
}

func (e end) join(name string) end {
	if e.rel == "" {
		return end{abs: e.abs + "/" + name}
	}
	return end{e.abs + "/" + name, e.rel + "/" + name}
}

func (r *Recorder) rename(call writetrace.Call) {
	// Git puts every new HEAD and branch in place by a rename.
	if strings.HasSuffix(call.From, ".lock") && (path.Base(call.Path) == "HEAD" || strings.Contains(call.Path, "/refs/heads/") || strings.Contains(call.Path, "/reftable/")) {
		r.say(movedHead)
	}
	from, to := r.end(call.From), r.end(call.Path)
	if from.rel == "" && to.rel == "" || from == to {
		return
	}
	source, _ := disk.Stat(from.abs)
	target, _ := disk.Stat(to.abs)
	if !source.Exists || target.Exists && call.Exclusive {
		return
	}
	if call.Op == writetrace.Exchange { // each side loses what it held, and gets the other's
		r.move(to, end{}, target, false)
		r.move(from, to, source, false)
		r.arrive(to, from, target, false)
		return
	}
	r.fileByFile = source.Mode.IsDir() && from.rel != "" && !r.Coverage.Listed(from.rel) && r.Coverage.Ignored(from.rel) &&
		!r.Coverage.Regenerable(from.rel) && !strings.Contains("/"+from.rel+"/", "/"+gitFolder+"/") && isSmall(from.abs)
	r.move(from, to, source, false)
	r.fileByFile = false
}

// isSmall reports whether a folder can be copied without delaying its rename for long.
func isSmall(dir string) bool {
	files, bytes := 1000, int64(100<<20)
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		info, _ := disk.Stat(path)
		if files, bytes = files-1, bytes-info.Size; files < 0 || bytes < 0 {
			return fs.SkipAll
		}
		return nil
	})
	return files >= 0 && bytes >= 0
}

// followed reports whether a path's contents are saved or watched for other writers.
func (r *Recorder) followed(e end, what kind) bool {
	return e.rel != "" && !r.changeInRepository(e.rel, writetrace.Rename) && !r.noteGenerated(e.rel, what)
}

// move records a file, or each file in a folder. carried is set for what moves with its folder.
func (r *Recorder) move(from, to end, info disk.Info, carried bool) {
	if info.Mode.IsDir() {
		r.moveFolder(from, to, info)
		return
	}
	if carried && !r.fileByFile && from.rel != "" && to.rel != "" && r.files[from.rel] == nil && r.Coverage.IgnoredFile(to.rel) && !r.Coverage.Regenerable(path.Dir(to.rel)) {
		r.add(record{kind: removed, path: from.rel}) // it is intact, and goes back with its folder
		return
	}
	if r.followed(from, removed) {
		// The file lives on and may be written, so like one that is exchanged it needs a true copy.
		f := r.prepare(from.rel, info, writetrace.Exchange)
		if !carried {
			r.others.watch(path.Dir(from.rel))
			r.expect(from.rel, f, writetrace.Remove)
		}
		defer r.add(record{kind: removed, path: from.rel}) // after the arrival, which takes over its history
	}
	r.arrive(from, to, info, carried)
}

func (r *Recorder) arrive(from, to end, info disk.Info, carried bool) {
	if info.Mode.IsDir() {
		r.eachEntry(from, to, func(from, to end, info disk.Info) { r.arrive(from, to, info, true) })
		return
	}
	if !r.followed(to, written) {
		return
	}
	entry, f := record{kind: written, path: to.rel}, &file{}
	if carried {
		entry.stamp, f.carried = info.Changed.UnixNano(), info.Changed
		r.files[to.rel] = f
	} else {
		if r.others.watch(path.Dir(to.rel)); !r.others.sees(path.Dir(to.rel)) && !r.stat(path.Dir(to.rel)).Exists {
			return // the call will fail
		}
		replaced := r.stat(to.rel)
		if !replaced.Exists {
			r.add(record{kind: created, path: to.rel})
		}
		f = r.prepare(to.rel, replaced, writetrace.Rename)
		r.expect(to.rel, f, writetrace.Rename)
	}
	source := r.files[from.rel]
	if source != nil {
		entry.kind, entry.other = moved, from.rel
		f.opens, source.opens = f.opens+source.opens, 0 // it will be closed under its new name
		f.openedBy = max(f.openedBy, source.openedBy)
	}
	if r.add(entry); source != nil && source.held && r.Coverage.IgnoredFile(to.rel) {
		f.held = true
		r.lookOutFor(to.rel, f) // so that the move appears in review and can be reverted
	}
	if born, known := disk.Born(from.abs); source == nil && (!known || born.Before(r.Started.Add(-disk.ClockTick))) {
		r.share(to.rel) // it comes from where nothing is saved, and may be the only copy
	}
}

func (r *Recorder) moveFolder(from, to end, info disk.Info) {
	if from.rel != "" {
		r.others.forget(from.rel)
		r.add(record{kind: removed, path: from.rel})
	}
	// Among build output, nothing would be saved of it later.
	staysIgnored := !r.fileByFile && to.rel != "" && r.Coverage.Ignored(to.rel) && (from.rel == "" || !r.Coverage.Regenerable(to.rel) || r.Coverage.Regenerable(from.rel))
	switch {
	case staysIgnored && (from.rel == "" || !r.Coverage.Listed(from.rel) && r.Coverage.Ignored(from.rel)):
		// Nothing in it is destroyed or comes into review.
	case path.Base(from.rel) == gitFolder:
		r.saveRepository(from, info)
		r.arrive(from, to, info, true)
	case to.rel == "" && r.Coverage.Regenerable(from.rel) && !r.Coverage.MayHoldWork(from.rel):
	default:
		r.eachEntry(from, to, func(from, to end, info disk.Info) { r.move(from, to, info, true) })
	}
}

func (r *Recorder) eachEntry(from, to end, visit func(from, to end, info disk.Info)) {
	entries, _ := os.ReadDir(from.abs) // review does not cover what it cannot read
	for _, entry := range entries {
		if info, _ := disk.Stat(from.join(entry.Name()).abs); info.Exists && len(r.files) <= maxPaths {
			visit(from.join(entry.Name()), to.join(entry.Name()), info)
		}
	}
}
