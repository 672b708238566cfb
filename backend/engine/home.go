// Package engine opens a workspace and wires its parts together. It is all that the window and
// the command line call.
package engine

import (
	"path/filepath"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/config"
	"bottega/backend/internal/llm/provider"
	"bottega/backend/internal/llm/route"
	"bottega/backend/internal/llm/transport"
	"bottega/backend/internal/workspace"
)

// Version is this release. A build may set it with -ldflags -X.
var Version = "0.1.0"

// Home is the user's settings, keys and recent folders.
type Home struct {
	config  *config.Home
	catalog provider.Catalog
	health  route.Health
}

// FindHome uses BOTTEGA_HOME, or else the operating system's usual folders. The log is then kept there.
func FindHome() (*Home, error) {
	found, err := config.FindHome()
	if err != nil {
		return nil, err
	}
	h := &Home{config: found, catalog: provider.Catalog{CacheDir: found.CacheDir()}}
	found.Login = loginVariables()
	transport.UseLogin(found.Login)
	fault.LogTo(h.LogPath())
	return h, nil
}

// Settings are the settings in force.
func (h *Home) Settings() event.Settings { return h.config.Settings() }

// SetTheme stores the theme.
func (h *Home) SetTheme(theme event.Theme) error { return h.config.SetTheme(theme) }

// SetApprove stores the window's level of approval.
func (h *Home) SetApprove(level event.Approve) error { return h.config.SetApprove(level) }

// Recent lists the folders that the window has opened, newest first, and the one that it left open.
func (h *Home) Recent() (folders []event.Folder, open string, err error) {
	paths, open, err := h.config.Recent()
	for _, path := range paths {
		folder := event.Folder{Path: path, Name: filepath.Base(path)}
		if _, err := workspace.Open(path); err != nil {
			folder.Problem = err.Error()
		}
		folders = append(folders, folder)
	}
	return folders, open, err
}

// SetOpen notes which folder the window has open; "" is none.
func (h *Home) SetOpen(folder string) error { return h.config.SetOpen(folder) }

// Forget takes a folder off the recent list.
func (h *Home) Forget(folder string) error { return h.config.Forget(folder) }
