package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// PlainError turns a file read error into a message for the user.
func PlainError(name string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s does not exist; it may have been moved or deleted", name)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("you do not have permission to read %s; check its permissions", name)
	}
	return err
}

// Exists does not follow a link.
func Exists(abs string) bool {
	_, err := os.Lstat(abs)
	return err == nil
}
