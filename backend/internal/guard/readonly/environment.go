package readonly

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/git"
)

// keptVariables change how things are shown, lead to the user's own git config, or name them in a commit.
var keptVariables = []string{
	"HOME", "USER", "LOGNAME", "LANG", "TZ", "TERM", "TMPDIR", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM",
	"SYSTEMROOT", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "TEMP", "TMP",
	"EMAIL", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL",
}

// Environment restricts env for a read-only command, or one accepted by InspectGit.
// It drops variables that pass options to programs, and PATH folders that the agent could write to or redirect.
func Environment(env []string, root string) []string {
	narrowed := append(git.Inert(), "PAGER=cat", "GIT_PAGER=cat", "GIT_EDITOR=true", "GIT_CONFIG_PARAMETERS='gc.auto=0' 'maintenance.auto=false'")
	writable := []string{root}
	for _, repo := range workspace.Monorepos(root) {
		writable = append(writable, repo.Output)
	}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		switch {
		case name == "PATH":
			dirs := slices.DeleteFunc(filepath.SplitList(value), func(dir string) bool {
				return !filepath.IsAbs(dir) || loginenv.IsShims(dir) || workspace.WithinAny(writable, dir) || workspace.WithinAny(writable, resolve(root, dir))
			})
			if runtime.GOOS != "windows" {
				dirs = append(dirs, "/usr/bin", "/bin")
			}
			narrowed = append(narrowed, "PATH="+strings.Join(dirs, string(filepath.ListSeparator)))
		case slices.Contains(keptVariables, name) || strings.HasPrefix(name, "LC_"):
			narrowed = append(narrowed, entry)
		}
	}
	return narrowed
}
