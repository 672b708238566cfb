package browser

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"bottega/backend/internal/browser"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
)

const (
	maxUploadSize = 10 << 20
	maxUploads    = 20
)

type dragArgs struct {
	Ref   string  `json:"ref" jsonschema:"The ref of the element to drag."`
	To    string  `json:"to,omitempty" jsonschema:"The ref of the element to drop it on."`
	Right float64 `json:"right,omitempty" jsonschema:"Pixels further to the right; negative for left."`
	Down  float64 `json:"down,omitempty" jsonschema:"Pixels further down; negative for up."`
}

func (d *driver) drag(args dragArgs) (action, error) {
	if args == (dragArgs{Ref: args.Ref}) {
		return action{}, errors.New("give the ref to drop it on, or a distance")
	}
	a := d.pointAt(args.Ref, true, func(s *browser.Step, from browser.Point) error {
		return s.Drag(from, func() (end browser.Point, err error) {
			if end = from; args.To != "" {
				end, err = s.Locate(args.To, false)
			}
			return browser.Point{X: end.X + args.Right, Y: end.Y + args.Down}, err
		})
	})
	if args.To != "" {
		a.subject += " to " + d.name(args.To)
	}
	return a, nil
}

type uploadArgs struct {
	Ref   string   `json:"ref" jsonschema:"The ref of the field or button."`
	Paths []string `json:"paths" jsonschema:"Files of the workspace."`
}

func (d *driver) upload(args uploadArgs) (action, error) {
	if len(args.Paths) == 0 || len(args.Paths) > maxUploads {
		return action{}, fmt.Errorf("give from 1 to %d paths", maxUploads)
	}
	var reads, names []string
	for _, path := range args.Paths {
		abs, err := d.files.Resolve(locate.Meant(d.files, path))
		if err != nil {
			return action{}, err
		}
		name, inside := d.files.Rel(abs)
		if !inside {
			return action{}, fmt.Errorf("%s is outside the workspace, and only its files can be uploaded", path)
		}
		reads, names = append(reads, abs), append(names, name)
	}
	a := d.pointAt(args.Ref, true, func(s *browser.Step, at browser.Point) error {
		var files []browser.File
		room := maxUploadSize
		for n, name := range names {
			data, err := d.read(reads[n], name, room)
			if err != nil {
				return err
			}
			kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(name)), ";")
			files, room = append(files, browser.File{Name: filepath.Base(name), Type: kind, Data: data}), room-len(data)
		}
		return s.Upload(at, files)
	})
	a.subject, a.reads = strings.Join(names, ", ")+" to "+a.subject, reads
	return a, nil
}

// read returns the file that the gate checked. It refuses a symlink or pipe that has replaced it since.
func (d *driver) read(abs, name string, room int) ([]byte, error) {
	if now, err := d.files.Resolve(abs); err != nil || now != abs {
		return nil, cmp.Or(err, fmt.Errorf("%s became a link while the call was waiting. Call again", name))
	}
	file, err := os.OpenFile(abs, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, workspace.PlainError(name, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", name)
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(room)+1))
	if len(data) > room {
		return nil, fmt.Errorf("with %s the files are over %d MB. Upload smaller ones", name, maxUploadSize>>20)
	}
	return data, err
}
