package proc

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// maxWatched is how many of the descriptors in one wait are looked at.
const maxWatched = 64

// AttentionOf reports whether a process is waiting for input from the terminal tty, using the system calls in which its threads are blocked.
func AttentionOf(pid int, tty string) Attention {
	dir := fmt.Sprintf("/proc/%d/", pid)
	isKeyboard := func(fd uint64) bool {
		target, _ := os.Readlink(fmt.Sprintf("%sfd/%d", dir, fd))
		return target == tty || target == "/dev/tty"
	}
	attention := Ignoring
	for _, thread := range names(dir + "task") {
		fields := strings.Fields(readSmall(dir + "task/" + thread + "/syscall"))
		if len(fields) == 0 {
			attention = max(attention, Unknown)
		}
		if len(fields) < 3 {
			continue
		}
		first, _ := strconv.ParseUint(fields[1], 0, 64)
		second, _ := strconv.ParseUint(fields[2], 0, 64)
		switch call := modernCall(number(fields[0])); {
		case (call == unix.SYS_READ || call == unix.SYS_READV || call == unix.SYS_SPLICE) && isKeyboard(first):
			return Reading
		case slices.ContainsFunc(watched(dir, call, first, second), isKeyboard):
			attention = Watching
		}
	}
	return attention
}

// modernCall maps the older calls, which only x86-64 has, to those with the same first arguments.
func modernCall(call int) int {
	if runtime.GOARCH == "amd64" {
		switch call {
		case 7:
			return unix.SYS_PPOLL
		case 23:
			return unix.SYS_PSELECT6
		case 232:
			return unix.SYS_EPOLL_PWAIT
		}
	}
	return call
}

// watched lists the descriptors from which a call waits to read.
func watched(dir string, call int, first, second uint64) (fds []uint64) {
	switch call {
	case unix.SYS_PSELECT6:
		set := binary.NativeEndian.Uint64(peek(dir, second, maxWatched/8))
		for fd := range min(first, maxWatched) {
			if set>>fd&1 != 0 {
				fds = append(fds, fd)
			}
		}
	case unix.SYS_PPOLL:
		const entrySize = 8
		for entry := range slices.Chunk(peek(dir, first, min(second, maxWatched)*entrySize), entrySize) {
			if binary.NativeEndian.Uint16(entry[4:])&unix.POLLIN != 0 {
				fds = append(fds, uint64(binary.NativeEndian.Uint32(entry)))
			}
		}
	case unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2:
		for line := range strings.Lines(readSmall(fmt.Sprintf("%sfdinfo/%d", dir, first))) {
			var fd, events uint64
			if _, err := fmt.Sscanf(line, "tfd: %d events: %x", &fd, &events); err == nil && events&unix.EPOLLIN != 0 {
				fds = append(fds, fd)
			}
		}
	}
	return fds
}

// peek reads a call's argument from the process's memory. What cannot be read is zero.
func peek(dir string, address, size uint64) []byte {
	data := make([]byte, size)
	if memory, err := os.Open(dir + "mem"); err == nil {
		defer memory.Close()
		_, _ = memory.ReadAt(data, int64(address))
	}
	return data
}
