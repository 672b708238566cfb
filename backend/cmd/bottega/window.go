package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"bottega/backend/detach"
)

const desktopName = "bottega-desktop"

// openWindow starts the desktop binary and leaves it running.
func openWindow(command *cobra.Command, args []string) error {
	directory := command.Flag("directory")
	if len(args) == 0 && directory.Changed {
		args = []string{"."}
	}
	if len(args) == 1 {
		dir := args[0]
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(directory.Value.String(), dir)
		}
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return fmt.Errorf("%q is neither a command nor a folder", args[0])
		}
		args[0] = dir
	}
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return failure{errors.New("there is no display for the window; `bottega run PROMPT` works without one")}
	}
	path, err := findDesktop()
	if err != nil {
		return failure{err}
	}
	window := exec.Command(path, append([]string{"--"}, args...)...)
	window.SysProcAttr = detach.Attributes()
	if err := window.Start(); err != nil {
		return failure{err}
	}
	return window.Process.Release()
}

func findDesktop() (string, error) {
	self, _ := os.Executable()
	if self, err := filepath.EvalSymlinks(self); err == nil { // on macOS, we may be a link into the app
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), desktopName)); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath(desktopName)
	if err != nil {
		return "", fmt.Errorf("%s was not found next to this program or on PATH; `make build` builds both", desktopName)
	}
	return path, nil
}
