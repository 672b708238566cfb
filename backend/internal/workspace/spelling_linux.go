package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Real returns the path of something that exists, with links resolved and in the disk's own letter case.
func Real(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return Spellings{}.respell(path, exists), nil
}

// spelling returns the last name in abs as its folder has it.
func spelling(abs string) string { return Spellings{}.lookUp(abs, exists) }

// Misspelt is the function Misspelt, but lists no folder twice.
func (s Spellings) Misspelt(abs string) bool { return s.lookUp(abs, exists) != filepath.Base(abs) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (s Spellings) respell(path string, exists func(string) bool) string {
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	return filepath.Join(s.respell(dir, exists), s.lookUp(path, exists))
}

// lookUp has to list the folder, since Linux repeats whatever spelling it was given.
// It does so only where the name is found in another case too.
func (s Spellings) lookUp(abs string, exists func(string) bool) string {
	dir, name := filepath.Dir(abs), filepath.Base(abs)
	if other := otherCase(name); other == name || !exists(filepath.Join(dir, other)) || !exists(abs) {
		return name
	}
	if s[dir] == nil {
		s[dir] = namesByCase(dir)
	}
	if names := s[dir][strings.ToUpper(name)]; len(names) == 1 {
		return names[0]
	}
	return name
}

// otherCase prefers to change an ASCII letter, since some disks fold no others.
func otherCase(name string) string {
	if at := strings.IndexFunc(name, func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }); at >= 0 {
		return name[:at] + string(rune(name[at]^('a'-'A'))) + name[at+1:]
	}
	if upper := strings.ToUpper(name); upper != name {
		return upper
	}
	return strings.ToLower(name)
}

func namesByCase(dir string) map[string][]string {
	names := map[string][]string{}
	entries, _ := os.ReadDir(dir) // what cannot be listed keeps the given spelling
	for _, entry := range entries {
		key := strings.ToUpper(entry.Name())
		names[key] = append(names[key], entry.Name())
	}
	return names
}
