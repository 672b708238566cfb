package review

import (
	"io/fs"

	"bottega/backend/internal/review/disk"
)

// ErrChanged means that a file no longer holds what its Edit expected.
var ErrChanged = disk.ErrChanged

// Edit is one file's part in a write.
type Edit struct {
	// Path is absolute, with links resolved; only a deleted path may itself be a link.
	Path string
	// Create requires that nothing is at Path. Missing folders are made.
	Create bool
	// Delete removes the file or link, whatever it holds, unless Before is set.
	Delete bool
	// Before is what the file must still hold, unless it is created.
	Before []byte
	After  []byte
	// Mode gives a created file its permissions; 0 means the usual ones.
	Mode fs.FileMode
	// Exact makes the path what After and Mode say, whatever it is now. With fs.ModeSymlink, After is a link's target.
	Exact bool
	// MovedFrom is the deleted path that a created file comes from.
	MovedFrom string
}
