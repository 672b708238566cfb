package rules

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"bottega/backend/event"
)

const (
	// maxIncludes is the most files that one guide brings along.
	maxIncludes = 20
	// maxHops is how far Claude Code follows includes. In Cursor's files they do not nest.
	maxHops = 4
)

// Includes returns the absolute paths of the files that a guide names with @, from its own folder or
// from its project's root. What it may not include is added to its errors.
func (l *Library) Includes(g *Guide) (files []string) {
	if g.Kind == event.SkillGuide || g.Kind == event.SubagentGuide {
		return nil
	}
	// follow reports an error in an included file at the line of the guide that leads there.
	var follow func(file, text string, line, hops int) (full bool)
	follow = func(file, text string, line, hops int) bool {
		for _, reference := range References(text) {
			if reference.Sign != '@' {
				continue
			}
			line := cmp.Or(line, g.skipped+reference.Line)
			switch name, abs, err := l.included(g.from, file, reference); {
			case errors.Is(err, fs.ErrNotExist): // a decorator, or the scope of a package
			case err != nil:
				g.warn(line, "@"+name+" is left out: "+err.Error())
			case abs == g.File || slices.Contains(files, abs):
			case len(files) == maxIncludes:
				g.warn(line, "@"+name+" and what follows are left out: too many files are included")
				return true
			default:
				if files = append(files, abs); g.isClaudes() && hops < maxHops && withExtension(".md")(filepath.Base(abs)) {
					inner, _, _ := l.readText(abs, g.from) // whoever sends the file says what is wrong with it
					if follow(abs, inner, line, hops+1) {
						return true
					}
				}
			}
		}
		return false
	}
	follow(l.ws.Abs(g.Path), g.text, 0, 1)
	return files
}

func (l *Library) included(from base, file string, reference Reference) (name, abs string, err error) {
	for _, name := range reference.Spellings {
		paths := []string{filepath.Join(filepath.Dir(file), name), name}
		if from.prefix != "" {
			paths = slices.Insert(paths, 1, filepath.Join(from.dir, name))
		}
		for _, path := range paths {
			// The user has named a file of the project, and not wherever the project's link of that name leads.
			_, inside := l.ws.Rel(l.ws.Abs(path))
			mayLeave := (!inside || path[0] == '~') && l.mayLeave(from, path)
			if abs, info, err := l.Reach(path, mayLeave); !errors.Is(err, fs.ErrNotExist) && (err != nil || !info.IsDir()) {
				return name, abs, err
			}
		}
	}
	return "", "", fs.ErrNotExist
}
