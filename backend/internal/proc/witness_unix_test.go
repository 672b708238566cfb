//go:build linux || darwin

package proc

import (
	"os"
	"path/filepath"
	"testing"

	"bottega/internal/testkit"
)

func TestAwaitWitnessReturnsOnceItHasWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "owner")
	testkit.WriteFile(t, path, "")
	defer Witness(path)()
	testkit.Must(t, exitPipe.write.Close()) // as our death would
	AwaitWitness(path)
	if said, _ := os.ReadFile(path); len(said) == 0 {
		t.Error("it returned before the witness had spoken")
	}
}
