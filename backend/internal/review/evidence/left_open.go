package evidence

import (
	"time"

	"bottega/backend/internal/proc/writetrace"
)

// OpenFiles has, by path, how each file was opened that is still open for writing. The trace sees
// no write through such a file, as after a shell's `exec 3>> log`.
type OpenFiles map[string]writetrace.Op

// LeftOpen returns the files that the command has opened or inherited, and that may not have been closed.
func (r *Recorder) LeftOpen() OpenFiles {
	open := OpenFiles{}
	r.locked(func() {
		for rel, f := range r.files {
			// Another writer's close may have been mistaken for the command's.
			if unsure := f.inherited || f.copyAs == laterCopy && !f.openedAt.IsZero(); (f.opens > 0 || unsure) && isOpenForWriting(r.Workspace.Abs(rel)) {
				open[rel] = f.openedBy
			}
		}
	})
	return open
}

// Inherit saves the files that an earlier command left open. Nothing says who writes them, so their author is unknown.
func (r *Recorder) Inherit(open OpenFiles) {
	for rel, op := range open {
		if !isOpenForWriting(r.Workspace.Abs(rel)) {
			continue
		}
		r.locked(func() {
			r.change(rel, writetrace.Call{Op: op})
			if f := r.files[rel]; f != nil {
				f.inherited, f.openedAt = true, time.Time{}
				r.add(record{kind: shared, path: rel})
			}
		})
	}
}
