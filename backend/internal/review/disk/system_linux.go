package disk

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func changeTimeAndDevice(stat *syscall.Stat_t) (time.Time, uint64) {
	return time.Unix(stat.Ctim.Unix()), stat.Dev
}

// Born returns the time at which the file was made, which a move keeps.
func Born(abs string) (born time.Time, known bool) {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, abs, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &stat)
	return time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec)), err == nil && stat.Mask&unix.STATX_BTIME != 0 && stat.Btime.Sec != 0
}

// keepInode moves the freeing of a replaced file's blocks, which can wait for the disk, out of the rename.
func keepInode(abs string) (release func()) {
	fd, err := unix.Open(abs, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return func() {}
	}
	return func() { go func() { _ = unix.Close(fd) }() }
}
