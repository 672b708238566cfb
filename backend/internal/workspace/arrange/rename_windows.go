package arrange

import (
	"errors"

	"golang.org/x/sys/windows"

	"bottega/backend/internal/robustio"
)

const errCrossDevice = windows.ERROR_NOT_SAME_DEVICE

// rename fails if something is at to.
func rename(from, to string) error {
	source, sourceErr := windows.UTF16PtrFromString(from)
	target, targetErr := windows.UTF16PtrFromString(to)
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return err
	}
	return robustio.Retry(func() error { return windows.MoveFileEx(source, target, 0) })
}
