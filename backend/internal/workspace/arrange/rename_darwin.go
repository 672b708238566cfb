package arrange

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const errCrossDevice = unix.EXDEV

// rename fails if something exists at to. On a file system that cannot guarantee that, it relies on the caller's check.
func rename(from, to string) error {
	err := unix.RenamexNp(from, to, unix.RENAME_EXCL)
	if errors.Is(err, unix.ENOTSUP) {
		return os.Rename(from, to)
	}
	return err
}
