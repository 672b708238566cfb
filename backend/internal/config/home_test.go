package config

import (
	"path/filepath"
	"strings"
	"testing"

	"bottega/internal/testkit"
)

func TestDataKeptUnderAnotherLetterCaseIsFound(t *testing.T) {
	home := &Home{dataDir: t.TempDir()}
	typed, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Must(t, err)
	root := strings.ToUpper(typed)
	before := home.KnownAs(root, typed)
	_, err = home.WorkspaceDir(typed)
	testkit.Must(t, err)
	if after := home.KnownAs(root, typed); before != root || after != typed {
		t.Errorf("it is known as %s, and then as %s", before, after)
	}
}
