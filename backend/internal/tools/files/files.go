// Package files has the tools that read and change files: Read, ApplyPatch, Delete and EditNotebook.
package files

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"bottega/backend/internal/review"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
)

// maxFile is the largest file that is edited, or read as an image, a PDF or a notebook.
const maxFile = 50 << 20

// Writer is the only way in which the tools change the disk.
type Writer interface {
	// Write makes all the edits or none. It returns review.ErrChanged when a Before is stale.
	Write(ctx context.Context, edits []review.Edit) error
}

// Seen remembers what one chat has read or written, by resolved absolute path.
// It must be safe for concurrent use.
type Seen interface {
	Hash(path string) (hash string, ok bool)
	Mark(path, hash string)
}

// Terminals reaches the terminals behind terminal files.
type Terminals interface {
	// Lookup reports whether path is a terminal's file, and whether that terminal is the user's own.
	Lookup(path string) (id string, users, ok bool)
	Type(id, text string) error
	End(id string) error
}

// unhashed marks a file that was read in part, being too large to hash on every Read.
const unhashed = "unhashed"

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// resolveWith refuses a blank path, which would otherwise mean the root.
func resolveWith(ws *workspace.Workspace, resolve func(string) (string, error), path string) (string, error) {
	if strings.TrimSpace(path) == "" {
		return "", errors.New("the path is empty. Give a path that is absolute, or relative to the workspace root")
	}
	return resolve(locate.Meant(ws, path))
}

// open does not block even if the file has just been swapped for a pipe.
func open(abs string) (*os.File, error) {
	return os.OpenFile(abs, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// kindOf names what is not a regular file.
func kindOf(mode fs.FileMode) string {
	switch {
	case mode.IsDir():
		return "a folder"
	case mode&fs.ModeSymlink != 0:
		return "a symbolic link"
	case mode&fs.ModeNamedPipe != 0:
		return "a pipe"
	case mode&fs.ModeSocket != 0:
		return "a socket"
	}
	return "a device"
}

// Unchanged reports whether a file is as it was when Seen marked it. One that was too large to hash counts as unchanged.
func Unchanged(abs, mark string) bool {
	info, err := os.Stat(abs)
	if err != nil || !info.Mode().IsRegular() {
		return false
	} else if strings.Contains(mark, unhashed) {
		return true
	}
	data, err := os.ReadFile(abs)
	return err == nil && strings.Contains(mark, hashOf(data))
}
