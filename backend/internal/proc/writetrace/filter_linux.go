//go:build amd64 || arm64

package writetrace

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Offsets in the kernel's seccomp_data. Both architectures are little-endian.
const (
	numberAt      = 0
	archAt        = 4
	instructionAt = 8
	argumentsAt   = 16
)

const writeFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

func load(offset int) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: uint32(offset)}
}

// jump skips some instructions, by whether a test of the loaded value holds.
func jump(test uint16, value uint32, ifSo, ifNot int) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jt: uint8(ifSo), Jf: uint8(ifNot)}
}

var (
	allow  = unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}
	notify = unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF}
)

// program is the filter. It allows reads without leaving the kernel.
// It also allows the exec made from the address ownCalls, because Go's runtime is paused between fork and exec and could not answer.
func program(ownCalls uint64) []unix.SockFilter {
	filter := []unix.SockFilter{load(archAt), jump(unix.BPF_JEQ, auditArch, 1, 0), allow, load(numberAt)}
	for number, call := range systemCalls {
		verdict := []unix.SockFilter{notify}
		if number == unix.SYS_EXECVE {
			verdict = []unix.SockFilter{load(instructionAt), jump(unix.BPF_JEQ, uint32(ownCalls), 0, 1), allow, notify}
		} else if call.openFlags > 0 {
			verdict = []unix.SockFilter{load(argumentsAt + 8*call.openFlags), jump(unix.BPF_JSET, writeFlags, 0, 1), notify, allow}
		}
		filter = append(append(filter, jump(unix.BPF_JEQ, uint32(number), 0, len(verdict))), verdict...)
	}
	return append(filter, allow)
}

// installFilter applies to the calling thread.
func installFilter(ownCalls uint64) (listener, error) {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	filter := program(ownCalls)
	install := func(flags uintptr) (listener, error) {
		// Without SPEC_ALLOW, kernels before 5.16 slow a filtered process down.
		flags |= unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
		whole := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&whole)))
		if errno != 0 {
			return 0, errno
		}
		return listener(fd), nil
	}
	// The flag, from Linux 5.19, keeps a signal from making a call be reported twice.
	installed, err := install(unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errors.Is(err, unix.EINVAL) {
		return install(0)
	}
	return installed, err
}
