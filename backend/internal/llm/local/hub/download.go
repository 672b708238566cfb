package hub

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"bottega/backend/internal/robustio"
)

const (
	partSuffix   = ".part"
	stallTimeout = 2 * time.Minute
	// spareBytes stay free, since a full disk breaks much else.
	spareBytes = 256 << 20
)

var errStalled = errors.New("no data was received for two minutes")

// Download fetches the file to path, which appears only once its checksum is correct.
// After a failure or cancellation, the next call resumes the partial download.
func (f File) Download(ctx context.Context, path string, progress func(received int64)) error {
	lock, err := claim(path)
	if err != nil {
		return err
	}
	defer lock.Close()
	// The checksum is in the name, so that a file that changed on the hub starts over.
	partPath := path + "." + f.checksum()[:16] + partSuffix
	if err := removeParts(path, partPath); err != nil {
		return err
	}
	part, err := os.OpenFile(partPath, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	t := &transfer{File: f, part: part, sum: f.newSum(), progress: progress}
	if err := errors.Join(t.complete(ctx), part.Sync(), part.Close()); err != nil {
		return err
	}
	if hex.EncodeToString(t.sum.Sum(nil)) != f.checksum() {
		return errors.Join(errors.New("the download does not match the hub's checksum, and was discarded; try again"), os.Remove(partPath))
	}
	return robustio.Rename(partPath, path)
}

func (f File) checksum() string { return cmp.Or(f.SHA256, f.GitID) }

func (f File) newSum() hash.Hash {
	if f.SHA256 != "" {
		return sha256.New()
	}
	sum := sha1.New()
	fmt.Fprintf(sum, "blob %d\x00", f.Size)
	return sum
}

// Received is the size of the unfinished download to path, if there is one.
func Received(path string) int64 {
	for _, part := range parts(path) {
		if info, err := os.Stat(part); err == nil {
			return info.Size()
		}
	}
	return 0
}

// Remove deletes the file at path, and any unfinished download of it.
func Remove(path string) error {
	lock, err := claim(path)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return removeParts(path, "")
}

// claim keeps other processes from writing the same file.
func claim(path string) (*flock.Flock, error) {
	dir, name := filepath.Split(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "."+name+".lock"))
	if locked, err := lock.TryLock(); !locked {
		return nil, cmp.Or(err, errors.New("another Bottega window is downloading this file"))
	}
	return lock, nil
}

func parts(path string) []string {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(dir) // a missing folder has none
	var found []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+".") && strings.HasSuffix(entry.Name(), partSuffix) {
			found = append(found, filepath.Join(dir, entry.Name()))
		}
	}
	return found
}

func removeParts(path, except string) (err error) {
	for _, part := range parts(path) {
		if part != except {
			err = errors.Join(err, os.Remove(part))
		}
	}
	return err
}

// transfer fills one partial file, and keeps the checksum of what it holds.
type transfer struct {
	File
	part     *os.File
	sum      hash.Hash
	received int64
	progress func(int64)
}

func (t *transfer) complete(ctx context.Context) error {
	err := copyChunks(ctx, t.part, func(chunk []byte) error {
		t.count(chunk)
		return nil
	})
	if err != nil || t.received >= t.Size {
		return err
	}
	if err := checkSpace(filepath.Dir(t.part.Name()), t.Size-t.received); err != nil {
		return err
	}
	return t.fetch(ctx)
}

func (t *transfer) count(chunk []byte) {
	t.sum.Write(chunk)
	t.received += int64(len(chunk))
}

func (t *transfer) fetch(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errStalled) })
	defer stall.Stop()
	response, err := get(ctx, t.URL, t.received)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent {
		t.received = 0
		t.sum = t.newSum()
	}
	err = copyChunks(ctx, io.LimitReader(response.Body, t.Size-t.received), func(chunk []byte) error {
		stall.Reset(stallTimeout)
		if _, err := t.part.WriteAt(chunk, t.received); err != nil {
			return err
		}
		t.count(chunk)
		t.progress(t.received)
		return nil
	})
	if t.received < t.Size {
		return fmt.Errorf("the download was interrupted (%w); resume it to continue", cmp.Or(context.Cause(ctx), err, io.ErrUnexpectedEOF))
	}
	return nil
}

// copyChunks is io.Copy that ctx can stop, which matters for a file of many gigabytes.
func copyChunks(ctx context.Context, from io.Reader, to func(chunk []byte) error) error {
	buffer := make([]byte, 1<<20)
	for ctx.Err() == nil {
		n, readErr := from.Read(buffer)
		if err := cmp.Or(to(buffer[:n]), readErr); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func checkSpace(dir string, needed int64) error {
	const gigabyte = 1e9
	// If the file system cannot report its free space, assume that there is enough.
	if free, err := freeBytes(dir); err == nil && free-spareBytes < needed {
		return fmt.Errorf("the download needs %.1f GB more disk space, and %s has %.1f GB free",
			(float64(needed)+spareBytes)/gigabyte, dir, float64(free)/gigabyte)
	}
	return nil
}
