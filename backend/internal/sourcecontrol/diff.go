package sourcecontrol

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/review/version"
	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/workspace/git"
)

// maxCompared is the largest file whose content is shown.
const maxCompared = 16 << 20

// conversion is how git changes a file on its way from the disk to the index. Zero is not at all.
type conversion int

const (
	// crlfDropped files are compared with the disk's endings made LF.
	crlfDropped conversion = iota + 1
	// filtered files are compared with the index's version as it would be checked out.
	filtered
)

// comparison is the two sides of a delta, in a form in which their lines can be matched.
type comparison struct {
	version.Comparison
	contents      *version.Contents
	before, after version.State
	conversion    conversion
}

func (c comparison) version() string {
	return fmt.Sprintf("%.16s %o %.16s %o", c.before.Hash, c.before.Mode, c.after.Hash, c.after.Mode)
}

// Diff is all that is needed to draw a file that Status, Changed or BranchChanges has listed.
// For a branch, commit is the base as BranchChanges was given it.
func (r *Repository) Diff(ctx context.Context, area gitapi.GitArea, commit, path string) (reviewapi.FileDiff, error) {
	s, err := r.open(ctx)
	if err != nil {
		return reviewapi.FileDiff{}, err
	}
	r.mu.Lock()
	deltas := inArea(r.listed, area)
	r.mu.Unlock()
	switch area {
	case gitapi.GitCommitted:
		deltas, err = s.changed(ctx, commit)
	case gitapi.GitSinceBase:
		deltas, err = s.listedSince(ctx, commit)
	}
	if err != nil {
		return reviewapi.FileDiff{}, err
	}
	if deltas, err = s.pick(deltas, []string{path}); err != nil {
		return reviewapi.FileDiff{}, err
	}
	c, err := s.compare(ctx, deltas[0])
	if err != nil {
		return reviewapi.FileDiff{}, err
	}
	diff := reviewapi.FileDiff{
		File: c.Summary(), Before: c.contents.Shown(c.before), After: c.contents.Shown(c.after),
		BeforeSize: c.before.Size, AfterSize: c.after.Size, Hunks: c.Describe(), Cells: c.WholeNotebook(), Notes: c.Notes(),
	}
	diff.File.Path, diff.File.MovedFrom, diff.File.Version = path, s.shown(deltas[0].From), c.version()
	switch {
	case len(diff.Hunks) > 0 || deltas[0].From != "":
	case area == gitapi.GitConflicts:
		diff.Notes = append(diff.Notes, "Git could not merge this file line by line, for example because one side deleted or moved it, and has left it unchanged. Keep, change or delete it, then mark it resolved.")
	default:
		diff.Notes = append(diff.Notes, "The two versions have the same content.")
	}
	return diff, nil
}

func inArea(state git.State, area gitapi.GitArea) []git.Delta {
	return map[gitapi.GitArea][]git.Delta{gitapi.GitStaged: state.Staged, gitapi.GitUnstaged: state.Unstaged, gitapi.GitConflicts: state.Conflicts}[area]
}

func (s session) compare(ctx context.Context, delta git.Delta) (c comparison, err error) {
	c.contents = version.New(nil, delta.Path)
	if c.before, err = s.read(ctx, c.contents, delta.Path, delta.Before); err != nil {
		return c, err
	}
	if c.after, err = s.read(ctx, c.contents, delta.Path, delta.After); err != nil {
		return c, err
	}
	if c.before.Kind == version.File && c.after.Kind == version.File && delta.After.ID == "" && delta.After.Mode.IsFile() && hasGit() {
		err = s.undoConversion(ctx, &c, delta)
	}
	c.Comparison = c.contents.Compare(c.before, c.after)
	return c, err
}

// undoConversion keeps what git itself would convert, such as line endings, from showing as a change.
func (s session) undoConversion(ctx context.Context, c *comparison, delta git.Delta) error {
	stored, err := s.repo.WouldStore(ctx, delta.Path)
	disk := c.contents.Data(c.after)
	if err != nil || stored.Holds(disk) {
		return err
	}
	if withLF := bytes.ReplaceAll(disk, []byte("\r\n"), []byte("\n")); stored.Holds(withLF) {
		// Git leaves the endings of a file that it already holds with CRLF.
		if !bytes.Contains(c.contents.Data(c.before), []byte("\r\n")) {
			c.after, c.conversion = c.contents.File(withLF, c.after.Mode), crlfDropped
		}
		return nil
	}
	checkedOut, err := s.repo.CheckedOut(ctx, delta.Path, delta.Before.ID)
	c.before, c.conversion = c.contents.File(checkedOut, c.before.Mode), filtered
	return err
}

func (s session) read(ctx context.Context, contents *version.Contents, path string, entry git.Entry) (version.State, error) {
	switch {
	case entry == git.Entry{}:
		return version.State{}, nil
	case entry.Mode == filemode.Submodule:
		return contents.File([]byte("A nested repository, at commit "+s.nestedHead(path, entry)+"\n"), 0o644), nil
	case entry.ID == "":
		return s.readDisk(contents, path, entry)
	}
	size, err := s.repo.Size(ctx, entry.ID)
	if err != nil || size > maxCompared {
		return version.State{Kind: version.Unkept, Hash: entry.ID, Size: size}, err
	}
	data, err := s.repo.Read(ctx, git.Blob{ID: entry.ID})
	return stateOf(contents, data, entry.Mode), err
}

func (s session) nestedHead(path string, entry git.Entry) string {
	if nested := git.Open(s.abs(path)); entry.ID == "" && nested != nil {
		return nested.Head()
	}
	return entry.ID
}

func (s session) readDisk(contents *version.Contents, path string, entry git.Entry) (version.State, error) {
	file, err := s.readFile(s.abs(path), maxCompared)
	if large, ok := errors.AsType[tooLarge](err); ok {
		return version.State{Kind: version.Unkept, Hash: fmt.Sprint(large.ModTime().UnixMicro()), Size: large.Size()}, nil
	}
	switch {
	case err != nil || !file.Exists:
		return version.State{}, err
	case file.Mode&fs.ModeSymlink != 0:
		entry.Mode = filemode.Symlink
	}
	return stateOf(contents, file.Data, entry.Mode), nil
}

func stateOf(contents *version.Contents, data []byte, mode filemode.FileMode) version.State {
	state := contents.File(data, 0o644)
	switch mode {
	case filemode.Executable:
		state.Mode = 0o755
	case filemode.Symlink:
		state.Kind = version.Link
	}
	return state
}
