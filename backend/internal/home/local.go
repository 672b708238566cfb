package home

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/config"
	"bottega/backend/internal/llm/local"
	"bottega/backend/internal/llm/local/hub"
	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/loginenv"
)

// LocalModels downloads open models and runs one at a time.
type LocalModels struct {
	// Prediction has the small models that suggest edits, with a server of their own. It resumes and closes with these.
	Prediction *LocalModels

	library  *local.Library
	home     *Home
	launcher *llamaLauncher
}

// LocalModels does no work until it is used. The caller must call Close.
func (h *Home) LocalModels() *LocalModels {
	source := hub.FromEnvironment()
	launcher := &llamaLauncher{}
	dir := filepath.Join(h.Config.CacheDir(), "gguf")
	small := &LocalModels{nil, local.NewPredictionLibrary(filepath.Join(dir, "prediction"), source, launcher), h, launcher}
	return &LocalModels{small, local.NewLibrary(dir, source, launcher), h, launcher}
}

// Status describes each model of the catalogue, and the server.
func (m *LocalModels) Status() event.LocalLibrary { return m.library.Status() }

// Download starts or resumes a download, which goes on in the background.
func (m *LocalModels) Download(id string) error { return m.library.Download(id) }

// Pause stops a download, and keeps what has arrived.
func (m *LocalModels) Pause(id string) { m.library.Pause(id) }

// Remove deletes a model's files.
func (m *LocalModels) Remove(id string) error { return m.library.Remove(id) }

// Start serves a model, and returns once it has loaded.
func (m *LocalModels) Start(id string) (baseURL string, err error) { return m.library.Start(id) }

// Stop ends the server.
func (m *LocalModels) Stop() { m.library.Stop() }

// Resume starts the model that ran when the app last closed, if the settings still name it. It returns once the model has loaded.
// Status reports any failure.
func (m *LocalModels) Resume() {
	id, baseURL := m.library.LeftRunning()
	settings := m.home.Config.Settings()
	links := config.Links(settings, settings.Model+","+settings.ExploreModel+","+settings.SideModel)
	if m.Prediction != nil {
		defer m.Prediction.Resume()
	}
	p := settings.Prediction
	if !p.Off && p.Format != "" && p.Model == id && p.BaseURL == baseURL ||
		slices.ContainsFunc(links, func(link config.Link) bool { return link.Model == id && link.Provider.BaseURL == baseURL }) {
		_, _ = m.Start(id)
	}
}

// Close pauses the downloads and ends the server.
func (m *LocalModels) Close() {
	m.library.Close()
	if m.Prediction != nil {
		m.Prediction.Close()
	}
	m.launcher.close()
}

// llamaLauncher uses the login environment, since an app opened from the desktop has a bare PATH.
type llamaLauncher struct {
	once     sync.Once
	env      []string
	endLogin func()
}

func (l *llamaLauncher) environment() []string {
	l.once.Do(func() {
		if l.env = os.Environ(); !loginenv.Inherited(l.env) {
			l.env, l.endLogin = loginenv.Resolve(context.Background(), l.env)
		}
	})
	return l.env
}

func (l *llamaLauncher) close() {
	l.once.Do(func() {}) // waits for a running login shell, and keeps another from starting
	if l.endLogin != nil {
		l.endLogin()
		l.endLogin = nil
	}
}

// program looks again each time, so that llama.cpp can be installed while the app is open.
func (l *llamaLauncher) program() string {
	path, _ := loginenv.LookPath(l.environment(), "llama-server")
	return path
}

func (l *llamaLauncher) Installed() bool { return l.program() != "" }

func (l *llamaLauncher) Launch(args, defaults []string, output *os.File) (local.Process, error) {
	program := l.program()
	if program == "" {
		return nil, errors.New("llama-server is not on your PATH; install llama.cpp")
	}
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = slices.Concat(defaults, l.environment()), filepath.Dir(program)
	cmd.Stdout, cmd.Stderr = output, output
	return proc.Start(cmd) // its watchdog ends the server even if we are killed
}
