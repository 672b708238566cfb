package rules

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/workspace"
)

// maxFolders is the most that one search enters, should a link lead it into a large tree.
const maxFolders = 2000

// base is a folder whose guides are read: the workspace's root, one above or below that, or the user's home.
type base struct {
	dir             string
	personal, above bool
	// prefix is the path, with a slash at its end, from one above to the root, or from the root to one below.
	prefix string
}

// bases puts the nearest first, so that its names win.
func (l *Library) bases() []base {
	bases := []base{{dir: l.ws.Root()}}
	for _, dir := range l.above {
		rel, _ := workspace.Within(dir, l.ws.Root())
		bases = append(bases, base{dir: dir, above: true, prefix: rel + "/"})
	}
	if l.home != "" {
		bases = append(bases, base{dir: l.home, personal: true})
	}
	return bases
}

// collect reads the guides below some folders of each base. shape gives each its meaning.
func (l *Library) collect(bases []base, folders []string, wanted func(name string) bool, shape func(*Guide, header)) (guides []Guide) {
	for _, base := range bases {
		for _, folder := range folders {
			for _, path := range find(filepath.Join(base.dir, folder), wanted) {
				guides = l.add(guides, path, base, shape)
			}
		}
	}
	return guides
}

// add skips a file that is absent, or already there under another name.
func (l *Library) add(guides []Guide, path string, from base, shape func(*Guide, header)) []Guide {
	_, missing := os.Lstat(path)
	if errors.Is(missing, fs.ErrNotExist) {
		return guides
	}
	text, resolved, err := l.readText(path, from)
	if errors.Is(err, fs.ErrNotExist) {
		if missing != nil {
			return guides
		}
		err = errors.New("it is a broken link")
	}
	guide := Guide{File: resolved, text: text, from: from}
	guide.Path, _ = l.ws.Rel(path)
	if slices.ContainsFunc(guides, func(g Guide) bool { return g.Path == guide.Path || err == nil && g.File == resolved }) {
		return guides
	}
	guide.Name, guide.Personal = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), from.personal
	if !from.above {
		guide.Folder = from.prefix
	}
	if err != nil {
		guide.fail(0, err.Error())
	}
	shape(&guide, header{guide: &guide, fields: map[string]*field{}})
	guide.setBody()
	return append(guides, guide)
}

// find lists the wanted files below dir, in order of name. It follows links, which is how skills are often installed.
func find(dir string, wanted func(name string) bool) (paths []string) {
	entered := map[string]bool{}
	var enter func(dir string)
	enter = func(dir string) {
		if len(entered) == maxFolders {
			return
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			return
		}
		resolved, err := filepath.EvalSymlinks(dir)
		if err != nil || entered[resolved] {
			return
		}
		entered[resolved] = true
		for _, entry := range entries {
			switch path := filepath.Join(dir, entry.Name()); {
			case isVendored(entry.Name()):
			case !entry.IsDir() && wanted(entry.Name()):
				paths = append(paths, path)
			case entry.IsDir() || entry.Type() == fs.ModeSymlink:
				enter(path)
			}
		}
	}
	enter(dir)
	return paths
}

func isVendored(name string) bool { return name == ".git" || name == "node_modules" || name == ".venv" }

// withExtension skips the lock files and resource forks that editors and macOS leave beside a file.
func withExtension(extensions ...string) func(string) bool {
	return func(name string) bool {
		return slices.Contains(extensions, strings.ToLower(filepath.Ext(name))) && !strings.HasPrefix(name, ".")
	}
}

// shadow marks the guides whose name an earlier one has taken.
func shadow(guides []Guide) []Guide {
	for n := range guides {
		first, found := Named(guides[:n], guides[n].Name)
		if !found || guides[n].Broken {
			continue
		}
		guides[n].Shadowed = true
		if first.Body == guides[n].Body && first.Description == guides[n].Description { // a copy for another tool is no mistake
			guides[n].skip(0, fmt.Sprintf("%s has the same name and text, and is used instead", first.Path))
		} else {
			guides[n].warn(0, fmt.Sprintf("%s has the same name, and is used instead", first.Path))
		}
	}
	return guides
}
