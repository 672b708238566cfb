package worktree

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/arrange"
	"bottega/backend/internal/workspace/git"
	"bottega/backend/internal/worktree/worktreeapi"
)

const (
	includeFile    = ".worktreeinclude"
	carriedMessage = "Uncommitted work that came along into this worktree"
)

var errTaken = errors.New("a worktree with that name already exists")

// Request asks for a worktree.
type Request struct {
	worktreeapi.NewWorktree
	// Source, if set, is another worktree to start from. The work that it has not applied is then this one's too.
	Source string
	// Rewind, if set, changes the files in the new folder before they count as its start.
	Rewind func(root string) error
}

// Create makes a worktree. warnings lists what could not be copied.
func (s *Set) Create(ctx context.Context, request Request) (made worktreeapi.Worktree, warnings []string, err error) {
	if request.Name != "" && (!validName.MatchString(request.Name) || workspace.CheckName(request.Name) != nil) {
		return made, nil, fmt.Errorf("%q is not a valid worktree name: use up to 60 letters and digits, with dots, dashes or underscores between them", request.Name)
	}
	main, err := s.mainRepo(ctx)
	if err != nil {
		return made, nil, err
	}
	if err := os.MkdirAll(s.Folders, 0o700); err != nil {
		return made, nil, err
	}
	first := cmp.Or(request.Name, slug(request.Topic))
	for name, n := first, 2; ; name, n = fmt.Sprintf("%s-%d", first, n), n+1 {
		made, warnings, err = s.createNamed(main, name, request)
		if !errors.Is(err, errTaken) || request.Name != "" {
			return made, warnings, err
		}
	}
}

func (s *Set) createNamed(main repo, name string, request Request) (made worktreeapi.Worktree, warnings []string, err error) {
	lock, err := s.lock(main.ctx, name)
	if err != nil {
		return made, nil, err
	}
	defer lock.Close()
	switch old, err := s.load(name); {
	case errors.Is(err, ErrUnknown):
	case err != nil || old.Ready:
		return made, nil, fmt.Errorf("%w: %s", errTaken, name)
	default: // a crash interrupted its creation, before anyone could work in it
		if err := s.treeOf(old, main).erase(); err != nil {
			return made, nil, err
		}
	}
	prefix, _ := workspace.Within(main.dir, s.Root)
	now, id := time.Now().UnixMilli(), strings.ToLower(rand.Text()[:8])
	r := &record{ID: id, Folder: id + "/" + name, Prefix: filepath.ToSlash(prefix)}
	r.Name, r.Chat, r.Group, r.CreatedMS, r.UsedMS = name, request.Chat, request.Group, now, now
	t := s.treeOf(r, main)
	if err := t.save(); err != nil {
		return made, nil, err
	}
	s.step("recorded")
	if warnings, err = t.populate(request); err != nil {
		t.main.ctx = context.WithoutCancel(main.ctx)
		return made, nil, errors.Join(err, t.erase())
	}
	made, err = s.Get(name)
	return made, warnings, err
}

func (t *tree) populate(request Request) (warnings []string, err error) {
	from, source := t.main, (*record)(nil)
	if request.Source != "" {
		if source, err = t.set.load(request.Source); err != nil {
			return nil, err
		}
		from = t.main.at(t.set.top(source))
	}
	head := from.resolve(cmp.Or(request.From, "HEAD") + "^{commit}")
	if head == "" && request.From != "" {
		return nil, fmt.Errorf("there is no branch %q to start from", request.From)
	} else if head == "" {
		return nil, errors.New("a worktree starts from a commit, and this repository has none yet; make the first commit")
	}
	t.Origin, t.From = head, cmp.Or(request.From, git.Open(from.dir).QuickBranch())
	if err := t.main.run("worktree", "add", "--detach", "--no-checkout", t.own.dir, head); err != nil {
		return nil, err
	}
	t.set.step("registered")
	if warnings, err = t.fill(from, "", head, request.From == ""); err != nil {
		return nil, err
	}
	root := t.own.abs(t.Prefix)
	if err := os.MkdirAll(root, 0o777); err != nil {
		return nil, err
	}
	warnings = append(warnings, copyIncluded(from.below(t.Prefix), root)...)
	if request.Rewind != nil {
		if err := request.Rewind(root); err != nil {
			return nil, err
		}
		if err := t.restart(); err != nil {
			return nil, err
		}
	}
	if err := t.begin(head, source); err != nil {
		return nil, err
	}
	t.set.step("filled")
	t.Ready = true
	return warnings, t.save()
}

