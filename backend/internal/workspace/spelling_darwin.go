package workspace

import (
	"path/filepath"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Real returns the path of something that exists, with links resolved and in the disk's own letter case.
func Real(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	// The system may name a file by another of its hard links.
	if actual := pathOf(path); err == nil && SameName(actual, path) {
		return actual, nil
	}
	return path, err
}

// spelling returns the last name in abs as its folder has it.
func spelling(abs string) string {
	if actual := filepath.Base(pathOf(abs)); SameName(actual, filepath.Base(abs)) {
		return actual
	}
	return filepath.Base(abs)
}

// pathOf asks the system for an entry's path, and returns "" if it does not say.
func pathOf(abs string) string {
	var info unix.Stat_t
	err := unix.Lstat(abs, &info)
	// Opening a pipe or a device has side effects.
	if kind := info.Mode & unix.S_IFMT; err != nil || kind != unix.S_IFREG && kind != unix.S_IFDIR && kind != unix.S_IFLNK {
		return ""
	}
	fd, err := unix.Open(abs, unix.O_EVTONLY|unix.O_SYMLINK|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	path := new([unix.PathMax]byte)
	var pinner runtime.Pinner // its address is passed as a number
	pinner.Pin(path)
	defer pinner.Unpin()
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(path)))); err != nil {
		return ""
	}
	return unix.ByteSliceToString(path[:])
}
