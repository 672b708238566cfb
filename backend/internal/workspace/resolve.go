package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const maxLinks = 40

// Resolve returns the absolute path that reading or writing path would reach: every link is
// followed, a dangling one too, and what exists is spelt as on the disk. The path need not exist.
func (w *Workspace) Resolve(path string) (string, error) {
	abs := w.Abs(path)
	if Remote(abs, w.root) {
		return abs, nil
	}
	if err := CheckName(abs); err != nil {
		return "", err
	}
	return resolve(abs, maxLinks)
}

// ResolveEntry is Resolve, except that a link in last place is not followed. It is the path
// that deleting or renaming would reach.
func (w *Workspace) ResolveEntry(path string) (string, error) {
	abs := w.Abs(path)
	if Remote(abs, w.root) {
		return abs, nil
	}
	parent, err := w.Resolve(filepath.Dir(abs))
	entry := filepath.Join(parent, filepath.Base(abs))
	return filepath.Join(parent, spelling(entry)), cmp.Or(err, CheckName(abs))
}

// Misspelt tells whether abs names an entry only because the disk ignores case, or the form of an accent.
func Misspelt(abs string) bool {
	given, actual := filepath.Base(abs), spelling(abs)
	return given != actual && SameName(given, actual)
}

// SameName tells whether a disk may take two names for one. On macOS that includes é as one character and as two.
func SameName(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }

func resolve(abs string, linksLeft int) (string, error) {
	if resolved, err := Real(abs); err == nil {
		return resolved, nil
	}
	if abs == filepath.Dir(abs) {
		return abs, nil
	}
	parent, err := resolve(filepath.Dir(abs), linksLeft)
	if err != nil {
		return "", err
	}
	entry := filepath.Join(parent, filepath.Base(abs))
	target, err := os.Readlink(entry)
	if err != nil {
		return entry, nil
	}
	if linksLeft == 0 {
		return "", fmt.Errorf("%s is part of a loop of symbolic links", abs)
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(parent, target)
	}
	return resolve(filepath.Clean(target), linksLeft-1)
}
