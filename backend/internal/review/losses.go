package review

import (
	"context"
	"path"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/evidence"
	"bottega/backend/internal/review/snapshot"
)

func (t *txn) noteLoss(command int64, rel string) error {
	t.changed = true
	return t.ledger.NoteLoss(command, rel)
}

// noteUnsaved notes the loss of each file that a command has changed, and that could not be saved.
func (t *txn) noteUnsaved(command runningCommand) error {
	for rel, identity := range command.log.Unsaved {
		if info, _ := disk.Stat(t.ws.Abs(rel)); !info.Exists || evidence.Identity(info) != identity {
			if dir := path.Dir(rel); path.Base(dir) == ".git" {
				rel = dir + "/"
			}
			if err := t.noteLoss(command.ID, rel); err != nil {
				return err
			}
		}
	}
	return nil
}

func lossWarning(lost []string) string {
	return "A command changed or deleted files that have no backup, so they cannot be restored: " + snapshot.Examples(lost, shown) + "."
}

// Loss returns the warning of what commands have destroyed so far, or "".
func (r *Review) Loss() (string, error) {
	lost, err := r.unlocked().Losses(0)
	if len(lost) == 0 {
		return "", err
	}
	return lossWarning(lost), nil
}

// DismissLosses stops warning of what commands have destroyed so far.
func (r *Review) DismissLosses(ctx context.Context) error {
	return r.update(ctx, func(t *txn) error {
		t.changed = true
		return t.ledger.ClearLoss("")
	})
}
