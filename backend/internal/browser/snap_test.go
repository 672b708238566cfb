//go:build linux

package browser

import (
	"path/filepath"
	"testing"

	"bottega/internal/testkit"
)

func TestASnapIsTheLastChoice(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", filepath.Join(dir, "snap/bin")+":"+dir)
	testkit.WriteFiles(t, dir, map[string]string{"snap/bin/chromium": "#!/bin/sh", "chromium-browser": "#!/bin/sh\nexec /snap/bin/chromium \"$@\""})
	for _, want := range []string{"snap/bin/chromium", "google-chrome"} {
		testkit.WriteFile(t, filepath.Join(dir, want), "#!/bin/sh")
		if got, err := Find(""); got != filepath.Join(dir, want) {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
