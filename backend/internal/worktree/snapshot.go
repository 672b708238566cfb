package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/ignore"
)

// snapshot stores the files as they are on the disk, and leaves the index alone. Ignored and generated files are not
// part of it, and leftOut names the new files that are too large for review, and the new repositories.
func (r repo) snapshot() (tree string, leftOut []string, err error) {
	files, err := workspace.Open(r.dir)
	if err != nil {
		return "", nil, err
	}
	index, err := r.line("rev-parse", "--git-path", "index")
	if err != nil {
		return "", nil, err
	}
	tree, err = r.writeTree(files.Abs(index), func(r repo) error {
		changed, err := r.fields("diff-files", "--name-status", "--ignore-submodules=dirty", "-z")
		if err != nil {
			return err
		}
		var gone, there strings.Builder
		for pair := range slices.Chunk(changed, 2) {
			if pair[0] == "D" {
				gone.WriteString(pair[1] + "\x00")
			} else {
				there.WriteString(pair[1] + "\x00")
			}
		}
		if gone.Len() > 0 {
			if _, err := r.feed(gone.String(), "update-index", "--force-remove", "-z", "--stdin"); err != nil {
				return err
			}
		}
		others, err := r.fields("ls-files", "--others", "--exclude-standard", "-z")
		generated := generatedBelow(files.IgnoreRules())
		for _, path := range others {
			switch info, err := os.Lstat(r.abs(path)); {
			case err != nil || generated(filepath.Dir(filepath.Join(files.Root(), path))):
			case info.IsDir() || info.Size() > disk.MaxSize:
				leftOut = append(leftOut, path)
			default:
				there.WriteString(path + "\x00")
			}
		}
		if err == nil && there.Len() > 0 {
			_, err = r.feed(there.String(), "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
		}
		return err
	})
	return tree, leftOut, err
}

// generatedBelow reports whether a folder is, or lies in, a generated one.
func generatedBelow(rules *ignore.Rules) (generated func(dir string) bool) {
	known := map[string]bool{}
	generated = func(dir string) bool {
		if _, asked := known[dir]; !asked {
			known[dir] = dir != filepath.Dir(dir) && (generated(filepath.Dir(dir)) || rules.Generated(dir))
		}
		return known[dir]
	}
	return generated
}
