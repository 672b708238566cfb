// Package atomicfile replaces Bottega's own files so that a reader sees either the old or the new contents. The files get mode 0600.
// The user's files go through review's writer instead, which keeps their mode and their old bytes.
package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"bottega/backend/internal/robustio"
)

// DraftSuffix ends the name of a file that is being written, or that a crash has left behind. The name starts with a dot.
const DraftSuffix = ".draft"

// Write replaces the file at path. The contents reach the disk before they take its name.
func Write(path string, data []byte) error {
	return replace(path, func(draft *os.File) error {
		_, err := draft.Write(data)
		return errors.Join(err, draft.Sync())
	})
}

// WriteCache is Write without the wait for the disk, for a file that can be made again after a power cut.
func WriteCache(path string, data []byte) error {
	return StreamCache(path, func(draft io.Writer) error {
		_, err := draft.Write(data)
		return err
	})
}

// StreamCache is WriteCache for contents that fill writes piece by piece.
func StreamCache(path string, fill func(io.Writer) error) error {
	return replace(path, func(draft *os.File) error { return fill(draft) })
}

func replace(path string, fill func(*os.File) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".bottega-*"+DraftSuffix)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(draft), draft.Close()); err == nil {
		err = robustio.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}
