package arrange

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const errCrossDevice = unix.EXDEV

// rename fails if something exists at to. On a file system that cannot guarantee that, it relies on the caller's check.
func rename(from, to string) error {
	err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
	if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOSYS) {
		return os.Rename(from, to)
	}
	return err
}
