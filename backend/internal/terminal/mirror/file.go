// Package mirror keeps each terminal's text in a file, in a folder that several processes may share.
package mirror

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/robustio"
)

const (
	// maxText is the most bytes of finished text that a file holds.
	maxText = 4 << 20

	maxCommand = 1000
	// headerStep rounds a header's size up, so that most changes to it leave the text in place.
	headerStep = 128
)

// Status is what a file says that its terminal is doing.
type Status string

// The statuses of a terminal file.
const (
	Idle    Status = "idle"
	Running Status = "running"
	Exited  Status = "exited"
)

// Header is the top of a terminal file.
type Header struct {
	PID      int
	Cwd      string
	Command  string
	ExitCode *int
	Status   Status
}

// render pads the header with spaces to at least size bytes.
func (h Header) render(size int) []byte {
	cwd, code := h.Cwd, ""
	if strings.ContainsFunc(cwd, unicode.IsControl) {
		cwd = quote(cwd)
	}
	if h.ExitCode != nil {
		code = strconv.Itoa(*h.ExitCode)
	}
	before := fmt.Sprintf("---\npid: %d\ncwd: %s\nlast_command: %s",
		h.PID, strings.ToValidUTF8(cwd, "\uFFFD"), quote(clip.Head(h.Command, maxCommand)))
	after := fmt.Sprintf("\nlast_exit_code: %s\nstatus: %s\n---\n", code, h.Status)
	before += "  " // room for markExited
	needed := len(before) + len(after)
	if needed > size {
		size = (needed/headerStep + 1) * headerStep
	}
	return []byte(before + strings.Repeat(" ", size-needed) + after)
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

// File is one terminal's file. It is not safe for concurrent use.
type File struct {
	path, draft string
	text        *clip.Buffer

	// What is on disk.
	header  []byte
	written int
	omitted int64
	size    int64
}

// Path is where the file is.
func (f *File) Path() string { return f.path }

// Append adds text that will not change. It reaches the disk with the next Sync.
func (f *File) Append(text []byte) { f.text.Append(text) }

// Sync brings the file up to date, ending it with live, the text that may still change.
func (f *File) Sync(h Header, live []byte) error {
	header := h.render(len(f.header))
	inPlace := len(header) == len(f.header) && f.text.Omitted() == f.omitted
	if !inPlace || f.update(header, live) != nil {
		if err := f.replace(header, live); err != nil {
			f.header = nil
			return err
		}
	}
	f.header, f.written, f.omitted = header, len(f.text.Bytes()), f.text.Omitted()
	f.size = int64(len(header) + f.written + len(live))
	return nil
}

// update writes only what is new, and the header last, so a reader that sees an exit code also sees all the output.
func (f *File) update(header, live []byte) error {
	file, err := os.OpenFile(f.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() != f.size {
		return errors.New("someone else has changed the file")
	}
	fresh, at := join(f.text.Bytes()[f.written:], live), int64(len(header)+f.written)
	if _, err := file.WriteAt(fresh, at); err != nil {
		return err
	}
	if end := at + int64(len(fresh)); end < f.size {
		if err := file.Truncate(end); err != nil {
			return err
		}
	}
	if !bytes.Equal(header, f.header) {
		_, err = file.WriteAt(header, 0)
	}
	return err
}

func join(text, live []byte) []byte { return append(text[:len(text):len(text)], live...) }

func (f *File) replace(header, live []byte) error {
	if err := os.MkdirAll(filepath.Dir(f.draft), 0o700); err != nil {
		return err
	}
	draft, err := os.OpenFile(f.draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	for _, part := range [][]byte{header, f.text.Bytes(), live} {
		if err == nil {
			_, err = draft.Write(part)
		}
	}
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return robustio.Rename(f.draft, f.path)
}
