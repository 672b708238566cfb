// Package uploads keeps the files that the user pastes or drops into a message.
package uploads

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/tools/files/picture"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/rules"
)

// Store is the folder that holds them.
type Store string

const (
	maxUpload = 20 << 20
	// An upload is kept this long after its last use, for drafts and for messages that are edited.
	uploadLife = 90 * 24 * time.Hour
)

// Upload stores a pasted or dropped file, which must be text or an image, for a message to carry.
func (s Store) Upload(name string, data []byte) (event.Upload, error) {
	if len(data) > maxUpload {
		return event.Upload{}, fmt.Errorf("%s is over %d MB", name, maxUpload>>20)
	}
	image, err := FitPicture(data)
	if err != nil {
		return event.Upload{}, fmt.Errorf("%s cannot be attached: %w", name, err)
	}
	if image != nil {
		data = image.Data
	} else if _, err := textfile.Decode(data); err != nil {
		return event.Upload{}, fmt.Errorf("%s is neither text nor a PNG, JPEG, GIF or WebP image. Put it in the workspace and mention it instead", name)
	}
	upload := event.Upload{ID: fmt.Sprintf("%x", sha256.Sum256(data)), Name: name, IsImage: image != nil}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return event.Upload{}, err
	}
	s.prune()
	if _, err := Read(s, upload); err == nil {
		return upload, nil
	}
	return upload, os.WriteFile(filepath.Join(string(s), upload.ID), data, 0o600)
}

// File is Upload for a file on this machine's disk.
func File(s Store, path string) (event.Upload, error) {
	info, err := os.Stat(path)
	if err != nil {
		return event.Upload{}, workspace.PlainError(path, err)
	}
	data, err := rules.ReadFile(path, info)
	if err != nil {
		return event.Upload{}, fmt.Errorf("%s cannot be attached: %w", info.Name(), err)
	}
	return s.Upload(info.Name(), data)
}

// UploadedImage returns an image as a data URL.
func (s Store) UploadedImage(upload event.Upload) (string, error) {
	data, err := Read(s, upload)
	return "data:" + http.DetectContentType(data) + ";base64," + base64.StdEncoding.EncodeToString(data), err
}

// Read returns an upload's bytes.
func Read(s Store, upload event.Upload) ([]byte, error) {
	file := filepath.Join(string(s), filepath.Base(upload.ID))
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) || err == nil && fmt.Sprintf("%x", sha256.Sum256(data)) != upload.ID {
		return nil, errors.New("it is no longer stored; remove it and attach it again")
	}
	_ = os.Chtimes(file, time.Time{}, time.Now()) // at worst it is pruned early
	return data, err
}

func (s Store) prune() {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > uploadLife {
			_ = os.Remove(filepath.Join(string(s), entry.Name())) // the next upload tries again
		}
	}
}

// FitPicture returns nil for data that is no image.
func FitPicture(data []byte) (*llm.Image, error) {
	if !picture.Is(data) {
		return nil, nil
	}
	fitted, err := picture.Fit(data)
	return &fitted.Image, err
}
