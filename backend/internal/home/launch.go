package home

import (
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// launchPatience is how long a program has to fail. One that is still running is the file manager itself.
const launchPatience = 3 * time.Second

// Reveal shows a file or folder in the system's file manager, which keeps running after the workspace closes.
func Reveal(abs string, env []string) error {
	if !launch(revealCommands(abs), env) {
		return errors.New("no file manager could be started; install one, or use Copy path")
	}
	return nil
}

// EditSettings opens the settings file in the system's editor, for when no workspace is open.
func (w *Windows) EditSettings() error {
	path, err := w.home.Config.PrepareSettings()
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

// launch tries the commands that start a program of the user's, and reports whether one has.
func launch(commands [][]string, env []string) bool {
	for _, words := range commands {
		command, ended := exec.Command(words[0], words[1:]...), make(chan error, 1)
		if command.Env = env; command.Start() != nil {
			continue
		}
		go func() { ended <- command.Wait() }()
		select {
		case err := <-ended:
			if err == nil || runtime.GOOS == "windows" { // Explorer always exits with 1
				return true
			}
		case <-time.After(launchPatience):
			return true
		}
	}
	return false
}

// revealCommands are the ways to show a path, the best first.
func revealCommands(abs string) [][]string {
	switch runtime.GOOS {
	case "darwin":
		return [][]string{{"open", "-R", abs}}
	case "windows":
		return [][]string{{"explorer", "/select,", abs}}
	}
	const service = "org.freedesktop.FileManager1"
	address := strings.ReplaceAll((&url.URL{Scheme: "file", Path: abs}).String(), ",", "%2C") // dbus-send splits at commas
	return [][]string{
		{"dbus-send", "--print-reply", "--dest=" + service, "/org/freedesktop/FileManager1", service + ".ShowItems", "array:string:" + address, "string:"},
		{"xdg-open", filepath.Dir(abs)},
	}
}
