package ignore

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/config/claudefile"
)

// searchFiles are ripgrep's ignore files, strongest first. Both overrule git's.
var searchFiles = [...]string{".rgignore", ".ignore"}

// Governed returns the folder in which a change to a path of the workspace changes what is left out, if there is one.
func Governed(rel string) (folder string, governs bool) {
	if rel == ".claude" || slices.Contains(claudefile.Names, rel) { // a new folder is reported without its files
		return ".", true
	}
	name := path.Base(rel)
	return path.Dir(rel), name == FileName || name == HidingFileName || name == ".git" || slices.Contains(searchFiles[:], name)
}

// Search is what a search leaves out, at one moment: what git would ignore, as amended by
// ripgrep's own files. Like Rules, it is for one pass and one goroutine.
type Search struct {
	git       *Rules
	base, top string
	folders   map[string]*searchFolder
	revived   bool
}

type searchFolder struct {
	own     [len(searchFiles)]*patterns
	skipped bool
}

// Search returns the rules for what lies below top. The top folder is never left out.
func (c *Cache) Search(top string) *Search {
	if outer := enclosingRepository(top); outer != "" && outer != top {
		if s := c.Search(outer); !s.folder(top).skipped {
			s.top = top
			return s
		}
	}
	s := &Search{git: c.Rules(top), base: top, top: top}
	s.folders = map[string]*searchFolder{top: s.enter(searchFolder{}, top)}
	return s
}

// Skips reports whether abs, which lies below the top folder, is left out.
func (s *Search) Skips(abs string, isDir bool) bool {
	if len(abs) <= len(s.top) {
		return false
	}
	parent := s.folder(filepath.Dir(abs))
	if parent.skipped || filepath.Base(abs) == ".git" {
		return true
	}
	for _, own := range parent.own {
		if own == nil {
			continue
		}
		rel := below(s.base, abs)
		if isDir {
			rel += "/"
		}
		if verdict := own.matcher.MatchDetail(rel); verdict.Matched {
			return verdict.Ignored
		}
	}
	return s.git.Ignored(abs, isDir)
}

// Revived reports whether the pass has entered a folder that git ignores, and so nobody watches.
func (s *Search) Revived() bool { return s.revived }

func (s *Search) folder(dir string) *searchFolder {
	found, known := s.folders[dir]
	switch {
	case known:
		return found
	case len(dir) <= len(s.top):
		return s.folders[s.top]
	case s.Skips(dir, true):
		found = &searchFolder{skipped: true}
	default:
		found = s.enter(*s.folder(filepath.Dir(dir)), dir)
		if found.own != (searchFolder{}).own && s.git.Ignored(dir, true) {
			s.revive(dir)
		}
	}
	s.folders[dir] = found
	return found
}

// revive has git's other patterns apply within a folder that one of them ignores.
func (s *Search) revive(dir string) {
	parent := *s.git.folder(filepath.Dir(dir))
	name := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(filepath.Base(dir))
	parent.patterns = compile(parent.patterns, source{[]byte("!/" + name + "/"), below(parent.base, filepath.Dir(dir))})
	s.git.folders[dir], s.revived = s.git.enter(&parent, dir), true
}

func (s *Search) enter(parent searchFolder, dir string) *searchFolder {
	for n, name := range searchFiles {
		parent.own[n] = s.git.cache.extend(parent.own[n], filepath.Join(dir, name), below(s.base, dir))
	}
	return &parent
}

// Stamp stands for the rules that no watch on the workspace sees change: the user's own files,
// those of the folders above, and git's index.
type Stamp struct {
	base    string
	git     *patterns
	own     [len(searchFiles)]*patterns
	hiding  []byte
	tracked *index
}

// Stamp describes these rules and those of hiding.
func (s *Search) Stamp(hiding *Hiding) Stamp {
	top := s.folders[s.top]
	git := s.git.folder(s.top)
	stamp := Stamp{base: git.base, git: git.patterns, own: top.own, tracked: &index{}}
	if git.repo != nil {
		stamp.tracked = s.git.cache.index(git.repo.Own)
	}
	if hiding.users != nil {
		stamp.hiding = hiding.users.sources[0].text
	}
	return stamp
}

// Since returns the absolute paths that git has begun or ceased to track, or says that any path may be affected.
func (s Stamp) Since(old Stamp) (retracked []string, all bool) {
	if s.base != old.base || s.git != old.git || s.own != old.own || !bytes.Equal(s.hiding, old.hiding) {
		return nil, true
	}
	if s.tracked == old.tracked {
		return nil, false
	}
	for now, then := s.tracked.names, old.tracked.names; len(now)+len(then) > 0; {
		switch {
		case len(then) == 0 || len(now) > 0 && now[0] < then[0]:
			retracked, now = append(retracked, filepath.Join(s.base, now[0])), now[1:]
		case len(now) == 0 || then[0] < now[0]:
			retracked, then = append(retracked, filepath.Join(s.base, then[0])), then[1:]
		default:
			now, then = now[1:], then[1:]
		}
	}
	return retracked, false
}
