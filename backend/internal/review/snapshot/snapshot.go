// Package snapshot keeps a copy of every covered file as it was last seen, and finds what has changed since.
// Survey lists the paths that may have changed, and needs no lock. Observe examines them.
package snapshot

import (
	"encoding/binary"
	"hash/fnv"
	"iter"
	"path"
	"path/filepath"
	"strings"
	"time"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/rows"
	"bottega/backend/internal/review/version"
	"bottega/backend/internal/workspace"
)

// Schema creates the table of a Snapshot.
const Schema = `
CREATE TABLE snapshot (
	path TEXT PRIMARY KEY, form INTEGER, scope INTEGER, stamp INTEGER, size INTEGER, shared INTEGER,
	kind INTEGER, hash TEXT, mode INTEGER, inode INTEGER, joined INTEGER, made_by INTEGER
) WITHOUT ROWID;
CREATE INDEX snapshot_unwatched ON snapshot (path) WHERE shared OR scope = 2;
CREATE INDEX snapshot_uncovered ON snapshot (form) WHERE form > 3;`

// maxLooseSize is the largest ignored file of which a copy is kept.
const maxLooseSize = 1 << 20

// form is what was found at a path. The numbers are stored.
type form int

const (
	nothing form = iota
	copied
	listedFolder
	ignoredFolder
	skippedFolder // past the limit of a scan, or not to be read
	tooLarge
	overQuota
	unreadable
	special           // a pipe, a socket or a device
	regenerableFolder // generated, or ignored build output
)

func (f form) isFolder() bool { return f == listedFolder || f.isOpaque() }

// isOpaque reports whether it is a folder whose entries are unknown.
func (f form) isOpaque() bool {
	return f == ignoredFolder || f == skippedFolder || f == regenerableFolder
}

// scope is how a path is covered. The numbers are stored.
type scope int

const (
	covered scope = iota
	loose         // ignored, in a folder that is not
	beyond        // in an opaque folder or outside the workspace: followed while it is pending, or until the next turn
)

// row is a path as it was last seen.
type row struct {
	path  string
	form  form
	scope scope
	// stamp sums up the file's Info, and is 0 if it cannot be trusted. For a folder it is the permissions.
	stamp  int64
	state  version.State
	shared bool
	inode  int64
	// joined is set when a command made this path a hard link to some other file.
	joined bool
	// madeBy is the command that made the file.
	madeBy int64
}

const (
	surveyColumns = `path, form, scope, stamp, size, shared`
	allColumns    = surveyColumns + `, kind, hash, mode, inode, joined, made_by`
)

func (r *row) surveyFields() []any {
	return []any{&r.path, &r.form, &r.scope, &r.stamp, &r.state.Size, &r.shared}
}

func (r *row) fields() []any {
	return append(r.surveyFields(), &r.state.Kind, &r.state.Hash, &r.state.Mode, &r.inode, &r.joined, &r.madeBy)
}

func load(db rows.Querier, rel string) (row, error) {
	return rows.First(db, (*row).fields, `SELECT `+allColumns+` FROM snapshot WHERE path = ?`, rel)
}

func (r *row) save(db rows.Querier) (err error) {
	if r.form == nothing {
		_, err = db.Exec(`DELETE FROM snapshot WHERE path = ?`, r.path)
	} else {
		_, err = db.Exec(`INSERT OR REPLACE INTO snapshot VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, r.fields()...)
	}
	return err
}

// Snapshot is the copy of one workspace. Paths are relative to it, with slashes, or else absolute.
type Snapshot struct {
	Workspace *workspace.Workspace
	// DataDir is never covered, should it lie in the workspace.
	DataDir string
	// InGit, if set, returns by path the ids of contents that git is sure to keep.
	InGit func() map[string]string
	// Quota is the database size beyond which copies are made only on demand.
	Quota int64
	// Broad is set for a home folder or a whole disk, of which only a little is covered.
	Broad bool
}

// Wrote notes that we have just given a path a state, whose content is in the store.
func Wrote(db rows.Querier, rel string, state version.State) error {
	old, err := load(db, rel)
	if err != nil {
		return err
	}
	old.path, old.state, old.stamp, old.form = rel, state, 0, nothing
	if state.Kept() {
		old.form = copied
	}
	if hidden, err := outOfSight(db, rel, map[string]bool{}); err != nil {
		return err
	} else if hidden {
		old.scope = beyond
	}
	return old.save(db)
}

// ForgetIgnored drops the copies of files in ignored folders, except the files named by keep and those that could be
// written through another hard link.
func ForgetIgnored(db rows.Querier, keep func(rel string) bool) error {
	paths, err := rows.Column[string](db, `SELECT path FROM snapshot INDEXED BY snapshot_unwatched WHERE (shared OR scope = 2) AND scope = 2 AND NOT shared`)
	for _, rel := range paths {
		if err == nil && !keep(rel) {
			err = (&row{path: rel}).save(db)
		}
	}
	return err
}

// Joined reports whether a command made rel a hard link to some other file.
func Joined(db rows.Querier, rel string) (bool, error) {
	found, err := load(db, rel)
	return found.joined, err
}

// Beyond reports whether rel lay in an ignored folder, or outside the workspace, at the last scan.
func Beyond(db rows.Querier, rel string) (bool, error) { return outOfSight(db, rel, map[string]bool{}) }

// MadeBy returns the latest command that was running when rel appeared, or 0.
func MadeBy(db rows.Querier, rel string) (int64, error) {
	found, err := load(db, rel)
	return found.madeBy, err
}

// Hashes names the contents that the snapshot needs.
func Hashes(db rows.Querier) ([]string, error) {
	return rows.Column[string](db, `SELECT hash FROM snapshot WHERE form = ?`, copied)
}

// outOfSight reports whether the last scan could not have seen rel. opaque remembers the folders looked up.
func outOfSight(db rows.Querier, rel string, opaque map[string]bool) (bool, error) {
	for dir := range ancestors(rel) {
		if _, known := opaque[dir]; !known {
			found, err := load(db, dir)
			if err != nil {
				return false, err
			}
			opaque[dir] = found.form.isOpaque()
		}
		if opaque[dir] {
			return true, nil
		}
	}
	return outsideEveryScan(rel), nil
}

func outsideEveryScan(rel string) bool {
	return filepath.IsAbs(rel) || strings.Contains("/"+rel, "/.git/")
}

// ancestors yields the folders above a relative path, nearest first and "." last.
func ancestors(rel string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := rel; dir != "." && !filepath.IsAbs(dir); {
			if dir = path.Dir(dir); !yield(dir) {
				return
			}
		}
	}
}

func stampOf(info disk.Info) int64 {
	sum := fnv.New64a()
	var buffer [40]byte
	for n, value := range []int64{info.Size, info.Modified.UnixNano(), info.Changed.UnixNano(), int64(info.Inode), int64(info.Mode)} {
		binary.LittleEndian.PutUint64(buffer[8*n:], uint64(value))
	}
	sum.Write(buffer[:])
	return int64(sum.Sum64() | 1)
}

// trustedStamp is 0 for a file modified so recently that another change might not alter its times.
func trustedStamp(info disk.Info, seen time.Time) int64 {
	tick := disk.ClockTick
	if info.Changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if seen.Sub(info.Changed) < tick {
		return 0
	}
	return stampOf(info)
}
