package jsonfile

import (
	"os"
	"path/filepath"
	"testing"

	"bottega/internal/testkit"
)

func TestAnUpdateKeepsTheFilesLayout(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	testkit.WriteFile(t, path, "{\n    \"version\" : 1,\n\n    \"a\": \"old\" // why\n}\n")
	update := func(name string) string {
		var stored struct {
			Version int    `json:"version"`
			A       string `json:"a"`
		}
		testkit.Must(t, File(path).Update(&stored, func() map[string]any { return map[string]any{name: "new"} }))
		text, _ := os.ReadFile(path)
		return string(text)
	}
	if got, want := update("a"), "{\n    \"version\" : 1,\n\n    \"a\": \"new\" // why\n}\n"; got != want {
		t.Errorf("replacing a value gave %q", got)
	}
	testkit.Contains(t, update("b"), "\n    \"a\": \"new\"", "\n    \"b\": \"new\"", "// why")
}
