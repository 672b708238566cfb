package engine

import (
	"fmt"
	"os"
	"path/filepath"

	"bottega/backend/internal/config"
	"bottega/backend/internal/review"
	"bottega/backend/plural"
)

// dataDirOf gives a folder's data folder. If the folder has been moved, its data moves with it.
func (h *Home) dataDirOf(root string) (string, error) {
	identity := review.FolderIdentity(root)
	if dir, known := h.config.ExistingDir(root); !known && identity != "" {
		for _, place := range h.config.Places() {
			if place.Identity == identity && review.FolderIdentity(place.Root) != identity && os.Rename(place.Dir, dir) == nil {
				review.Relocate(dir, place.Root, root)
				break
			}
		}
	}
	dir, err := h.config.WorkspaceDir(root)
	if err == nil {
		review.MakeRoom(dir)
		config.NotePlace(config.Place{Root: root, Identity: identity, Dir: dir})
	}
	return dir, err
}

// PendingElsewhere says where changes to this folder's files are waiting that its own review lacks:
// in a folder above it, or under a path from which it was copied or moved to another disk.
func (w *Workspace) PendingElsewhere() (warnings []string) {
	for root := w.files.Root(); root != filepath.Dir(root); {
		root = filepath.Dir(root)
		if dir, known := w.home.config.ExistingDir(root); known {
			if count := review.CountPending(dir); count > 0 {
				warnings = append(warnings, fmt.Sprintf("The review of %s has %s. Open that folder to see them.", root, plural.Count(count, "pending file")))
			}
		}
	}
	return append(warnings, w.pendingUnderOldPaths()...)
}

func (w *Workspace) findPendingUnderOldPaths() (warnings []string) {
	for _, place := range w.home.config.Places() {
		if !exists(place.Root) && place.Dir != w.dataDir && review.PendingIn(place.Dir, w.files.Root()) {
			warnings = append(warnings, fmt.Sprintf("This folder seems to have been %s, whose review has %s. Move it back there to see them.",
				place.Root, plural.Count(review.CountPending(place.Dir), "pending file")))
		}
	}
	return warnings
}
