package review

import (
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
	"bottega/backend/internal/workspace/arrange"
)

// A renamed folder shows in review as its covered files. The rest of it, such as .env and
// node_modules, moves back once all of those have.

func (t *txn) exists(rel string) bool {
	info, _ := disk.Stat(t.ws.Abs(rel))
	return info.Exists
}

func (t *txn) isFolder(rel string) bool {
	info, _ := (disk.Folders{}).Stat(t.ws.Abs(rel))
	return info.Mode.IsDir()
}

// noteFolderMoves finds the folders that were renamed, given the source of each moved file.
func (o *outcome) noteFolderMoves(sources map[string]string) error {
	found, tried := map[string]string{}, map[[2]string]bool{}
	for target, source := range sources {
		if pair := [2]string{path.Dir(source), path.Dir(target)}; path.Base(source) == path.Base(target) && !tried[pair] {
			tried[pair] = true
			if source, target = o.movedFolder(source, target); source != "" {
				found[target] = source
			}
		}
	}
	for _, target := range slices.Sorted(maps.Keys(found)) {
		if err := o.noteFolderMove(ledger.FolderMove{Command: o.ID, Source: found[target], Target: target}); err != nil {
			return err
		}
	}
	return nil
}

// movedFolder returns the outermost folders above two paths of which the first has gone and the second is new.
func (o *outcome) movedFolder(source, target string) (from, to string) {
	for path.Base(source) == path.Base(target) {
		source, target = path.Dir(source), path.Dir(target)
		if madeBy, _ := snapshot.MadeBy(o.tx, target); madeBy < o.ID || o.exists(source) {
			break
		}
		from, to = source, target
	}
	return from, to
}

// noteFolderMove also withdraws the deletion or loss of each ignored file that has only moved with the folder.
func (o *outcome) noteFolderMove(move ledger.FolderMove) error {
	twin := func(rel string) string { return move.Target + strings.TrimSuffix(rel[len(move.Source):], "/") }
	lost, err := o.ledger.Losses(o.ID)
	for _, rel := range lost {
		if covers(move.Source, rel) && o.exists(twin(rel)) {
			err = errors.Join(err, o.ledger.ClearLoss(rel))
		}
	}
	return errors.Join(err, o.ledger.SaveFolderMove(move), o.withdraw(func(change ledger.Entry, _ ledger.File) bool {
		if change.Original != change.Path || change.After.Kind != version.Absent || !covers(move.Source, change.Path) {
			return false
		}
		seen, _ := o.look([]string{twin(change.Path)}) // after an error, the deletion stays in review
		there, _ := o.ledger.File(twin(change.Path))
		return !there.Pending() && seen[twin(change.Path)].After == change.Before.Disk
	}))
}

// moveFoldersBack moves renamed folders back after a decision has written some paths.
func (t *txn) moveFoldersBack(decision int64, written []string) error {
	moves, err := t.ledger.FolderMoves()
	for n, move := range moves {
		concerns := func(rel string) bool { return covers(move.Source, rel) || covers(move.Target, rel) }
		// A folder that was renamed twice goes back by way of a name under which nothing is pending.
		arrivedBy := func(earlier ledger.FolderMove) bool { return earlier.Target == move.Source }
		if move.Decision == 0 && slices.ContainsFunc(written, concerns) && (t.isFolder(move.Source) || slices.ContainsFunc(moves[n+1:], arrivedBy)) {
			err = errors.Join(err, t.moveBack(move, decision))
			written = append(written, move.Source)
		}
	}
	return err
}

// moveFoldersForward redoes those renames before such a decision is undone.
func (t *txn) moveFoldersForward(decision int64) error {
	moves, err := t.ledger.FolderMoves()
	for _, move := range slices.Backward(moves) {
		if move.Decision == decision {
			err = errors.Join(err, t.moveForward(move))
		}
	}
	return err
}

func (t *txn) moveBack(move ledger.FolderMove, decision int64) error {
	entries, err := t.ledger.OfCommand(move.Command)
	stillThere := func(e ledger.Entry) bool {
		return covers(move.Target, e.Path) && e.Before.Disk.Kind == version.Absent && t.exists(e.Path)
	}
	if len(entries) == 0 || slices.ContainsFunc(entries, stillThere) {
		return err
	}
	for _, entry := range t.leftBehind(move, "") {
		if moved, err := t.moveEntry(move.Target+entry, move.Source+entry); err != nil {
			return err
		} else if moved {
			move.Entries += entry + "\x00"
		}
	}
	disk.RemoveEmpty(t.ws.Abs(move.Target), func(string) bool { return true })
	move.Decision = decision
	return t.ledger.SaveFolderMove(move)
}

// leftBehind lists what lies below dir at the target and not at the source. Each name starts with a slash.
func (t *txn) leftBehind(move ledger.FolderMove, dir string) (entries []string) {
	if !t.isFolder(move.Target + dir) {
		return nil
	}
	found, _ := os.ReadDir(t.ws.Abs(move.Target + dir)) // what cannot be read stays
	for _, entry := range found {
		if name := dir + "/" + entry.Name(); !t.exists(move.Source + name) {
			entries = append(entries, name)
		} else if t.isFolder(move.Source + name) {
			entries = append(entries, t.leftBehind(move, name)...)
		}
	}
	return entries
}

func (t *txn) moveForward(move ledger.FolderMove) error {
	for entry := range strings.SplitSeq(strings.TrimSuffix(move.Entries, "\x00"), "\x00") {
		if entry == "" {
			continue
		}
		if _, err := t.moveEntry(move.Source+entry, move.Target+entry); err != nil {
			return err
		}
	}
	disk.RemoveEmpty(t.ws.Abs(move.Source), func(string) bool { return true })
	move.Decision, move.Entries = 0, ""
	return t.ledger.SaveFolderMove(move)
}

// moveEntry overwrites nothing. An entry that cannot be moved stays where it is.
func (t *txn) moveEntry(from, to string) (moved bool, err error) {
	if arrange.Move(t.ws.Abs(from), t.ws.Abs(to)) != nil {
		return false, nil
	}
	return true, t.noteRearranged(from, to)
}
