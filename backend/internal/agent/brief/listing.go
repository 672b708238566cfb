package brief

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/workspace"
)

const (
	maxTopEntries = 50
	maxOpenedDirs = 10
	maxDirEntries = 8
	// maxDirRead keeps a huge folder from delaying the first request.
	maxDirRead = 2000
)

// listing lists the top of the project, which saves the model a tool call.
func (s Source) listing() Part {
	root, walker := s.Workspace.Root(), s.Workspace.Walker()
	top := visibleEntries(walker, root)
	var lines []string
	if len(top) > 0 {
		lines = append(lines, nameEntries(top, maxTopEntries))
	}
	for _, entry := range top {
		// The subfolders of a home folder or a whole disk are not part of a project.
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || len(lines) > maxOpenedDirs || s.Workspace.Broad() {
			continue
		}
		if inner := visibleEntries(walker, filepath.Join(root, entry.Name())); len(inner) > 0 {
			lines = append(lines, prompt.Name(entry.Name())+"/: "+nameEntries(inner, maxDirEntries))
		}
	}
	return Part{tag: "project_files", body: strings.Join(lines, "\n")}
}

// visibleEntries are those that a search would look at, folders first.
func visibleEntries(walker workspace.Walker, dir string) []fs.DirEntry {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(maxDirRead) // a partial listing is good enough
	slices.SortFunc(entries, func(a, b fs.DirEntry) int {
		return cmp.Or(cmp.Compare(b.Type()&fs.ModeDir, a.Type()&fs.ModeDir), cmp.Compare(a.Name(), b.Name()))
	})
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return walker.Skips(filepath.Join(dir, entry.Name()), entry.IsDir()) })
}

func nameEntries(entries []fs.DirEntry, limit int) string {
	var names []string
	for _, entry := range entries[:min(len(entries), limit)] {
		name := prompt.Name(entry.Name())
		if entry.IsDir() {
			name += "/"
		}
		names = append(names, name)
	}
	if len(entries) > limit {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}
