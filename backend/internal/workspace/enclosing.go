package workspace

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"bottega/backend/internal/workspace/ignore"
)

// Monorepo is a build tool's workspace above the opened folder, which is one of its members.
type Monorepo struct {
	// Tool is cargo, npm or pnpm.
	Tool string
	// Output is the folder that the members build or install into, and Lock their lock file. Neither need exist.
	Output, Lock string
}

var monorepoKinds = []struct {
	tool, member, manifest string
	declares               *regexp.Regexp
	output, lock           string
}{
	{"cargo", "Cargo.toml", "Cargo.toml", regexp.MustCompile(`(?m)^\s*\[workspace[\].]`), "target", "Cargo.lock"},
	{"npm", "package.json", "package.json", regexp.MustCompile(`"workspaces"\s*:`), "node_modules", "package-lock.json"},
	{"pnpm", "package.json", "pnpm-workspace.yaml", regexp.MustCompile(`packages`), "node_modules", ""},
}

// Monorepos finds, for each tool, the nearest such workspace. It looks no further up than the top of the
// enclosing git repository, and never at the home folder.
func Monorepos(root string) (found []Monorepo) {
	folders := foldersToTop(root)
	for _, kind := range monorepoKinds {
		for _, dir := range folders {
			if _, err := os.Stat(filepath.Join(root, kind.member)); err != nil {
				break
			}
			if manifest, _ := os.ReadFile(filepath.Join(dir, kind.manifest)); kind.declares.Match(manifest) {
				repo := Monorepo{Tool: kind.tool, Output: filepath.Join(dir, kind.output)}
				if kind.lock != "" {
					repo.Lock = filepath.Join(dir, kind.lock)
				}
				if !WithinAny([]string{repo.Output}, root) {
					found = append(found, repo)
				}
				break
			}
		}
	}
	return found
}

// Above lists the folders above the workspace up to the top of its repository, nearest first.
func (w *Workspace) Above() []string { return foldersToTop(w.root) }

// foldersToTop lists the folders above root up to the top of its repository, if it has one.
func foldersToTop(root string) (folders []string) {
	for dir := root; ; folders = append(folders, dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return folders
		}
		if dir = filepath.Dir(dir); (&Workspace{root: dir}).Broad() {
			return nil
		}
	}
}

// OwnGitDirs returns the git folders of root's repository, with links resolved. A command can write a
// .git that points anywhere, so it finds only those that are in their usual place or that point back.
func OwnGitDirs(root string) (ignore.GitDirs, bool) {
	dirs, found := ignore.FindGitDirs(root)
	own, err := Real(dirs.Own)
	common, otherErr := Real(dirs.Common)
	if !found || err != nil || otherErr != nil {
		return dirs, false
	}
	folders := append([]string{root}, foldersToTop(root)...)
	top := folders[len(folders)-1]
	dirs, usual := ignore.GitDirs{Own: own, Common: common}, filepath.Join(top, ".git")
	if own != common { // a linked work tree
		back, _ := os.ReadFile(filepath.Join(own, "gitdir"))
		path := strings.TrimSpace(string(back))
		if !filepath.IsAbs(path) {
			path = filepath.Join(own, path)
		}
		path, _ = Real(path)
		return dirs, path == usual && filepath.Dir(own) == filepath.Join(common, "worktrees")
	}
	outer, isSubmodule := ignore.FindGitDirs(filepath.Dir(top))
	return dirs, own == usual || isSubmodule && WithinAny([]string{filepath.Join(outer.Own, "modules")}, own)
}
