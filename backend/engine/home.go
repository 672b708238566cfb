// Package engine is Bottega's Go API, used by the window and the command line.
// Its types embed the services of the internal packages, and it has no logic of its own.
package engine

import (
	"context"

	"bottega/backend/event"
	"bottega/backend/internal/doctor"
	"bottega/backend/internal/home"
	"bottega/backend/internal/web"
)

// Version is this release. A build may set it with -ldflags -X.
var Version = "0.2.0"

// The errors that a front end tells apart.
var (
	// ErrNoModel means that no model has been chosen.
	ErrNoModel = home.ErrNoModel
	// ErrOpenElsewhere means that another window has the folder, and has been asked to come to the front.
	ErrOpenElsewhere = home.ErrOpenElsewhere
)

type (
	// SetupError is an error in the environment variables that configure the model.
	SetupError = home.SetupError
	// Claim is a window's lock on a folder.
	Claim = home.Claim
	// LocalModels downloads open models and runs one at a time.
	LocalModels = home.LocalModels
	// Finding is the outcome of one check by Diagnose.
	Finding = doctor.Finding
	// Health is the result of one check.
	Health = doctor.Health
)

// The outcomes of a check.
const (
	Sound   = doctor.Sound
	Lacking = doctor.Lacking
	Broken  = doctor.Broken
)

// These aliases keep the embedded fields private.
type (
	preferences = home.Preferences
	providers   = home.Providers
	webSettings = home.Web
	windows     = home.Windows
	hosting     = home.Hosting
)

// Home is the user's settings, keys and recent folders.
type Home struct {
	*preferences
	*providers
	*webSettings
	*windows
	*hosting
	core    *home.Home
	network web.Network
}

// FindHome uses BOTTEGA_HOME, or else the operating system's usual folders. It also directs the log there.
func FindHome() (*Home, error) {
	found, err := home.Find()
	if err != nil {
		return nil, err
	}
	return newHome(found, web.System()), nil
}

func newHome(core *home.Home, network web.Network) *Home {
	s := core.Services()
	return &Home{s.Preferences, s.Providers, s.Web, s.Windows, s.Hosting, core, network}
}

// Services returns the services that need no open folder, keyed by the prefix of their method names.
func (h *Home) Services() map[string][]any {
	return map[string][]any{"": {h.preferences, h.providers, h.webSettings, h.hosting}}
}

// LogPath is the log of errors, which need not exist.
func (h *Home) LogPath() string { return h.core.LogPath() }

// LocalModels does no work until it is used. The caller must call Close.
func (h *Home) LocalModels() *LocalModels { return h.core.LocalModels() }

// Diagnose checks what Bottega needs to work in the folder dir. It asks each model for one word.
// It starts no program that the folder or the settings name, and downloads nothing.
func (h *Home) Diagnose(ctx context.Context, dir string) ([]Finding, error) {
	return doctor.Diagnose(ctx, h.core, dir)
}

// Presets lists the providers that Bottega knows.
func Presets() []event.Preset { return new(providers).Presets() }

// LocalServers lists the model servers on their usual ports, or at the addresses in
// BOTTEGA_LOCAL_SERVERS when that is set.
func LocalServers(ctx context.Context) []event.LocalServer { return new(providers).LocalServers(ctx) }
