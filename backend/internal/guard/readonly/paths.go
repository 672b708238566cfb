package readonly

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"bottega/backend/internal/workspace"
)

// maxWalked bounds the search for hidden files below a folder that a command would read whole.
const maxWalked = 50_000

// devNull has this name in every bash, Git's on Windows too.
const devNull = "/dev/null"

// elsewhere stands for a path that cannot be resolved. No scope includes it.
const elsewhere = "/proc/none"

// place is a folder from which a program would run.
type place struct {
	*inspection
	dir string
}

// resolve follows a path as the system would, which takes .. after a link and not before.
func resolve(dir, word string) string {
	path := anchor(dir, word)
	// What these lead to depends on the process that asks.
	if clean := filepath.Clean(path); path == elsewhere || strings.HasPrefix(path, "/proc/") || strings.HasPrefix(clean, "/proc/") || strings.HasPrefix(clean, "/dev/fd") {
		return elsewhere
	}
	for missing := ""; path != ""; {
		if resolved, err := workspace.Real(path); err == nil {
			return filepath.Join(resolved, missing)
		}
		parent, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
		if name == "" { // a drive that is not there
			return elsewhere
		}
		path, missing = parent, filepath.Join(name, missing)
	}
	return word
}

// anchor makes a word an absolute path without tidying it.
func anchor(dir, word string) string {
	path := workspace.Native(word, dir)
	if !filepath.IsAbs(path) {
		path = dir + string(filepath.Separator) + path
	}
	// Git Bash has a root of its own, in which only the drives, such as /c, are known.
	ownRoot := runtime.GOOS == "windows" && (strings.HasPrefix(word, `\`) || strings.HasPrefix(word, "/") && !strings.HasPrefix(word[min(2, len(word)):], "/"))
	if ownRoot || workspace.Remote(path, dir) || workspace.CheckName(path) != nil {
		return elsewhere
	}
	return path
}

// name checks a path of which a program would show no more than the names and sizes.
func (p place) name(word string) error {
	if word == "-" || word == devNull {
		return nil
	}
	path := resolve(p.dir, word)
	if !p.scope.Readable(path) {
		return fmt.Errorf("`%s` is outside the workspace", word)
	}
	if info, err := os.Stat(path); err == nil && p.scope.Hidden(path, info.IsDir()) {
		return hiddenError{word}
	}
	return nil
}

type hiddenError struct{ name string }

func (e hiddenError) Error() string { return "`" + e.name + "` is hidden from the agent" }

// content checks a file that a program would show.
func (p place) content(word string) error {
	err := p.name(word)
	if hidden, ok := errors.AsType[hiddenError](err); ok {
		p.Hidden = append(p.Hidden, hidden.name)
	}
	return err
}

// file checks a path for a program that would follow the links in a folder.
func (p place) file(word string) error {
	if info, err := os.Stat(resolve(p.dir, word)); err == nil && info.IsDir() {
		return fmt.Errorf("`%s` is a folder, whose links may lead anywhere", word)
	}
	return p.content(word)
}

// tree checks a path below which a program would show every file, following no links.
func (p place) tree(word string) error {
	if word == "-" || word == devNull {
		return nil
	}
	top := resolve(p.dir, word)
	p.costly = append(p.costly, func(ctx context.Context) error {
		walked := 0
		return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			switch walked++; {
			case err != nil:
				return nil // nor could the program read it
			case walked > maxWalked:
				return fmt.Errorf("`%s` is too large to check for hidden files; the Grep tool can search it", word)
			case !p.scope.Readable(path) || p.scope.Hidden(path, entry.IsDir()):
				return fmt.Errorf("`%s` contains files that are hidden from the agent; the Grep tool leaves them out", word)
			}
			return ctx.Err()
		})
	})
	return p.content(word)
}

// enter returns the folder that cd would change to. It must be sure to succeed.
func (p place) enter(args []string) (string, error) {
	if len(args) != 1 || args[0] == "" || strings.HasPrefix(args[0], "-") {
		return "", errors.New("it changes to a folder that is not known in advance")
	}
	if err := p.name(args[0]); err != nil {
		return "", err
	}
	if _, err := os.Stat(anchor(p.dir, args[0]) + string(filepath.Separator) + "."); err != nil {
		return "", fmt.Errorf("`%s` is not a folder that can be entered", args[0])
	}
	return resolve(p.dir, args[0]), nil
}

// each applies a check to all the words, so that every hidden file is noted, and returns the first failure.
func each(words []string, check func(string) error) (first error) {
	for _, word := range words {
		if err := check(word); first == nil {
			first = err
		}
	}
	return first
}
