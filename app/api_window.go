package app

import (
	"cmp"
	"errors"
	"os"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"bottega/backend/engine"
	"bottega/backend/event"
	"bottega/backend/fault"
)

// windowAPI is the service for what is native: the window, its dialogs, and the disk of the machine that shows it.
type windowAPI struct{ w *window }

// Start opens the first folder here rather than at start-up, when a segmentation fault would kill WebKit.
func (a windowAPI) Start() event.Start {
	start := event.Start{Version: engine.Version, Settings: a.w.home.Settings()}
	recent, dir, err := a.w.home.Recent()
	a.w.start.Do(func() {
		// This first call made WebKit install signal handlers that would end the process on a memory fault that Go could recover from.
		runtime.ResetSignalHandlers()
		a.w.startDir = cmp.Or(handedAtStart(), a.w.startDir)
		go fault.Contained("resuming the local model", a.w.local.Resume)()
		if a.w.startDir != "" {
			_, err = a.w.openFolder(a.w.startDir, true)
		} else if dir != "" && a.w.reopen {
			if _, err = a.w.openFolder(dir, false); errors.Is(err, engine.ErrOpenElsewhere) {
				err = nil
			}
		}
	})
	start.Recent = recent
	if err != nil {
		start.Problem = err.Error()
	}
	if open := a.w.folder.Load(); open != nil {
		start.Folder = new(open.Folder())
	}
	return start
}

func (a windowAPI) OpenFolder(path string) (event.Folder, error) { return a.w.openFolder(path, true) }

func (a windowAPI) CloseFolder() error {
	runtime.WindowSetTitle(a.w.context(), "Bottega")
	if err := a.w.closeFolder(); err != nil {
		return err
	}
	return a.w.home.SetOpen("")
}

func (a windowAPI) Quit() { a.w.quit() }

func (a windowAPI) CancelQuit() { a.w.quitAsked.Store(false) }

func (a windowAPI) Copy(text string) error { return setClipboard(a.w.context(), text) }

func (a windowAPI) Paste() (string, error) { return runtime.ClipboardGetText(a.w.context()) }

func (a windowAPI) OpenLink(address string) error {
	address, err := webAddress(address)
	if err != nil {
		return err
	}
	runtime.BrowserOpenURL(a.w.context(), address)
	return nil
}

// ShowTheme makes the native parts match the page.
func (a windowAPI) ShowTheme(theme event.Theme) { a.w.showTheme(theme) }

// LogError keeps an error that the page did not catch.
func (windowAPI) LogError(text string) { fault.Log("the page: %s", text) }

// LogPath returns the log, having begun one if there was none.
func (a windowAPI) LogPath() (string, error) {
	path := a.w.home.LogPath()
	if _, err := os.Stat(path); err != nil {
		logStart()
	}
	_, err := os.Stat(path)
	return path, err
}

func (a windowAPI) EditSettings() error { return a.w.home.EditSettings() }
