// Package home is the part of Bottega that needs no open folder: settings, providers and local models.
package home

import (
	"errors"
	"os"
	"path/filepath"

	"bottega/backend/fault"
	"bottega/backend/internal/config"
	"bottega/backend/internal/llm/provider"
	"bottega/backend/internal/llm/route"
	"bottega/backend/internal/llm/transport"
	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/review"
)

// Home is what the user has set up, whichever folder is open.
type Home struct {
	Config *config.Home
	// Health tracks the models that have failed recently.
	Health  route.Health
	catalog provider.Catalog
}

// Services are what a front end may ask of a Home.
type Services struct {
	Preferences *Preferences
	Providers   *Providers
	Web         *Web
	Windows     *Windows
	Hosting     *Hosting
}

// New uses the settings and data of found.
func New(found *config.Home) *Home {
	return &Home{Config: found, catalog: provider.Catalog{CacheDir: found.CacheDir()}}
}

// Find uses BOTTEGA_HOME, or else the operating system's usual folders. The log is then kept there.
func Find() (*Home, error) {
	found, err := config.FindHome()
	if err != nil {
		return nil, err
	}
	h := New(found)
	found.Login = loginVariables()
	transport.UseLogin(found.Login)
	fault.LogTo(h.LogPath())
	return h, nil
}

// Services are cheap to make, and hold no state of their own.
func (h *Home) Services() Services {
	return Services{&Preferences{h}, &Providers{h}, &Web{h}, &Windows{h}, &Hosting{h}}
}

// LogPath is the log of errors, which need not exist.
func (h *Home) LogPath() string { return filepath.Join(h.Config.DataDir(), "logs", "bottega.log") }

// DataDirOf returns a folder's data folder. If the folder has been moved, its data moves with it.
func (h *Home) DataDirOf(root string) (string, error) {
	identity := review.FolderIdentity(root)
	if dir, known := h.Config.ExistingDir(root); !known && identity != "" {
		for _, place := range h.Config.Places() {
			if place.Identity == identity && review.FolderIdentity(place.Root) != identity && os.Rename(place.Dir, dir) == nil {
				review.Relocate(dir, place.Root, root)
				break
			}
		}
	}
	dir, err := h.Config.WorkspaceDir(root)
	if err == nil {
		review.MakeRoom(dir)
		config.NotePlace(config.Place{Root: root, Identity: identity, Dir: dir})
	}
	return dir, err
}

// ErrTracingOff means that the user has turned write tracing off.
var ErrTracingOff = errors.New("trace_writes is off in the settings")

// CheckTracing says why commands are not traced, if so.
func (h *Home) CheckTracing() error {
	if !h.Config.TraceWrites() {
		return ErrTracingOff
	}
	return writetrace.Check()
}
