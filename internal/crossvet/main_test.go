package main

import (
	"os"
	"strings"
	"testing"
)

func TestErrorsAreFoundOnTheirOwnSystem(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"go.mod":       "module shop\ngo 1.26\n",
		"a.go":         "package shop\nimport \"unicode/utf8\"\nvar size = utf8.RuneLen('a')\n",
		"a_windows.go": "package shop\nfunc f() string { return size }\n",
		"a_darwin.go":  "package shop\nfunc f() { size = size }\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for target, want := range map[string]string{"linux/amd64": "", "windows/amd64": "cannot use size", "darwin/arm64": "self-assignment"} {
		faults, err := check(target, []string{"."})
		if got := strings.Join(faults, "\n"); err != nil || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("on %s: %q, %v; want %q", target, got, err, want)
		}
	}
}
