package workspace

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bottega/internal/testkit"
)

func TestNamesAreSpeltAsTheDiskHasThem(t *testing.T) {
	dir := t.TempDir()
	names := []string{"Docs/README.md", "Été", "Twin", "twin", "12"}
	for _, name := range names {
		testkit.WriteFile(t, filepath.Join(dir, name), "")
	}
	ignoringCase := func(path string) bool {
		return slices.ContainsFunc(append(names, "Docs"), func(name string) bool { return strings.EqualFold(path, filepath.Join(dir, name)) })
	}
	for given, want := range map[string]string{"Docs/readme.MD": "Docs/README.md", "docs": "Docs", "éTÉ": "Été", "Twin": "Twin", "twin": "twin", "12": "12", "new": "new"} {
		if got := (Spellings{}).respell(filepath.Join(dir, given), ignoringCase); got != filepath.Join(dir, want) {
			t.Errorf("%s is spelt %s", given, got)
		}
		if Misspelt(filepath.Join(dir, given)) {
			t.Errorf("%s is misspelt on a disk that heeds case", given)
		}
	}
}
