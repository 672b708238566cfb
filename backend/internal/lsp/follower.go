package lsp

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"bottega/backend/internal/lsp/lspapi"
)

// maxCompanions is how many other open files are checked with an edit, which may have broken them.
const maxCompanions = 20

// Follower finds the errors that one chat's edits introduce, and returns each once. The Set's lock guards it.
type Follower struct {
	set      *Set
	lastEdit time.Time
	// known are the errors that need no report, by file. A file that is absent has not been checked.
	known  map[string]tally
	edited map[string]bool
	// warm is set once a server has answered before an edit, so that its later reports on other files count as new.
	warm bool
}

// tally counts errors by message, because edits move them.
type tally map[string]int

func key(p lspapi.Problem) string { return p.Source + "\x00" + p.Message }

func tallyOf(problems []lspapi.Problem) tally {
	counts := tally{}
	for _, p := range problems {
		counts[key(p)]++
	}
	return counts
}

// NewErrors are errors that a chat has not been told about.
type NewErrors struct {
	Errors []lspapi.Problem
	// Unsure is set if some are in a file that was not checked before its edit, and so may be older.
	Unsure bool
}

// Follow makes a Follower.
func (s *Set) Follow() *Follower { return &Follower{set: s} }

func (f *Follower) active() bool { return time.Since(f.lastEdit) < f.set.waits.late }

// quick returns the servers of these files that are running, and worth waiting for.
func (s *Set) quick(paths []string) (servers map[string]*server) {
	servers = map[string]*server{}
	for _, path := range paths {
		if _, _, sv, _ := s.place(path); sv != nil && sv.peer != nil && !sv.slow && !sv.silent {
			servers[path] = sv
		}
	}
	return servers
}

// BeforeEdit learns which errors the files have already. It waits briefly, and only for a running server.
func (f *Follower) BeforeEdit(ctx context.Context, paths []string) {
	s := f.set
	s.Reconfigure()
	var unknown []string
	s.locked(func() {
		if !f.active() {
			f.known, f.edited, f.warm = map[string]tally{}, map[string]bool{}, false
			for path, r := range s.savedErrors() {
				f.known[path] = tallyOf(r.problems)
			}
		}
		f.lastEdit = time.Now()
		running := s.quick(paths)
		for _, path := range paths {
			if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
				f.known[path] = tally{}
			} else if running[path] != nil && !f.edited[path] {
				unknown = append(unknown, path)
			}
		}
	})
	if len(unknown) > 0 {
		ctx, cancel := context.WithTimeout(ctx, s.waits.beforeEdit)
		defer cancel()
		s.within(ctx, unknown, func(results []Result) {
			if ctx.Err() == nil { // after a timeout, the results may already include the edit
				f.markReported(results)
			}
		})
	}
}

// within checks files in the background, and waits for that until ctx ends. then is called under the lock.
func (s *Set) within(ctx context.Context, paths []string, then func([]Result)) (inTime bool) {
	done := make(chan struct{})
	s.locked(func() {
		s.spawn(func() {
			defer close(done)
			patient, cancel := context.WithTimeout(s.closing, s.waits.late)
			defer cancel()
			results := s.check(patient, paths)
			s.locked(func() { then(results) })
		})
	})
	select {
	case <-done:
		return true
	case <-ctx.Done():
		return false
	}
}

// AfterEdit has the files checked, starting servers as needed. It waits briefly, and only for one that was running.
func (f *Follower) AfterEdit(ctx context.Context, paths []string) NewErrors {
	s := f.set
	var running map[string]*server
	var asked []string
	s.locked(func() {
		f.lastEdit, running = time.Now(), s.quick(paths)
		for _, path := range paths {
			if _, err := s.serverFor(path); err == nil {
				f.edited[path], asked = true, append(asked, path)
			}
			if d := s.documents[path]; d != nil {
				d.reread() // reports on its previous text are now stale
			}
		}
		for _, sv := range running {
			open := sv.documents()
			for _, d := range open[:min(len(open), maxCompanions)] {
				if sv.pulls(d.path) && !slices.Contains(asked, d.path) {
					asked = append(asked, d.path)
				}
			}
		}
	})
	if len(asked) == 0 {
		return NewErrors{}
	}
	wait := s.waits.afterEdit
	if len(running) == 0 {
		wait = 0
	}
	brief, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if !s.within(brief, asked, func([]Result) {}) && ctx.Err() == nil {
		s.locked(func() {
			for _, sv := range running {
				sv.slow = sv.checks > 0 || sv.usesCargo()
			}
		})
	}
	return f.NewErrors()
}

// MarkReported takes results that the chat has been given as already reported.
func (f *Follower) MarkReported(results []Result) { f.set.locked(func() { f.markReported(results) }) }

func (f *Follower) markReported(results []Result) {
	for _, r := range results {
		if r.Err == nil && f.active() {
			f.known[r.Path], f.warm = tallyOf(errorsAmong(r.Problems)), true
		}
	}
}

// NewErrors returns the errors that have come since the chat's recent edits, and still stand.
func (f *Follower) NewErrors() (newErrors NewErrors) {
	f.set.mu.Lock()
	defer f.set.mu.Unlock()
	if !f.active() {
		return newErrors
	}
	for path, r := range f.set.savedErrors() {
		old, checked := f.known[path]
		if !checked && len(r.problems) == 0 && !r.opened {
			continue
		}
		if f.known[path] = tallyOf(r.problems); !checked && !f.edited[path] && (r.opened || !f.warm) {
			continue
		}
		old = maps.Clone(old)
		for _, p := range r.problems {
			if old[key(p)] > 0 {
				old[key(p)]--
			} else {
				newErrors.Errors, newErrors.Unsure = append(newErrors.Errors, p), newErrors.Unsure || !checked && f.edited[path]
			}
		}
	}
	newErrors.Errors = sorted(newErrors.Errors)
	return newErrors
}
