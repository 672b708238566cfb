package worktree

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/version"
)

// The labels of our conflict markers.
const (
	ownLabel  = "worktree"
	mainLabel = "main checkout"
)

// versions compares the contents of one file as review would, but not their permissions.
type versions struct{ *version.Contents }

// newVersions needs no store, since every content is at hand.
func newVersions(path string) versions { return versions{version.New(nil, path)} }

func (v versions) state(c disk.Content) (state version.State) {
	if c.Exists {
		state = v.File(c.Data, 0)
	}
	if c.Link {
		state.Kind = version.Link
	}
	return state
}

func (v versions) content(state version.State) disk.Content {
	return disk.Content{Exists: state.Kept(), Link: state.Kind == version.Link, Data: v.Data(state)}
}

// merge returns base with the changes of both sides. It leaves permissions to the caller.
func merge(path string, base, ours, theirs disk.Content) (merged disk.Content, conflict bool) {
	v := newVersions(path)
	base, theirs = matchEndings(ours, base, theirs)
	result, conflict := v.Merge(v.state(base), v.state(ours), v.state(theirs))
	return v.content(result), conflict
}

// matchEndings returns base and other the line endings of model. Git may check a file out with other endings than the user's copy has.
func matchEndings(model, base, other disk.Content) (disk.Content, disk.Content) {
	if wanted, had := endingOf(model), endingOf(base); wanted != "" && had != "" && wanted != had {
		for _, c := range []*disk.Content{&base, &other} {
			if endingOf(*c) == had {
				c.Data = bytes.ReplaceAll(c.Data, []byte(had), []byte(wanted))
			}
		}
	}
	return base, other
}

// endingOf is the ending that all the lines of a text have, or "".
func endingOf(c disk.Content) string {
	switch lines, windows := bytes.Count(c.Data, []byte("\n")), bytes.Count(c.Data, []byte("\r\n")); {
	case lines == 0 || bytes.IndexByte(c.Data, 0) >= 0:
	case windows == 0:
		return "\n"
	case windows == lines:
		return "\r\n"
	}
	return ""
}

// mark merges three texts with conflict markers. It returns nil for what has no lines to merge.
func (r repo) mark(base, own, main disk.Content) ([]byte, error) {
	base, main = matchEndings(own, base, main)
	if !own.Exists || !main.Exists || own.Link || main.Link || bytes.IndexByte(bytes.Join([][]byte{own.Data, base.Data, main.Data}, nil), 0) >= 0 {
		return nil, nil
	}
	dir, err := r.tempDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	write := func(name string, c disk.Content) error { return os.WriteFile(filepath.Join(dir, name), c.Data, 0o600) }
	if err := cmp.Or(write("own", own), write("base", base), write("main", main)); err != nil {
		return nil, err
	}
	marked, err := r.at(dir).feed("", "merge-file", "--stdout", "-L", ownLabel, "-L", "start", "-L", mainLabel, "own", "base", "main")
	if exit, exited := errors.AsType[*exec.ExitError](err); exited && exit.ExitCode() > 0 && exit.ExitCode() < 128 { // the number of conflicts
		err = nil
	}
	return []byte(marked), err
}

func hasMarkers(data []byte) bool {
	return bytes.Contains(data, []byte("<<<<<<< "+ownLabel)) || bytes.Contains(data, []byte(">>>>>>> "+mainLabel))
}

// permissions returns the user's own permissions for a merged file, with any change to the executable bit applied.
func permissions(d delta, ours, theirs disk.Content) fs.FileMode {
	switch {
	case !ours.Exists || ours.Link:
		return theirs.Mode
	case d.before.mode == d.after.mode:
		return ours.Mode
	case d.after.mode == modeExecutable:
		return ours.Mode | ours.Mode&0o444>>2
	}
	return ours.Mode &^ 0o111
}
