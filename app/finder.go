package app

import (
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// finder takes the folders that macOS hands over, which it does by a message and not as arguments.
var finder struct {
	mu      sync.Mutex
	waiting string
	begun   bool
}

// handedAtStart returns the folder that we were started for, if any. Later ones go to the page.
func handedAtStart() string {
	finder.mu.Lock()
	defer finder.mu.Unlock()
	finder.begun = true
	return finder.waiting
}

// handedOver treats a folder from the Finder or the Dock as one dropped on the window.
func (w *window) handedOver(path string) {
	finder.mu.Lock()
	defer finder.mu.Unlock()
	if !finder.begun {
		finder.waiting = path
		return
	}
	runtime.EventsEmit(w.context(), "wails:file-drop", 0, 0, []string{path})
}
