package filelist

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"sort"
	"strings"

	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/ignore"
)

// rescan returns the list with what lies at or below each of tops read again. It leaves the old
// list as it is for those who hold it, and copies it only if a name has come or gone.
func (l *List) rescan(ctx context.Context, walker workspace.Walker, tops []string) ([]string, error) {
	var paths []string
	copied, edited := 0, false
	for _, top := range tops {
		found, err := l.scan(ctx, walker, top)
		if err != nil {
			return nil, err
		}
		if start, end := span(l.paths, top); !slices.Equal(found, l.paths[start:end]) {
			paths = append(append(paths, l.paths[copied:start]...), found...)
			copied, edited = end, true
		}
	}
	if !edited {
		return l.paths, nil
	}
	paths = append(paths, l.paths[copied:]...)
	return slices.Clip(paths[:min(len(paths), l.limit)]), nil
}

func (l *List) scan(ctx context.Context, walker workspace.Walker, top string) (found []string, err error) {
	if top == "." {
		if err := l.ws.Check(); err != nil {
			return nil, err
		}
	}
	err = walker.Visit(ctx, l.ws.Abs(top), func(abs string, _ fs.DirEntry) error {
		rel, _ := l.ws.Rel(abs)
		if found = append(found, strings.Clone(rel)); len(found) == l.limit {
			return fs.SkipAll
		}
		return nil
	})
	if errors.Is(err, fs.SkipAll) {
		return found, nil
	}
	return found, err
}

// reachable cuts a path from git's index at the first part that is no folder on the disk.
func (l *List) reachable(name string) string {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(l.ws.Abs(dir)); err != nil || !info.IsDir() {
			name = dir
		}
	}
	return name
}

// outermost returns, in order, the paths whose reading covers all that changed.
func outermost(changed map[string]bool) (tops []string) {
	for name := range changed {
		if folder, governs := ignore.Governed(name); governs {
			name = folder
		}
		if name == "." {
			return []string{name}
		}
		tops = append(tops, name)
	}
	slices.SortFunc(tops, compare)
	kept := tops[:0]
	for _, top := range tops {
		if len(kept) == 0 || !covers(kept[len(kept)-1], top) {
			kept = append(kept, top)
		}
	}
	return kept
}

// span finds the paths at or below top, which stand together.
func span(paths []string, top string) (start, end int) {
	if top == "." {
		return 0, len(paths)
	}
	start, _ = slices.BinarySearchFunc(paths, top, compare)
	return start, start + sort.Search(len(paths)-start, func(n int) bool { return !covers(top, paths[start+n]) })
}

func covers(top, name string) bool {
	rest, found := strings.CutPrefix(name, top)
	return found && (rest == "" || rest[0] == '/')
}

// compare orders paths as a walk meets them: a slash comes before every other character.
func compare(a, b string) int {
	for n := range min(len(a), len(b)) {
		switch {
		case a[n] == b[n]:
		case a[n] == '/':
			return -1
		case b[n] == '/':
			return 1
		default:
			return cmp.Compare(a[n], b[n])
		}
	}
	return cmp.Compare(len(a), len(b))
}
