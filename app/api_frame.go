package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"bottega/backend/detach"
	"bottega/backend/engine"
	"bottega/backend/event"
)

func (a windowAPI) Frame() event.Frame { return a.w.home.Frame() }

// ZoomView reports whether the view could do it. If not, the page must.
func (a windowAPI) ZoomView(percent int) bool { return zoomView(percent) }

func (a windowAPI) RememberZoom(percent int) error {
	return a.w.home.ChangeFrame(func(frame *event.Frame) { frame.Zoom = percent })
}

func (a windowAPI) RememberSize() error {
	ctx := a.w.context()
	if runtime.WindowIsMinimised(ctx) || runtime.WindowIsFullscreen(ctx) {
		return nil
	}
	maximised := runtime.WindowIsMaximised(ctx)
	width, height := runtime.WindowGetSize(ctx)
	return a.w.home.ChangeFrame(func(frame *event.Frame) {
		if frame.Maximised = maximised; !maximised {
			frame.Width, frame.Height = width, height
		}
	})
}

func (a windowAPI) IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// NewWindow starts another process, on dir if it is not empty. A window that has dir already comes to the front instead.
func (a windowAPI) NewWindow(dir string) error {
	args := []string{"--new"}
	if dir != "" {
		claim, err := a.w.home.Claim(dir, nil, true)
		if errors.Is(err, engine.ErrOpenElsewhere) {
			return nil
		} else if err != nil {
			return err
		}
		claim.Release()
		args = []string{"--", dir}
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// An AppImage's own files vanish with the process that mounted them.
	window := exec.Command(cmp.Or(ownAppImage(self), self), args...)
	window.SysProcAttr = detach.Attributes()
	if err := window.Start(); err != nil {
		return fmt.Errorf("cannot start another window: %w", err)
	}
	go func() { _ = window.Wait() }() // its exit status does not matter here
	return nil
}

// ownAppImage skips the variables of an AppImage that merely started us, such as a terminal's.
func ownAppImage(self string) string {
	if dir := os.Getenv("APPDIR"); dir != "" && strings.HasPrefix(self, dir) {
		return os.Getenv("APPIMAGE")
	}
	return ""
}
