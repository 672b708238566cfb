package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"bottega/backend/internal/robustio"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/arrange"
	"bottega/backend/internal/workspace/git"
)

var errInUse = errors.New("it is open in another Bottega window or run; close that first")

// saved is a removed worktree's place for its "files", for "git"'s folder, and for the list of "dropped" files.
// A name cannot start with a dot, so this is never a worktree's own folder.
func (t *tree) saved(part string) string {
	return filepath.Join(filepath.Dir(t.own.dir), ".saved", part)
}

// Remove removes a worktree's folder.
// It first moves the whole folder aside, and then deletes only what git or a build tool can restore, so a crash at any step loses nothing.
func (s *Set) Remove(ctx context.Context, name string) error {
	return s.locked(ctx, name, func(r *record) error {
		open := flock.New(s.fileOf(name, ".open"))
		if free, err := open.TryLock(); !free {
			return fmt.Errorf("cannot remove the worktree %s: %w", r.Name, cmp.Or(err, errInUse))
		}
		defer open.Close()
		t, err := s.open(context.WithoutCancel(ctx), r)
		if err != nil {
			return err
		}
		if !r.Removed {
			if err := t.moveAside(); err != nil {
				return err
			}
		}
		return t.shrink()
	})
}

func (t *tree) moveAside() error {
	if err := t.keepGitState(); err != nil {
		return err
	}
	// A branch may move or go before the restore, and must be free to be checked out elsewhere.
	if t.Resume = git.Open(t.own.dir).QuickBranch(); t.Resume != "" {
		if err := cmp.Or(t.save(), t.own.run("update-ref", "--no-deref", "HEAD", "HEAD")); err != nil {
			return err
		}
	}
	t.set.step("kept")
	if err := os.MkdirAll(t.saved(""), 0o700); err != nil {
		return err
	}
	if err := robustio.Rename(t.own.dir, t.saved("files")); err != nil {
		return fmt.Errorf("cannot remove the worktree, perhaps because a program has a file open in it: %w", err)
	}
	t.set.step("moved")
	return nil
}

// keepGitState protects what only this worktree's HEAD, reflog and index refer to.
func (t *tree) keepGitState() error {
	log, _ := t.own.line("reflog", "--no-show-signature", "--format=%H") // reflogs may be off
	refs, _ := t.own.line("for-each-ref", "--format=%(objectname)", "refs/worktree", "refs/bisect", "refs/rewritten")
	names := strings.Fields("HEAD ORIG_HEAD MERGE_HEAD CHERRY_PICK_HEAD REBASE_HEAD MERGE_AUTOSTASH " + log + " " + refs)
	commits, err := t.own.feed(strings.Join(names, "\n")+"\n", "rev-list", "--no-walk", "--ignore-missing", "--stdin")
	if err != nil {
		return err
	}
	index, err := t.own.index()
	if err != nil {
		return err
	}
	tree, err := t.own.edit("", index)
	if err != nil {
		return err
	}
	return t.own.keep(t.ID, cmp.Or(tree, t.Carried), strings.Fields(commits)...)
}

// index returns the entries by "stage/path", so that a conflict's sides fit in one tree.
func (r repo) index() (map[string]entry, error) {
	lines, err := r.fields("ls-files", "--stage", "-z")
	entries := make(map[string]entry, len(lines))
	for _, line := range lines {
		about, path, _ := strings.Cut(line, "\t")
		if parts := strings.Fields(about); len(parts) == 3 {
			entries[parts[2]+"/"+path] = entry{parts[0], parts[1]}
		}
	}
	return entries, err
}

// shrink continues a removal from wherever it stopped.
func (t *tree) shrink() error {
	admin, registered := t.set.admin(t.record)
	if !registered {
		return nil
	}
	if !workspace.Exists(t.saved("git")) {
		if err := t.dropFiles(); err != nil {
			return err
		}
		if err := cmp.Or(os.MkdirAll(t.saved(""), 0o700), arrange.Copy(admin, t.saved("git"))); err != nil {
			return err
		}
	}
	t.set.step("copied")
	return arrange.RemoveAll(admin)
}