// fill checks out one of the repositories, and then its submodules. With carry, the files are those that from has on the disk.
func (t *tree) fill(from repo, below, head string, carry bool) (warnings []string, err error) {
	own, start := t.own.below(below), ""
	var leftOut []string
	if !carry {
		start = from.resolve(head + "^{tree}")
	} else if start, leftOut, err = from.snapshot(); err != nil {
		return nil, err
	}
	for _, name := range leftOut {
		warnings = append(warnings, path.Join(below, name)+" was not copied: it is untracked, and either a repository or over 50 MB.")
	}
	if below != "" {
		// A clone links the objects, and has a config of its own. `git submodule update` would damage a shared one.
		if err := t.main.run("clone", "--quiet", "--no-checkout", "--", from.dir, own.dir); err != nil {
			return nil, err
		}
	}
	if err := own.run("read-tree", "--reset", "-u", start); err != nil {
		return nil, err
	}
	if below != "" {
		if url, _ := from.line("config", "remote.origin.url"); url != "" {
			err = own.run("config", "remote.origin.url", url)
		}
		if err := cmp.Or(err, own.run("update-ref", "--no-deref", "HEAD", head), own.run("reset", "--quiet")); err != nil {
			return nil, err
		}
	}
	t.Repositories = append(t.Repositories, repositoryRecord{Path: below, Start: start, Base: start})
	more, err := t.fillSubmodules(from, below, start, carry)
	return append(warnings, more...), err
}

// fillSubmodules takes each from the user's own copy, which needs no network and has the commits that were never pushed.
func (t *tree) fillSubmodules(from repo, below, start string, carry bool) (warnings []string, err error) {
	if !workspace.Exists(t.own.below(below).abs(".gitmodules")) {
		return nil, nil
	}
	entries, err := from.fields("ls-tree", "-r", "-z", start)
	for _, line := range entries {
		about, name, _ := strings.Cut(line, "\t")
		head, isSubmodule := strings.CutPrefix(about, modeSubmodule+" commit ")
		sub, shown := from.below(name), path.Join(below, name)
		switch {
		case !isSubmodule || !workspace.Exists(sub.abs(".git")):
		case sub.resolve(head+"^{commit}") == "" || sub.hasOwnFilters():
			warnings = append(warnings, "The submodule "+shown+" is empty: your copy lacks its commit, or has filter programs of its own. Run `git submodule update --init` in the worktree.")
		default:
			more, err := t.fill(sub, shown, head, carry)
			if warnings = append(warnings, more...); err != nil {
				return nil, err
			}
		}
	}
	return warnings, err
}

// restart takes the files as they are now for the start.
func (t *tree) restart() error {
	all, err := t.survey(false)
	for _, w := range all {
		w.Start, w.Base = w.tree, w.tree
	}
	return err
}

// begin sets HEAD. The user's uncommitted work becomes a commit, so that the agent's git status shows only its own.
func (t *tree) begin(head string, source *record) (err error) {
	t.Carried = t.Repositories[0].Start
	if source != nil {
		t.Origin, t.Carried, t.From, t.Merged = source.Origin, source.Carried, source.From, source.Merged
		for n, own := range t.Repositories {
			if at := slices.IndexFunc(source.Repositories, func(r repositoryRecord) bool { return r.Path == own.Path }); at >= 0 {
				t.Repositories[n] = source.Repositories[at]
			}
		}
	} else if t.Carried != t.own.resolve(head+"^{tree}") {
		if head, err = t.own.commit(t.Carried, carriedMessage, head); err != nil {
			return err
		}
	}
	for _, r := range t.Repositories {
		trees := []string{r.Start, r.Base}
		for _, in := range r.Intakes {
			trees = append(trees, in.Without, in.With, cmp.Or(in.Own, in.With))
		}
		for _, tree := range slices.Compact(trees) {
			err = cmp.Or(err, t.own.below(r.Path).keep(t.ID, tree))
		}
	}
	return cmp.Or(err, t.own.keep(t.ID, t.Carried, head, t.Origin), t.own.run("reset", "--quiet", "--no-refresh", head))
}

// copyIncluded copies the ignored files that .worktreeinclude names.
func copyIncluded(from repo, root string) (warnings []string) {
	if info, err := os.Stat(from.abs(includeFile)); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	named, err := from.feed("", "ls-files", "--others", "--ignored", "-z", "--exclude-per-directory="+includeFile)
	if err != nil {
		return []string{includeFile + " could not be used: " + err.Error()}
	}
	ignored, _ := from.feed(named, "check-ignore", "-z", "--stdin") // it fails when there are none
	for _, name := range splitFields(ignored) {
		to := filepath.Join(root, filepath.FromSlash(name))
		err := inFolders(root, to)
		if err == nil {
			err = arrange.Copy(from.abs(name), to)
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			warnings = append(warnings, fmt.Sprintf("%s could not be copied: %v", name, err))
		}
	}
	return warnings
}

// inFolders makes the folders above a path, and lets no link lead them out of root.
func inFolders(root, abs string) error {
	opened, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	defer opened.Close()
	rel, _ := filepath.Rel(root, filepath.Dir(abs)) // both are absolute
	return opened.MkdirAll(rel, 0o777)
}
