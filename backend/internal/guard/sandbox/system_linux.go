package sandbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/workspace"
)

// system confines with bubblewrap.
type system struct {
	bwrap string
	// temp replaces the host's temporary folders, which hold other programs' files and sockets.
	temp     string
	loopback *loopback // nil if each shell must have its own
}

func (s *system) open() (err error) {
	if s.bwrap, err = exec.LookPath("bwrap"); err != nil {
		return errors.New("bubblewrap is not installed. Install the package of that name, then open the folder again")
	}
	// Create the folder only after its remover has started, so that a crash never leaves it behind.
	temp := filepath.Join(os.TempDir(), "bottega-sandbox-"+rand.Text())
	s.loopback = shareLoopback(s.bwrap, temp)
	if err = os.Mkdir(temp, 0o700); err != nil {
		return fmt.Errorf("the sandbox cannot make its temporary folder: %w", err)
	}
	s.temp = temp
	return nil
}

func (s *system) rest() { s.loopback.release() }

func (s *system) close() {
	if s.temp != "" {
		_ = os.RemoveAll(s.temp) // the system clears what is left
	}
	s.loopback.close() // last, since it removes the folder if we are killed
}

// wrap keeps the shell in our session, because it needs its terminal.
// Nothing else uses that terminal, so the shell cannot inject keystrokes into another program.
func (s *system) wrap(l layout, network bool) []string {
	words := []string{s.bwrap, "--unshare-user", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"}
	switch {
	case network:
	case s.loopback != nil:
		words = append(s.loopback.enter(), words...)
	default:
		words = append(words, "--unshare-net")
	}
	if os.Geteuid() == 0 { // tar would give each file its stored owner, and the sandbox has only one user
		words = append(words, "--setenv", "TAR_OPTIONS", "--no-same-owner")
	}
	return append(append(words, s.mounts(l)...), "--")
}

// mounts go from the general to the particular, since each covers those before it.
func (s *system) mounts(l layout) []string {
	words := []string{"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"}
	bind := func(option string, paths ...string) {
		for _, path := range paths {
			words = append(words, option, path, path)
		}
	}
	covered := existing("/run") // the sockets of Docker, D-Bus, systemd and the desktop
	for _, dir := range covered {
		words = append(words, "--tmpfs", dir)
	}
	for _, dir := range slices.Sorted(slices.Values(l.temp)) {
		words, covered = append(words, "--bind", s.temp, dir), append(covered, dir)
	}
	kept := slices.DeleteFunc(append(existing("/etc/resolv.conf"), l.needed...), func(path string) bool {
		return !workspace.WithinAny(covered, path) || slices.Contains(covered, path)
	})
	bind("--ro-bind", kept...)
	for _, link := range []string{"/run/current-system", "/run/opengl-driver"} { // NixOS keeps its programs there
		bind("--ro-bind-try", link)
	}
	var replaced []string
	for _, folder := range l.private {
		if mounts := folder.mount(); mounts != nil {
			words, replaced = append(words, mounts...), append(replaced, folder.dir)
		}
	}
	for _, dir := range l.enclosing {
		words = append(words, "--tmpfs", dir, "--ro-bind", l.top, l.top)
	}
	writable := slices.Concat([]string{l.root}, l.caches, l.outputs)
	bind("--bind", writable...)
	bind("--bind", foldersAbove(l.root, l.protected)...)
	bind("--ro-bind", l.protected...)
	for _, folder := range l.git {
		bind("--bind", folder.path)
		bind("--ro-bind", existing(folder.guarded...)...)
	}

	inSight := func(path string) bool {
		return !workspace.WithinAny(covered, path) || workspace.WithinAny(slices.Concat(kept, writable, replaced), path)
	}
	sockets := slices.DeleteFunc(hostSockets(), l.inRoot)
	emptied := slices.Clone(l.enclosing)
	for _, path := range slices.Concat(l.hidden, sockets) {
		switch info, err := os.Stat(path); {
		case err != nil || !inSight(path) || workspace.WithinAny(emptied, path):
		case info.IsDir():
			words, emptied = append(words, "--tmpfs", path), append(emptied, path)
		case slices.Contains(replaced, filepath.Dir(path)): // its files are already hidden
		default:
			words = append(words, "--dev-bind", os.DevNull, path)
		}
	}
	bind("--ro-bind", l.readable...)
	for _, dir := range emptied {
		words = append(words, "--remount-ro", dir)
	}
	return words
}

// foldersAbove lists the folders between root and the paths. A mount point cannot be renamed, so
// mounting each on itself keeps a protected file from being swapped along with its folder.
func foldersAbove(root string, paths []string) (folders []string) {
	for _, path := range paths {
		for dir := filepath.Dir(path); len(dir) > len(root); dir = filepath.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// hostSockets lists the files at which programs listen. A read-only mount would not keep a
// command from connecting to them.
func hostSockets() []string {
	table, _ := os.ReadFile("/proc/net/unix")
	var paths []string
	for line := range strings.Lines(string(table)) {
		if _, path, named := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); named {
			paths = append(paths, "/"+path)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(existing(slices.Compact(paths)...), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.Mode().Type() != fs.ModeSocket || strings.HasPrefix(path, "/dev/")
	})
}