// Restore brings a removed worktree back: its files, commits and index, but not its generated folders.
func (s *Set) Restore(ctx context.Context, name string) error {
	return s.locked(ctx, name, func(r *record) error {
		if !r.Removed {
			return nil
		}
		t, err := s.open(context.WithoutCancel(ctx), r)
		if err != nil {
			return err
		}
		if !workspace.Exists(t.saved("files")) {
			err = t.rebuild()
		} else {
			err = t.restoreFolder()
		}
		if err != nil {
			return err
		}
		if r.Resume != "" && t.own.resolve("refs/heads/"+r.Resume) == t.own.resolve("HEAD") {
			_ = t.own.run("switch", "--quiet", r.Resume) // if another worktree has it, HEAD stays detached at the same commit
		}
		r.Resume, r.UsedMS = "", time.Now().UnixMilli()
		return cmp.Or(t.save(), arrange.RemoveAll(t.saved("")))
	})
}

func (t *tree) restoreFolder() error {
	if err := t.refill(); err != nil {
		return err
	}
	t.set.step("refilled")
	if err := t.register(t.saved("files")); err != nil {
		return err
	}
	t.set.step("linked")
	err := robustio.Rename(t.saved("files"), t.own.dir)
	t.set.step("returned")
	return err
}

// register joins the files in dir to git's folder for them: the saved one, or else the one in place, or else a new one.
func (t *tree) register(dir string) error {
	admin, registered := t.set.admin(t.record)
	if saved := workspace.Exists(t.saved("git")); registered && !saved {
		return link(dir, t.own.dir, admin)
	} else if !saved { // git has pruned it
		if err := t.main.run("worktree", "add", "--detach", "--no-checkout", t.own.dir, t.Origin); err != nil {
			return err
		}
		if err := cmp.Or(t.own.run("read-tree", t.Repositories[0].Base), arrange.RemoveAll(t.own.dir)); err != nil {
			return err
		}
		admin, _ = t.set.admin(t.record)
		return link(dir, t.own.dir, admin)
	}
	if registered { // a kill may have left half of it
		if err := arrange.RemoveAll(admin); err != nil {
			return err
		}
	}
	admin = filepath.Join(t.set.adminParent(), t.Name)
	for n := 1; workspace.Exists(admin); n++ {
		admin = filepath.Join(t.set.adminParent(), t.Name+strconv.Itoa(n))
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(admin), 0o777), arrange.Copy(t.saved("git"), admin)); err != nil {
		return err
	}
	if err := cmp.Or(link(dir, t.own.dir, admin), arrange.RemoveAll(t.saved("outdated"))); err != nil {
		return err
	}
	return robustio.Rename(t.saved("git"), t.saved("outdated")) // in one step, so that a partial copy is never mistaken for a complete one
}

// rebuild checks out what git still has of a folder that somebody else has deleted.
func (t *tree) rebuild() error {
	dir := t.saved("rebuilt")
	if err := cmp.Or(arrange.RemoveAll(dir), os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	if err := t.register(dir); err != nil {
		return err
	}
	if err := t.own.at(dir).run("checkout-index", "--all", "--index"); err != nil {
		return err
	}
	return robustio.Rename(dir, t.own.dir)
}

// Delete permanently discards a removed worktree's saved work.
func (s *Set) Delete(ctx context.Context, name string) error {
	return s.locked(ctx, name, func(r *record) error {
		if !r.Removed {
			return fmt.Errorf("the worktree %s still exists; remove it first", r.Name)
		}
		t, err := s.open(context.WithoutCancel(ctx), r)
		if err != nil {
			return err
		}
		r.Ready = false // so that what a crash leaves is not mistaken for a complete worktree
		if err := t.save(); err != nil {
			return err
		}
		return t.erase()
	})
}

func (t *tree) erase() (err error) {
	if admin, registered := t.set.admin(t.record); registered {
		err = arrange.RemoveAll(admin)
	}
	if err = cmp.Or(err, arrange.RemoveAll(filepath.Join(t.set.Folders, t.ID)), t.main.run("update-ref", "-d", refOf(t.ID))); err != nil {
		return err
	}
	_, _ = os.Remove(t.set.LogPath(t.Name)), os.RemoveAll(t.main.scratch) // there may be none
	return os.Remove(t.set.fileOf(t.Name, ".json"))
}

// DiskUse is the size in bytes of a worktree's files, or of what is saved of them.
func (s *Set) DiskUse(ctx context.Context, name string) (size int64, err error) {
	r, err := s.load(name)
	if err != nil {
		return 0, err
	}
	err = filepath.WalkDir(filepath.Dir(s.top(r)), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return ctx.Err()
	})
	return size, err
}
