package snapshot

import (
	"fmt"
	"strings"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/rows"
)

const maxExamples = 3

// Warnings says what is not covered although git would not ignore it. show returns a path's name for the user.
func (s *Snapshot) Warnings(db rows.Querier, show func(rel string) string) ([]string, error) {
	if s.Broad {
		return []string{fmt.Sprintf("This is a home folder or a whole disk. Changes by commands can be reverted only "+
			"in its nearest %d entries, for files up to %d MB. Open a project's own folder to cover all of it.", maxBroadEntries, maxLooseSize>>20)}, nil
	}
	var warnings []string
	for _, gap := range []struct {
		form   form
		reason string
	}{
		{skippedFolder, fmt.Sprintf("folders that cannot be read, or come after the first %d entries", maxEntries)},
		{tooLarge, fmt.Sprintf("files larger than %d MB", disk.MaxSize>>20)},
		{overQuota, fmt.Sprintf("files for which the disk or review's %d MB of storage has no room", s.Quota>>20)},
		{unreadable, "files that cannot be read"},
	} {
		paths, err := rows.Column[string](db, `SELECT path FROM snapshot WHERE form > 3 AND form = ? AND scope = ? ORDER BY path`, gap.form, covered)
		if err != nil {
			return nil, err
		}
		if len(paths) > 0 {
			warnings = append(warnings, fmt.Sprintf("Not backed up, so edits by commands may not be revertible: %s (%s).", gap.reason, Examples(paths, show)))
		}
	}
	return warnings, nil
}

// Examples names the first few paths, and counts the rest.
func Examples(paths []string, show func(rel string) string) string {
	var names []string
	for _, rel := range paths[:min(len(paths), maxExamples)] {
		names = append(names, show(rel))
	}
	if len(paths) > maxExamples {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(paths)-maxExamples)
	}
	return strings.Join(names, ", ")
}
