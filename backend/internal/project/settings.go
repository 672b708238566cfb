package project

import (
	"os"
	"path/filepath"
	"slices"

	"bottega/backend/event"
)

// followSettings watches the settings file. On each change it notifies subscribers, reconfigures the language servers and calls heard.
func (p *Project) followSettings(heard func()) {
	files, watcher := p.Main.Files(), p.Main.Watcher()
	settingsChanged := func() {
		p.Shared.Bus.Notify(event.Event{Type: event.SettingsChanged})
		for _, open := range p.openCheckouts() {
			open.LanguageServers().Reconfigure()
		}
		heard()
	}
	path := p.Shared.Home.Config.SettingsPath()
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // without it, changes show when the window gets the focus
	// A dotfile manager makes the file a link, and then either end may be written.
	paths := []string{path}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		paths = slices.Compact(append(paths, target))
	}
	var names []string
	for _, abs := range paths {
		name, _ := files.Rel(abs)
		names = append(names, name)
	}
	for _, abs := range paths {
		if _, inside := files.Rel(abs); inside {
			continue
		}
		watcher.OnSignal(abs, func() {
			p.Shared.Bus.Notify(event.Event{Type: event.FilesChanged, Paths: names})
			settingsChanged()
		})
	}
	// Subscribe instead of using a watcher signal, which would hide a workspace file from review and search.
	watcher.Subscribe(func(changed []string) {
		if changed == nil || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(changed, name) }) {
			settingsChanged()
		}
	})
}
