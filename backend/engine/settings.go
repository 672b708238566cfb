package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"bottega/backend/event"
)

// PrepareSettings gives the path of the settings file, having written a commented one if there was none.
func (h *Home) PrepareSettings() (path string, err error) { return h.config.PrepareSettings() }

// EditSettings opens the settings file in the system's editor, for when no workspace is open.
func (h *Home) EditSettings() error {
	path, err := h.PrepareSettings()
	if err != nil {
		return err
	}
	command := []string{"xdg-open", path}
	switch runtime.GOOS {
	case "darwin":
		command = []string{"open", "-t", path}
	case "windows":
		command = []string{"notepad", path}
	}
	if !launch([][]string{command}, nil) {
		return fmt.Errorf("no editor could be started for %s. Open a folder to edit it here", path)
	}
	return nil
}

// onSettingsChanged is for openParts. In a window, heard is called after anything has written the settings file. It must be quick.
func (w *Workspace) onSettingsChanged(heard func()) {
	w.settingsFollowers = append(w.settingsFollowers, heard)
}

// followSettings comes after every onSettingsChanged.
func (w *Workspace) followSettings() {
	if w.options.Purpose != ForWindow {
		return
	}
	path := w.home.config.SettingsPath()
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // without it, changes show when the window gets the focus
	// A dotfile manager makes the file a link, and then either end may be written.
	paths := []string{path}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		paths = slices.Compact(append(paths, target))
	}
	var names []string
	for _, abs := range paths {
		name, _ := w.files.Rel(abs)
		names = append(names, name)
	}
	for _, abs := range paths {
		if _, inside := w.files.Rel(abs); inside {
			continue
		}
		w.watcher.OnSignal(abs, func() {
			w.bus.publish(event.Event{Type: event.FilesChanged, Paths: names})
			w.settingsChanged()
		})
	}
	// A signal would keep a file of the workspace from review and search.
	w.watcher.Subscribe(func(changed []string) {
		if changed == nil || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(changed, name) }) {
			w.settingsChanged()
		}
	})
}

func (w *Workspace) settingsChanged() {
	w.bus.publish(event.Event{Type: event.SettingsChanged})
	for _, heard := range w.settingsFollowers {
		heard()
	}
}
