//go:build amd64 || arm64

package writetrace

import (
	"bytes"
	"errors"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// maxLinks is the kernel's limit on the links in one path.
const maxLinks = 40

// process is a thread that waits in a call.
type process struct {
	thread  int
	observe Observer
	// unreadable is set once the system has refused us a look at it.
	unreadable bool
}

func (p *process) proc(entry string) string { return "/proc/" + strconv.Itoa(p.thread) + entry }

func (p *process) failed(err error) bool {
	p.unreadable = p.unreadable || errors.Is(err, os.ErrPermission)
	return err != nil
}

// read returns as much of the process's memory as is there, up to size.
func (p *process) read(address uint64, size int) []byte {
	data := make([]byte, size)
	local := []unix.Iovec{{Base: &data[0], Len: uint64(size)}}
	n, err := unix.ProcessVMReadv(p.thread, local, []unix.RemoteIovec{{Base: uintptr(address), Len: size}}, 0)
	if p.failed(err) {
		return nil
	}
	return data[:n]
}

func (p *process) text(address uint64) (text string, ok bool) {
	const usualPath = 256
	for _, size := range []int{usualPath, unix.PathMax} {
		if data, _, ended := bytes.Cut(p.read(address, size), []byte{0}); ended {
			return string(data), true
		}
	}
	return "", false
}

// descriptorPath is "" for a descriptor that is not a file or a folder.
func (p *process) descriptorPath(descriptor uint64) string {
	entry := "/cwd"
	if int32(descriptor) != unix.AT_FDCWD {
		entry = "/fd/" + strconv.Itoa(int(int32(descriptor)))
	}
	target, err := os.Readlink(p.proc(entry))
	if p.failed(err) || !path.IsAbs(target) {
		return ""
	}
	return target
}

// path returns what a call means by a folder's descriptor and the address of a name, or "".
func (p *process) path(folder, address uint64, follow bool) string {
	name, ok := p.text(address)
	if !ok {
		return ""
	}
	return p.resolve(folder, name, follow)
}

// overlaid are the folders in which a sandbox may show the process other files than we see.
var overlaid = []string{"/tmp/", "/var/tmp/", "/run/", "/dev/", "/proc/"}

// resolve follows links in the process's own view of the disk. Each system call here delays the
// process, so the usual paths take one at most.
func (p *process) resolve(folder uint64, name string, follow bool) string {
	if !path.IsAbs(name) {
		base := p.descriptorPath(folder)
		if base == "" {
			return ""
		} else if !follow && !strings.Contains(name, "/") {
			return path.Join(base, name)
		}
		name = base + "/" + name
	}
	sameView := !slices.ContainsFunc(overlaid, func(dir string) bool { return strings.HasPrefix(name, dir) })
	if !strings.HasPrefix(name, "/proc/") {
		// A folder that we have too is taken to be the same one.
		if plain, exists := hasNoLink(name, follow); plain && (exists || sameView || isPlainFolder(path.Dir(name))) {
			return path.Clean(name)
		}
	}
	root, err := unix.Open(p.proc("/root"), unix.O_PATH|unix.O_CLOEXEC, 0)
	if p.failed(err) {
		return ""
	}
	defer unix.Close(root)
	return p.followLinks(root, name, follow)
}

func isPlainFolder(dir string) bool {
	return !slices.Contains(overlaid, dir+"/") && unix.Access(dir, unix.F_OK) == nil
}

// hasNoLink asks for a folder, so that a file leaves no descriptor to close.
func hasNoLink(name string, follow bool) (plain, exists bool) {
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_DIRECTORY | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
	if !follow {
		how.Flags |= unix.O_NOFOLLOW
	}
	found, err := unix.Openat2(unix.AT_FDCWD, name, &how)
	if err == nil {
		_ = unix.Close(found)
	}
	exists = err == nil || errors.Is(err, unix.ENOTDIR)
	return exists || errors.Is(err, unix.ENOENT), exists
}

func (p *process) followLinks(root int, name string, follow bool) string {
	resolved, rest, buffer := "/", strings.Split(strings.TrimRight(name, "/"), "/"), make([]byte, unix.PathMax)
	for links := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		if rest = rest[1:]; next == "/proc/self" || next == "/proc/thread-self" {
			resolved = next
			continue
		}
		link := "." + next
		if entry, own := strings.CutPrefix(strings.Replace(next, "/proc/thread-self/", "/proc/self/", 1), "/proc/self/"); own {
			link = p.proc("/" + entry) // "self" would be us
		}
		size, err := unix.Readlinkat(root, link, buffer)
		if err != nil || len(rest) == 0 && !follow {
			resolved = next
			continue
		}
		if links++; links > maxLinks {
			return ""
		}
		target := string(buffer[:size])
		if rest = append(strings.Split(target, "/"), rest...); path.IsAbs(target) {
			resolved = "/"
		}
	}
	return resolved
}
