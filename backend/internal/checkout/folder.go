package checkout

import (
	"fmt"
	"path/filepath"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/store"
	"bottega/backend/internal/workspace/git"
)

// Folder is the service for the folder as a whole.
type Folder struct{ *parts }

// Folder describes the workspace as it is now.
func (f *Folder) Folder() event.Folder {
	folder := event.Folder{Path: f.files.Root(), Name: filepath.Base(f.files.Root())}
	if err := f.files.Check(); err != nil {
		folder.Problem = err.Error()
	} else if repo := git.Open(folder.Path); repo != nil {
		folder.Branch = repo.Branch()
	}
	return folder
}

// WindowState is what the window last saved for this workspace, or "".
func (f *Folder) WindowState() (string, error) { return f.drafts.WindowState() }

// SetWindowState keeps the window's drafts, tabs and layout.
func (f *Folder) SetWindowState(state string) error { return f.drafts.SetWindowState(state) }

// TakeDamage tells, once, of each database that was found damaged and replaced by a fresh one.
func (f *Folder) TakeDamage() (notices []string) {
	for _, kept := range store.TakeSetAside(f.dataDir) {
		what, cost := "review", "Your files are untouched, but earlier changes can no longer be rejected or restored."
		if strings.HasPrefix(filepath.Base(kept), "chats") {
			what, cost = "chat", "Earlier chats and drafts are no longer shown. Your files and pending changes are untouched."
		}
		notices = append(notices, fmt.Sprintf("This folder's %s database was damaged, so a new one has been created. %s The old one was saved as %s", what, cost, kept))
	}
	return notices
}
