package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"bottega/internal/testkit"
)

func TestAFailedWriteLeavesTheOldFileAndNoDraft(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "state")
	testkit.Must(t, WriteCache(path, []byte("first")))
	testkit.Must(t, Write(path, []byte("second")))
	testkit.FailsWith(t, StreamCache(path, func(draft io.Writer) error {
		_, _ = io.WriteString(draft, "thi")
		return errors.New("the disk is full")
	}), "the disk is full")
	text, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(dir); string(text) != "second" || len(entries) != 1 {
		t.Errorf("the file holds %q, and its folder %v", text, entries)
	}
}
