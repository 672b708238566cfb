package config

import (
	"os"
	"path/filepath"

	"bottega/backend/internal/config/jsonfile"
)

// Place is the folder that a data folder belongs to.
type Place struct {
	Root string `json:"root"`
	// Identity stays the same when the folder is moved on its disk. It is "" where the system has none.
	Identity string `json:"identity"`
	// Dir is the data folder.
	Dir string `json:"-"`
}

func placeFile(dir string) jsonfile.File { return jsonfile.File(filepath.Join(dir, "workspace.json")) }

// Places lists the folders that have been opened.
func (h *Home) Places() (places []Place) {
	parent := filepath.Dir(h.dirOf(""))
	entries, _ := os.ReadDir(parent) // the folder may not exist yet
	for _, entry := range entries {
		place := Place{Dir: filepath.Join(parent, entry.Name())}
		if placeFile(place.Dir).Read(&place) == nil && place.Root != "" {
			places = append(places, place)
		}
	}
	return places
}

// ExistingDir returns a folder's data folder, if it has one.
func (h *Home) ExistingDir(root string) (dir string, exists bool) {
	_, err := os.Stat(h.dirOf(root))
	return h.dirOf(root), err == nil
}

// NotePlace records which folder a data folder belongs to. If that fails, the data does not follow a move.
func NotePlace(place Place) {
	var stored Place
	if placeFile(place.Dir).Read(&stored) != nil || stored.Root != place.Root || stored.Identity != place.Identity {
		_ = placeFile(place.Dir).Renew(&stored, func() map[string]any { return map[string]any{"root": place.Root, "identity": place.Identity} })
	}
}
