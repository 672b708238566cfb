package snapshot

import (
	"io/fs"
	"sync"
	"time"

	"bottega/backend/internal/review/blob"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/rows"
	"bottega/backend/internal/review/version"
)

// Context is what Observe must know of the rest of review.
type Context struct {
	// Command is the latest that is running, or 0 while none is.
	Command int64
	// Pending reports whether a path is under review, or about to be.
	Pending func(rel string) bool
}

// Observation is a path as it was and as it is. The two may be the same.
type Observation struct {
	Path          string
	Before, After version.State
	// Err says why the path could not be looked at. It is then taken to be as it was.
	Err error
	// Revealed is set when Before is unknown rather than absent, because the file was not covered.
	Revealed bool
	// Ignored is set when git ignores the file, and did so before.
	Ignored bool
	// Unchanged is set when the file is as it was, and After differs only by being a copy.
	Unchanged bool
	// Beyond is set for a file in an ignored folder, or outside the workspace.
	Beyond bool
	// MadeBy is the latest command that was running when the file appeared.
	MadeBy int64
	// Info describes what is there now, and FormerInode what was before.
	Info        disk.Info
	FormerInode uint64
	// IsFolder and WasFolder distinguish a folder from a missing path.
	IsFolder, WasFolder bool
	// FolderMode is the folder's former permissions. Opaque is set if it may have held valuable files that were never scanned.
	FolderMode fs.FileMode
	Opaque     bool
}

// scannedFile is one candidate on its way into the snapshot.
type scannedFile struct {
	Candidate
	old, now   row
	info       disk.Info
	err        error
	revealed   bool
	unchanged  bool
	read       bool
	compressed []byte
}

type observer struct {
	*Snapshot
	Context
	tx              rows.Querier
	folders         disk.Folders
	opaque          map[string]bool
	usage           func() (int64, error)
	reserved, large int64
	seen            time.Time
}

// Observe brings the snapshot up to date for the candidates, and returns an observation for each.
func (s *Snapshot) Observe(tx rows.Querier, candidates []Candidate, context Context) ([]Observation, error) {
	o := &observer{Snapshot: s, Context: context, tx: tx, folders: disk.NewPass(), opaque: map[string]bool{}, seen: time.Now()}
	o.usage = sync.OnceValues(func() (int64, error) { return blob.Usage(tx) })
	looks := make([]scannedFile, len(candidates))
	for n, candidate := range candidates {
		looks[n].Candidate = candidate
		if err := o.prepare(&looks[n]); err != nil {
			return nil, err
		}
	}
	o.readAll(looks)
	observations := make([]Observation, len(looks))
	for n := range looks {
		if err := o.save(&looks[n]); err != nil {
			return nil, err
		}
		observations[n] = o.observation(&looks[n])
	}
	return observations, nil
}

// prepare works out the new row, except for the content of a file that must be read.
func (o *observer) prepare(l *scannedFile) (err error) {
	if l.old, err = load(o.tx, l.path); err != nil {
		return err
	}
	if l.old.form == nothing {
		if l.revealed, err = outOfSight(o.tx, l.path, o.opaque); err != nil {
			return err
		}
	}
	if l.demanded {
		if l.scope = l.old.scope; l.revealed {
			l.scope = beyond
		}
	}
	l.now = row{path: l.path, scope: l.scope}
	switch l.info, l.err = o.folders.Stat(o.Workspace.Abs(l.path)); {
	case l.err != nil:
		l.now = l.old
	case l.info.Mode.IsDir():
		o.prepareFolder(l)
	case l.info.Exists:
		return o.prepareFile(l)
	}
	return nil
}

func (o *observer) prepareFolder(l *scannedFile) {
	if l.now.madeBy = l.old.madeBy; l.old.form == nothing {
		l.now.madeBy = o.Command
	}
	l.now.stamp = int64(l.info.Permissions())
	switch {
	case l.scope == beyond:
	case l.folder != nothing:
		l.now.form = l.folder
	case l.old.form.isFolder():
		l.now.form = l.old.form
	}
}

func (o *observer) save(l *scannedFile) error {
	if l.compressed != nil {
		if err := (blob.Store{Tx: o.tx}).Put(l.now.state.Hash, l.compressed); err != nil {
			return err
		}
	}
	if l.now == l.old || l.now.form == nothing && l.old.form == nothing {
		return nil
	}
	return l.now.save(o.tx)
}

func (o *observer) observation(l *scannedFile) Observation {
	seen := Observation{
		Path: l.path, Before: l.old.state, After: l.now.state, Err: l.err,
		Revealed: l.revealed, Ignored: l.old.form == nothing && l.scope != covered || l.old.scope != covered && (l.scope != covered || !l.info.Exists),
		Unchanged: l.unchanged, Beyond: l.scope == beyond, MadeBy: l.old.madeBy,
		Info: l.info, FormerInode: uint64(l.old.inode),
		IsFolder: l.info.Mode.IsDir(), WasFolder: l.old.form.isFolder(), Opaque: l.old.form.isOpaque() && l.old.form != regenerableFolder,
	}
	if seen.WasFolder {
		seen.FolderMode = fs.FileMode(l.old.stamp)
	}
	// A file that only now gets a copy has not changed.
	seen.Revealed = seen.Revealed || l.unchanged
	return seen
}
