//go:build amd64 || arm64

package writetrace

import (
	"fmt"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"bottega/backend/fault"
)

// listener is the descriptor on which the kernel reports a filter's calls.
type listener uintptr

// notification is the kernel's seccomp_notif.
type notification struct {
	id          uint64
	thread      uint32
	_           uint32
	number      int32
	_           uint32
	instruction uint64
	arguments   [6]uint64
}

// response is the kernel's seccomp_notif_resp.
type response struct {
	id    uint64
	_     int64
	_     int32
	flags uint32
}

// serve lets each call go on once handle has seen it. It returns when no process has the filter any more.
func (l listener) serve(handle func(notification)) {
	defer unix.Close(int(l))
	// From Linux 6.6, this keeps both sides of the round trip on one core.
	_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(l), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	for mustPoll := !receiveEnds(); ; {
		if mustPoll && !l.await() {
			return
		}
		var n notification
		if !l.control(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n)) {
			if !l.await() { // if processes remain, the calling one was interrupted or killed
				return
			}
			continue
		}
		fault.Contained("tracing a write", func() { handle(n) })()
		answer := response{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		if !l.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&answer)) && l.control(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&n.id)) {
			return // a kernel that cannot let a call go on fails it once we close
		}
	}
}

// receiveEnds reports whether waiting for a call ends with the last process, as it does from Linux 6.11.
var receiveEnds = sync.OnceValue(func() bool {
	var system unix.Utsname
	var major, minor int
	_ = unix.Uname(&system) // after an error, the version reads as 0
	_, _ = fmt.Sscanf(unix.ByteSliceToString(system.Release[:]), "%d.%d", &major, &minor)
	return major > 6 || major == 6 && minor >= 11
})

// await returns true once a call waits, and false once no process is left to make one.
func (l listener) await() bool {
	for {
		waiting := []unix.PollFd{{Fd: int32(l), Events: unix.POLLIN}}
		// A signal shows as either kind of error.
		if _, err := unix.Poll(waiting, -1); err == nil && waiting[0].Revents != unix.POLLERR {
			return waiting[0].Revents&unix.POLLIN != 0
		}
	}
}

func (l listener) control(request uintptr, argument unsafe.Pointer) (ok bool) {
	for {
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(l), request, uintptr(argument)); errno != unix.EINTR {
			return errno == 0
		}
	}
}
