package review

import (
	"cmp"
	"path"
	"slices"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/version"
)

// origins are the files that a command deleted or replaced, which another of its files may be.
type origins struct {
	byPath    map[string]ledger.Entry
	byContent map[string][]string
	byInode   map[uint64]string
}

func originsOf(changes []ledger.Entry) origins {
	from := origins{byPath: map[string]ledger.Entry{}, byContent: map[string][]string{}, byInode: map[uint64]string{}}
	for _, change := range changes {
		before := change.Before.Disk
		if before.Kind == version.Absent {
			continue
		}
		if from.byPath[change.Path] = change; change.FormerInode != 0 {
			from.byInode[change.FormerInode] = change.Path
		}
		if change.After.Kind == version.Absent && before.Size > 0 {
			from.byContent[before.Hash] = append(from.byContent[before.Hash], change.Path)
		}
	}
	return from
}

// followMoves works out where a command's files came from. One that was moved from a path of which
// there is a copy is paired with it. One that came from elsewhere may be the user's only copy.
func (o *outcome) followMoves() error {
	from, suspicious := originsOf(o.changes), o.log == nil && o.movesUncovered()
	moves := map[string]string{}
	for _, change := range o.changes {
		if change.After.Kind == version.Absent {
			continue
		}
		source, broughtIn := o.sourceOf(change, from)
		if source == "" && !broughtIn && !suspicious {
			continue
		}
		if err := o.noteMove(change, from.byPath[source]); err != nil {
			return err
		}
		if source != "" && change.Before.Disk.Kind == version.Absent {
			moves[change.Path] = source
		}
		// No scan has seen a folder appear in an ignored one.
		if o.log != nil && o.log.Touches[change.Path] != nil && o.log.Touches[change.Path].Carried != 0 {
			if err := o.ledger.MarkMade(path.Dir(change.Path)); err != nil {
				return err
			}
		}
	}
	return o.noteFolderMoves(moves)
}

// sourceOf returns the path that a file had before the command. Without one, broughtIn says whether it existed elsewhere.
func (o *outcome) sourceOf(change ledger.Entry, from origins) (source string, broughtIn bool) {
	if o.log != nil {
		if touch := o.log.Touches[change.Path]; touch != nil && touch.From != change.Path {
			source = from.byPath[touch.From].Path
		}
	} else {
		abs := o.ws.Abs(change.Path)
		info, _ := disk.Stat(abs)
		born, known := disk.Born(abs)
		if !known {
			born = info.Modified // a move also preserves this time, as do tar and cp -p
		}
		replaced := change.Before.Disk.Kind == version.Absent || info.Inode != change.FormerInode
		if broughtIn = replaced && info.Exists && !info.Shared && born.Before(o.Started().Add(-disk.ClockTick)); broughtIn {
			source = from.byInode[info.Inode]
		}
	}
	if same := from.byContent[change.After.Hash]; source == "" && len(same) > 0 {
		n := max(0, slices.IndexFunc(same, func(other string) bool { return path.Base(other) == path.Base(change.Path) }))
		source = same[n]
		from.byContent[change.After.Hash] = slices.Delete(same, n, n+1)
	}
	return source, broughtIn
}

// noteMove pairs a file with its source. With none, rejecting it needs the user's approval.
func (o *outcome) noteMove(change, source ledger.Entry) error {
	file, err := o.ledger.File(change.Path)
	if err != nil || !file.Pending() {
		return err
	}
	if source.Path == "" {
		file.Agent, file.Unknown = file.Base, true
		if err := o.ledger.Doubt(o.ID, change.Path); err != nil {
			return err
		}
	} else if file.Original = cmp.Or(source.Original, file.Original); change.Before.Disk.Kind == version.Absent {
		file.MovedFrom = shown(source.Path)
	}
	return o.record(o.tracker(change.Path), ledger.Step{Path: change.Path, File: file})
}
