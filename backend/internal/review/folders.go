package review

import (
	"path/filepath"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
)

// noteFolder remembers the folders that appear while a command runs, and the permissions of those that one removes.
func (t *txn) noteFolder(seen snapshot.Observation, running *activity) error {
	switch {
	case seen.IsFolder == seen.WasFolder || seen.Err != nil:
		return nil
	case seen.IsFolder && (len(running.commands) == 0 || seen.Revealed):
		return nil
	case seen.IsFolder:
		return t.ledger.MarkMade(seen.Path) // it is removed only when a reject leaves it empty
	}
	by := t.authorOf(seen, running)
	if by.isUser() {
		return t.ledger.SaveFolder(seen.Path, ledger.Folder{})
	}
	// A trace has saved the folder's files, or named those that it could not.
	if seen.Opaque && by.touch == nil {
		if err := t.noteLoss(by.ID, seen.Path+"/"); err != nil {
			return err
		}
	}
	return t.ledger.SaveFolder(seen.Path, ledger.Folder{Mode: seen.FolderMode})
}

// newFolders are those that the step had to make, innermost first.
func (t *txn) newFolders(step ledger.Step) (dirs []string) {
	for dir := filepath.Dir(t.ws.Abs(step.Path)); len(dirs) < step.NewFolders; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// tidyFolders notes the folders that a step made, and removes the agent's that a decision has emptied.
func (t *txn) tidyFolders(step ledger.Step) error {
	for _, dir := range t.newFolders(step) {
		rel, _ := t.ws.Rel(dir)
		if err := t.ledger.MarkMade(rel); err != nil {
			return err
		}
	}
	if step.Decision == 0 || step.File.Disk.Kind != version.Absent {
		return nil
	}
	madeByAgent := func(dir string) bool {
		rel, _ := t.ws.Rel(dir)
		folder, _ := t.ledger.Folder(rel)
		return folder.Made && rel != snapshot.Everything
	}
	for dir := filepath.Dir(t.ws.Abs(step.Path)); disk.RemoveEmpty(dir, madeByAgent); dir = filepath.Dir(dir) {
		rel, _ := t.ws.Rel(dir)
		if err := t.ledger.UnmarkMade(rel); err != nil {
			return err
		}
	}
	return nil
}
