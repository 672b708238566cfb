// Package worktree creates git worktrees for agents, applies their work, and removes them without losing any of it.
// In the user's repository it changes only the objects, one hidden ref per worktree, and git's list of worktrees.
package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/review"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/worktree/worktreeapi"
)

const lockRetry = 20 * time.Millisecond

var validName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,58}[A-Za-z0-9])?$`)

// ErrUnknown means that Bottega has made no worktree of that name.
var ErrUnknown = errors.New("this project has no worktree named")

// Set is the worktrees of one project. It holds no state, and several processes may use it at once.
type Set struct {
	// Root is the project's folder, and Dir its folder for the records.
	Root, Dir string
	// Folders holds the worktrees of all projects.
	Folders string
	// Review is the main checkout's.
	Review      *review.Review
	Environment func(context.Context) ([]string, error)
	// Untrusted reports whether the repository's own config names programs that the user has not trusted.
	Untrusted func(context.Context) bool
	// reached is told of each step, so that a test can stop there as a kill would.
	reached func(step string)
}

// record is what is stored of a worktree. Whether it has been removed is read from the disk.
type record struct {
	worktreeapi.Worktree
	// ID names the ref that keeps its commits and trees from git's garbage collection.
	ID string `json:"id"`
	// Folder is its top, relative to Set.Folders, and Prefix the project's folder below that.
	Folder string `json:"folder"`
	Prefix string `json:"prefix"`
	// Ready is unset until all of its files are there.
	Ready bool `json:"ready"`
	// Origin is the commit that it started from. Carried is the tree that it started with, which may hold uncommitted work.
	Origin  string `json:"origin"`
	Carried string `json:"carried"`
	// Repositories are the top one and then its submodules.
	Repositories []repositoryRecord `json:"repositories"`
	// Merged are the files into which the main checkout's changes have been merged.
	Merged []string `json:"merged"`
	// Resume is the branch that was checked out when it was removed.
	Resume   string    `json:"resume"`
	Applying *applying `json:"applying,omitempty"`
}

type repositoryRecord struct {
	// Path is relative to the worktree's top.
	Path string `json:"path"`
	// Start is the tree at the start, and Base the one at the last apply.
	Start string `json:"start"`
	Base  string `json:"base"`
	// Intakes are in the order in which they came.
	Intakes []intake `json:"intakes,omitempty"`
	// Unmerged is how an earlier release stored an intake: the Base before it.
	Unmerged string `json:"unmerged,omitempty"`
}

type recordFile struct {
	Worktree record `json:"worktree"`
}

// fileOf folds the case, as some disks do with the folders.
func (s *Set) fileOf(name, extension string) string {
	return filepath.Join(s.Dir, strings.ToLower(name)+extension)
}

// top has its links resolved, as the root of a checkout does.
func (s *Set) top(r *record) string {
	folders, _ := workspace.Real(s.Folders) // it comes with the first worktree
	return filepath.Join(cmp.Or(folders, s.Folders), filepath.FromSlash(r.Folder))
}

func (s *Set) step(name string) {
	if s.reached != nil {
		s.reached(name)
	}
}

func (s *Set) load(name string) (*record, error) {
	var file recordFile
	if validName.MatchString(name) {
		if err := jsonfile.File(s.fileOf(name, ".json")).Read(&file); err != nil {
			return nil, err
		}
	}
	r := &file.Worktree
	if r.ID == "" || !filepath.IsLocal(r.Folder) {
		return nil, unknownError(name)
	}
	for n, old := range r.Repositories {
		if old.Unmerged != "" {
			r.Repositories[n].Intakes, r.Repositories[n].Unmerged = append(old.Intakes, intake{Without: old.Unmerged, With: old.Base}), ""
		}
	}
	r.Path, r.Removed = filepath.Join(s.top(r), filepath.FromSlash(r.Prefix)), !workspace.Exists(s.top(r))
	return r, nil
}

func (s *Set) save(r *record) error {
	stored := *r
	stored.Path, stored.Removed = "", false
	return jsonfile.File(s.fileOf(r.Name, ".json")).Update(new(recordFile), func() map[string]any { return map[string]any{"worktree": stored} })
}

// lock blocks other changes to a worktree, in any process.
func (s *Set) lock(ctx context.Context, name string) (*flock.Flock, error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(s.fileOf(name, ".lock"))
	_, err := lock.TryLockContext(ctx, lockRetry)
	return lock, err
}

func (s *Set) locked(ctx context.Context, name string, work func(*record) error) error {
	if _, err := s.Get(name); err != nil {
		return err
	}
	lock, err := s.lock(ctx, name)
	if err != nil {
		return err
	}
	defer lock.Close()
	r, err := s.load(name)
	if err != nil {
		return err
	}
	return work(r)
}

// inUse runs work on a worktree that has its folder.
func (s *Set) inUse(ctx context.Context, name string, work func(*tree) error) error {
	return s.locked(ctx, name, func(r *record) error {
		if r.Removed {
			return removedError(r.Name)
		}
		t, err := s.open(ctx, r)
		if err != nil {
			return err
		}
		return work(t)
	})
}

func unknownError(name string) error { return fmt.Errorf("%w %q", ErrUnknown, name) }

func removedError(name string) error {
	return fmt.Errorf("the worktree %s has been removed; restore it first", name)
}

// Get describes a worktree.
func (s *Set) Get(name string) (worktreeapi.Worktree, error) {
	r, err := s.load(name)
	if err != nil {
		return worktreeapi.Worktree{}, err
	} else if !r.Ready {
		return worktreeapi.Worktree{}, unknownError(name)
	}
	return r.Worktree, nil
}

// List describes them all, the most recently used first. It starts no process. A damaged record does not hide the others.
func (s *Set) List() (all []worktreeapi.Worktree, err error) {
	entries, _ := os.ReadDir(s.Dir) // it comes with the first worktree
	for _, entry := range entries {
		if name, isRecord := strings.CutSuffix(entry.Name(), ".json"); isRecord {
			if found, problem := s.Get(name); problem == nil {
				all = append(all, found)
			} else if !errors.Is(problem, ErrUnknown) {
				err = errors.Join(err, problem)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b worktreeapi.Worktree) int { return cmp.Compare(b.UsedMS, a.UsedMS) })
	return all, err
}

// Note stores what change does to a worktree's description, and counts as a use of it.
func (s *Set) Note(ctx context.Context, name string, change func(*worktreeapi.Worktree)) error {
	return s.locked(ctx, name, func(r *record) error {
		change(&r.Worktree)
		r.UsedMS = time.Now().UnixMilli()
		return s.save(r)
	})
}

// Hold keeps a worktree from being removed, by any process, until release is called.
func (s *Set) Hold(ctx context.Context, name string) (described worktreeapi.Worktree, release func(), err error) {
	held := flock.New(s.fileOf(name, ".open"))
	err = s.locked(ctx, name, func(r *record) error {
		if r.Removed {
			return removedError(r.Name)
		}
		s.relink(r)
		described = r.Worktree
		return held.RLock()
	})
	return described, func() { _ = held.Close() }, err
}

// LogPath is where the output of a worktree's setup is kept.
func (s *Set) LogPath(name string) string { return s.fileOf(name, ".log") }
