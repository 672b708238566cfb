package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"bottega/backend/engine"
	"bottega/backend/event"
)

func (a windowAPI) ChooseFolder() (string, error) {
	options := runtime.OpenDialogOptions{Title: "Open Folder", CanCreateDirectories: true}
	// Projects are often in the same parent folder. Wails rejects a starting folder that does not exist.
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

func (a windowAPI) ChooseChatFile(chat string) (string, error) {
	return a.chooseExport("Export Chat", "bottega-chat-"+chat+".md")
}

func (a windowAPI) ChooseTraceFile(chat string) (string, error) {
	return a.chooseExport("Export Model Calls", "bottega-trace-"+chat+".json")
}

func (a windowAPI) chooseExport(title, name string) (string, error) {
	options := runtime.SaveDialogOptions{Title: title, DefaultFilename: name}
	options.DefaultDirectory, _ = os.UserHomeDir() // without one, the dialog chooses
	return runtime.SaveFileDialog(a.w.context(), options)
}

// diskAPI is the service that transfers a folder's data to and from the disk of the machine that shows the window.
type diskAPI struct{ f *engine.Workspace }

func (a diskAPI) UploadFile(path string) (event.Upload, error) { return a.f.UploadFile(path) }
func (a diskAPI) RevealEntry(ctx context.Context, path string) error {
	return a.f.RevealEntry(ctx, path)
}

func (a diskAPI) ExportChat(chat, path string) error {
	text, err := a.f.ChatMarkdown(chat)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

func (a diskAPI) ExportTrace(chat, path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(a.f.ExportTrace(chat, file), file.Close())
}
