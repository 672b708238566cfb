package review

import (
	"context"
	"path/filepath"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/version"
)

// Rewound returns, by path, what a forced Restore would write inside the workspace. It changes nothing.
func (r *Review) Rewound(ctx context.Context, chat string, checkpoint int64) (files map[string]disk.Content, err error) {
	files = map[string]disk.Content{}
	err = r.current(ctx, func(t *txn) error {
		if _, _, err := t.branchLeft(checkpoint); err != nil {
			return err
		}
		return t.reversals(chat, checkpoint, func(v reversal) error {
			if !filepath.IsLocal(v.file.Path) || v.restored.Disk.Kind == version.Unkept {
				return nil
			}
			replacement, err := t.replacement(ledger.Step{Path: v.file.Path, File: ledger.File{Record: v.restored}})
			files[v.file.Path] = replacement.New
			return err
		})
	})
	return files, err
}
