package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"bottega/internal/testkit"
)

func TestElsewhereABatchFileWithASpaceGetsItsArguments(t *testing.T) {
	dir := t.TempDir()
	script := filepath.Join(dir, "Program Files", "npx.cmd")
	testkit.WriteFile(t, script, "@echo [%1] [%2] [%3]> got\r\n")
	cmd := exec.Command(script, "-y", "my docs", "a&b")
	cmd.Dir, cmd.Env = dir, os.Environ()
	family, err := Start(cmd)
	testkit.Must(t, err)
	defer family.End()
	family.Wait()
	got, _ := os.ReadFile(filepath.Join(dir, "got"))
	testkit.Contains(t, string(got), `[-y] ["my docs"] ["a&b"]`)
}
