//go:build linux

package loginenv

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bottega/internal/testkit"
)

func resolve(t *testing.T, shell string, files map[string]string) (given, resolved []string) {
	t.Helper()
	path := testkit.Program(t, shell)
	home := t.TempDir()
	// Without this folder, fish starts a long job that reads every manual page.
	_ = os.MkdirAll(filepath.Join(home, ".local/share/fish/generated_completions"), 0o755)
	testkit.WriteFiles(t, home, files)
	given = []string{"HOME=" + home, "SHELL=" + path, "PATH=/given:/usr/bin:/bin", "KEPT=a\nb"}
	resolved, end := Resolve(t.Context(), given)
	end()
	return given, resolved
}

func TestEachShellsConfigAddsToThePath(t *testing.T) {
	const add = `echo noise; sleep 100 & export PATH=/added:$PATH`
	for name, c := range map[string]struct {
		shell string
		files map[string]string
	}{
		"profile":            {"bash", map[string]string{".profile": add}},
		"bashrc alone":       {"bash", map[string]string{".bashrc": `case $- in *i*) ` + add + `;; esac`}},
		"bashrc via profile": {"bash", map[string]string{".bash_profile": ". ~/.bashrc", ".bashrc": add}},
		"a path set afresh":  {"sh", map[string]string{".profile": "PATH=/added:/usr/bin:/bin"}},
		"zsh":                {"zsh", map[string]string{".zshrc": add}},
		"fish":               {"fish", map[string]string{".config/fish/config.fish": "set -x PATH /added $PATH"}},
	} {
		_, env := resolve(t, c.shell, c.files)
		path := filepath.SplitList(Get(env, "PATH"))
		added, given := slices.Index(path, "/added"), slices.Index(path, "/given")
		if added != 0 || given < added || given > slices.Index(path, "/usr/bin") || strings.Count(Get(env, "PATH"), "/added") != 1 {
			t.Errorf("%s: got %q", name, path)
		}
		if Get(env, "KEPT") != "a\nb" || Get(env, "SHLVL") != "" {
			t.Errorf("%s: got %q", name, env)
		}
	}
}

func TestABrokenProfileChangesNothing(t *testing.T) {
	for _, profile := range []string{"export A=1; exit 1", "exec cat"} {
		if given, got := resolve(t, "bash", map[string]string{".profile": profile}); !slices.Equal(got, given) {
			t.Errorf("%s: got %q", profile, got)
		}
	}
}
