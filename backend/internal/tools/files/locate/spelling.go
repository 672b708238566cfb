package locate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"bottega/backend/escape"
	"bottega/backend/internal/workspace"
)

// Meant returns the absolute path that a model means by path. A leading ~ is the home folder.
// A missing name resolves to a file in the same folder whose name looks identical.
func Meant(ws *workspace.Workspace, path string) string {
	abs := ws.Abs(path)
	if workspace.Remote(abs, ws.Root()) || !missing(abs) {
		return abs
	}
	first, rest, _ := strings.Cut(filepath.ToSlash(path), "/")
	if home, err := os.UserHomeDir(); err == nil && slices.Contains([]string{"~", "$HOME", "${HOME}"}, first) {
		abs = filepath.Join(home, rest)
	}
	return respell(abs)
}

func missing(abs string) bool {
	_, err := os.Lstat(abs)
	return errors.Is(err, fs.ErrNotExist)
}

// respell does not choose between two names that look the same.
func respell(abs string) string {
	if !missing(abs) || abs == filepath.Dir(abs) {
		return abs
	}
	dir, name := respell(filepath.Dir(abs)), filepath.Base(abs)
	entries, _ := os.ReadDir(dir)
	wanted := appearance(name)
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return appearance(entry.Name()) != wanted })
	if len(entries) == 1 {
		name = entries[0].Name()
	}
	return filepath.Join(dir, name)
}

// appearance is a name as a model would copy it from a result, or as a person would type it.
func appearance(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Zs, r):
			return ' '
		case r == '’':
			return '\''
		}
		return r
	}, norm.NFC.String(escape.Tags(escape.Line(name), "")))
}
