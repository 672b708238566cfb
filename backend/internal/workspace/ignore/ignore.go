// Package ignore decides what git would ignore, without running git.
package ignore

import (
	"path/filepath"
	"strings"
)

// FileName is the name of the file that holds a folder's patterns.
const FileName = ".gitignore"

// Rules is the ignore files at one moment: it reads each at most once, so take new Rules
// for each pass over the disk. It is not safe for concurrent use.
type Rules struct {
	cache   *Cache
	top     string
	folders map[string]*folder
}

// folder is what applies to the entries of one folder.
type folder struct {
	// base is where patterns are counted from: the repository, or else the top folder.
	base     string
	repo     *repository
	patterns *patterns
	ignored  bool
}

// Rules returns the rules for everything below top.
// The top folder is never ignored: if an enclosing repository ignores it, that repository is disregarded.
func (c *Cache) Rules(top string) *Rules {
	rules := &Rules{cache: c, top: top, folders: map[string]*folder{}}
	if outer := enclosingRepository(top); outer != "" && outer != top {
		rules.folders[top] = c.Rules(outer).folder(top)
	}
	if inherited := rules.folders[top]; inherited == nil || inherited.ignored {
		rules.folders[top] = rules.enter(&folder{base: top}, top)
	}
	return rules
}

// Ignored reports whether git would ignore abs, which lies below the top folder.
// What git tracks is not ignored, nor is a folder that holds something tracked.
func (r *Rules) Ignored(abs string, isDir bool) bool {
	if len(abs) <= len(r.top) {
		return false
	}
	parent := r.folder(filepath.Dir(abs))
	if parent.ignored || filepath.Base(abs) == ".git" {
		return true
	}
	if parent.patterns == nil {
		return false
	}
	rel := below(parent.base, abs)
	return parent.patterns.matcher.MatchPath(rel, isDir) && !parent.repo.tracks(rel)
}

func (r *Rules) folder(dir string) *folder {
	found, known := r.folders[dir]
	switch {
	case known:
		return found
	case len(dir) <= len(r.top):
		return r.folders[r.top]
	case r.Ignored(dir, true):
		found = &folder{ignored: true}
	default:
		found = r.enter(r.folder(filepath.Dir(dir)), dir)
	}
	r.folders[dir] = found
	return found
}

// enter adds dir's own patterns to its parent's. A repository starts over.
func (r *Rules) enter(parent *folder, dir string) *folder {
	entered := *parent
	if repo := openRepository(r.cache, dir); repo != nil {
		entered = folder{base: dir, repo: repo}
		for _, file := range repo.excludeFiles() {
			entered.patterns = r.cache.extend(entered.patterns, file, "")
		}
	}
	entered.patterns = r.cache.extend(entered.patterns, filepath.Join(dir, FileName), below(entered.base, dir))
	return &entered
}

func below(base, abs string) string {
	return strings.TrimPrefix(filepath.ToSlash(abs[len(base):]), "/")
}

// Tracked reports whether git's index has a path, or anything below it.
func (r *Rules) Tracked(abs string) bool {
	parent := r.folder(filepath.Dir(abs))
	return parent.repo.tracks(below(parent.base, abs))
}
