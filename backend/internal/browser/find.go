package browser

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Find returns the browser's program: the one that the settings name, or else the first that is installed.
func Find(chosen string) (string, error) {
	if chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("web.browser_path is %q, which is not a program. Correct or clear it in Settings, under Web", chosen)
		}
		return path, nil
	}
	places, install := candidates()
	var snap string
	for _, place := range places {
		if path, err := exec.LookPath(place); err == nil && !isSnap(path) {
			return path, nil
		} else if err == nil {
			snap = cmp.Or(snap, path)
		}
	}
	if snap != "" {
		return snap, nil
	}
	return "", fmt.Errorf("no browser was found. Install Chromium, Google Chrome or Microsoft Edge (%s), or give its path in Settings, under Web", install)
}

// isSnap also knows Ubuntu's chromium-browser, a script that starts the snap. A snap has a /tmp of its own, and cannot read hidden folders.
func isSnap(program string) bool {
	const snaps, maxScript = "/snap/bin/", 16 << 10
	if info, err := os.Stat(program); err == nil && info.Size() <= maxScript {
		if script, _ := os.ReadFile(program); strings.Contains(string(script), snaps) {
			return true
		}
	}
	target, _ := os.Readlink(program)
	return strings.Contains(program, snaps) || strings.Contains(target, snaps)
}

func candidates() (places []string, install string) {
	switch runtime.GOOS {
	case "darwin":
		home, _ := os.UserHomeDir()
		for _, name := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			program := filepath.Join("/Applications", name+".app", "Contents", "MacOS", name)
			places = append(places, program, filepath.Join(home, program))
		}
		return places, "brew install --cask google-chrome"
	case "windows":
		for _, program := range []string{`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if folder := os.Getenv(variable); folder != "" {
					places = append(places, filepath.Join(folder, program))
				}
			}
		}
		return places, "winget install Google.Chrome"
	}
	return []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "microsoft-edge-stable"},
		"on Debian: sudo apt install chromium"
}
