package engine

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// revealPatience is how long a program has to fail. One that is still running is the file manager itself.
const revealPatience = 3 * time.Second

// RevealEntry shows a file or folder in the system's file manager, which is the user's and outlives the workspace.
func (w *Workspace) RevealEntry(ctx context.Context, name string) error {
	abs := w.files.Abs(name)
	if !exists(abs) {
		return fmt.Errorf("%s does not exist; it may have been moved or deleted", name)
	}
	env, err := w.terminals.Environment(ctx)
	if err != nil {
		return err
	}
	if !launch(revealCommands(abs), env) {
		return errors.New("no file manager could be started; install one, or use Copy path")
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
		case <-time.After(revealPatience):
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
