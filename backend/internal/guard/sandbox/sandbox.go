// Package sandbox confines a shell: it may write only to the workspace, a temporary folder and
// build caches, it cannot see credentials, and it has no network. Linux uses bubblewrap, and
// macOS uses Seatbelt.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"bottega/backend/internal/workspace"
)

const probeTimeout = 10 * time.Second

// Options say what a Sandbox protects. Their paths are absolute, with links resolved.
type Options struct {
	Workspace *workspace.Workspace
	// Private folders are hidden, except for the Readable ones and the workspace's own repository within them.
	Private, Readable []string
	// CacheDir keeps what commands write to the privateFolders, which are read-only if it is empty.
	CacheDir string
	// Scripts returns the workspace's files that run outside the sandbox, and so must not be changed from within.
	Scripts func() []string
}

// Sandbox is the confinement of one workspace's shells. It starts nothing until it is first used,
// and is safe for concurrent use.
type Sandbox struct {
	options Options
	system  system
	probed  sync.Once
	problem error
	ready   atomic.Bool
	// emptyLocks has the text of each lock file that we have made for a monorepo, by its path.
	emptyLocks sync.Map
}

// New makes a Sandbox. The caller must call Close.
func New(options Options) *Sandbox { return &Sandbox{options: options} }

// Check says why commands cannot be confined here, if so. The first call tries it out.
func (s *Sandbox) Check() error {
	s.probed.Do(func() {
		s.problem = s.probe()
		s.ready.Store(true)
	})
	return s.problem
}

func (s *Sandbox) probe() error {
	if s.options.Workspace.Broad() {
		return errors.New("the workspace contains your home folder, so confining commands to it would protect nothing")
	}
	if err := s.system.open(); err != nil {
		return err
	}
	return try(s.system.wrap(s.layout(os.Environ()), false))
}

// try runs a command that does nothing behind wrapper.
func try(wrapper []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, wrapper[0], append(wrapper[1:], "/bin/sh", "-c", ":")...)
	command.Env, command.Dir = []string{}, "/"
	if complaint, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("the sandbox cannot start (%s). %s", strings.TrimSpace(string(complaint)+" "+err.Error()), startAdvice())
	}
	return nil
}

// Wrap returns the words to put before a program to confine it. env says where the user's caches are.
func (s *Sandbox) Wrap(network bool, env []string) ([]string, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	makeCaches(env)
	return s.system.wrap(s.layout(env), network), nil
}

// NeedsPrivileges reports whether bubblewrap is set-uid, as it is where unprivileged user namespaces are disabled.
var NeedsPrivileges = sync.OnceValue(func() bool {
	path, _ := exec.LookPath("bwrap")
	info, err := os.Stat(path)
	return err == nil && info.Mode()&os.ModeSetuid != 0
})

// Rest ends the process that holds the shells' shared network, until it is next needed. They must have ended.
func (s *Sandbox) Rest() {
	if s.ready.Load() {
		s.system.rest()
	}
}

// Close frees what the shells have shared. They must have ended.
func (s *Sandbox) Close() {
	s.probed.Do(func() { s.problem = errors.New("the workspace has been closed") })
	s.system.close()
	s.removeEmptyLocks()
}
