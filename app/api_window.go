package app

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"bottega/backend/engine"
	"bottega/backend/event"
	"bottega/backend/fault"
)

// windowAPI is what the page may call at any time. Its TypeScript form is generated.
type windowAPI struct{ w *window }

// Start opens the first folder here rather than at start-up, when a fault would kill WebKit.
func (a windowAPI) Start() event.Start {
	start := event.Start{Version: engine.Version, Settings: a.w.home.Settings()}
	recent, dir, err := a.w.home.Recent()
	a.w.start.Do(func() {
		// This first call has made WebKit install handlers that would end the process on a fault that we recover from.
		runtime.ResetSignalHandlers()
		a.w.startDir = cmp.Or(handedAtStart(), a.w.startDir)
		go fault.Contained("resuming the local model", a.w.localModels().Resume)()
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

func (a windowAPI) ChooseFolder() (string, error) {
	options := runtime.OpenDialogOptions{Title: "Open Folder", CanCreateDirectories: true}
	// Projects tend to lie side by side. Wails refuses a start that does not exist.
	var starts []string
	if recent, _, _ := a.w.home.Recent(); len(recent) > 0 {
		starts = append(starts, filepath.Dir(recent[0].Path))
	}
	home, _ := os.UserHomeDir()
	for _, dir := range append(starts, home) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			options.DefaultDirectory = dir
			break
		}
	}
	return runtime.OpenDirectoryDialog(a.w.context(), options)
}

func (a windowAPI) OpenFolder(path string) (event.Folder, error) { return a.w.openFolder(path, true) }

func (a windowAPI) CloseFolder() error {
	runtime.WindowSetTitle(a.w.context(), "Bottega")
	if err := a.w.closeFolder(); err != nil {
		return err
	}
	return a.w.home.SetOpen("")
}

func (a windowAPI) ForgetFolder(path string) error { return a.w.home.Forget(path) }
func (a windowAPI) Activity() []string             { return a.w.folder.Load().activity() }
func (a windowAPI) Quit()                          { a.w.quit() }
func (a windowAPI) CancelQuit()                    { a.w.quitAsked.Store(false) }

// Settings also follows a theme that was changed in the file.
func (a windowAPI) Settings() event.Settings {
	settings := a.w.home.Settings()
	a.w.showTheme(settings.Theme)
	return settings
}

func (a windowAPI) SetTraceWrites(on bool) error { return a.w.home.SetTraceWrites(on) }

// TracingProblem says why the system cannot trace commands, or is "".
func (a windowAPI) TracingProblem() (string, error) {
	if err := engine.CheckTracing(); err != nil {
		return err.Error(), nil
	}
	return "", nil
}

func (a windowAPI) SetApprove(level event.Approve) error { return a.w.home.SetApprove(level) }

func (a windowAPI) SetTheme(theme event.Theme) error { return a.w.home.SetTheme(theme) }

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
