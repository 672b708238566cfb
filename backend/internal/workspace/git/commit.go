package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"bottega/backend/internal/workspace/ignore"
)

// Top is the root of the work tree.
func (r *Repo) Top() string { return r.top }

// QuickHead is Head for callers that ask at every step: in the usual layouts it reads two small files.
func (r *Repo) QuickHead() string {
	dirs, _ := ignore.FindGitDirs(r.top)
	head, err := os.ReadFile(filepath.Join(dirs.Own, "HEAD"))
	branch, onBranch := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: ")
	if err != nil || branch == reftableStub {
		return r.Head()
	}
	if onBranch {
		if head, err = os.ReadFile(filepath.Join(dirs.Common, branch)); err != nil {
			if _, err := os.Stat(filepath.Join(dirs.Common, "packed-refs")); err != nil {
				return ""
			}
			return r.Head()
		}
	}
	if hash := strings.TrimSpace(string(head)); !strings.HasPrefix(hash, "ref:") {
		return hash
	}
	return r.Head()
}

// Blob is a file in a commit. The zero Blob is no file.
type Blob struct {
	ID               string
	Link, Executable bool
}

func newBlob(id string, mode filemode.FileMode) Blob {
	if !mode.IsFile() {
		return Blob{}
	}
	return Blob{ID: id, Link: mode == filemode.Symlink, Executable: mode == filemode.Executable}
}

// Holds reports whether data is the blob's content.
func (b Blob) Holds(data []byte) bool {
	sum := sha1.New()
	if len(b.ID) == 2*sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", len(data))
	sum.Write(data)
	return hex.EncodeToString(sum.Sum(nil)) == b.ID
}

// Blobs returns what a commit has at paths, which are relative to Top. The commit "" has nothing.
func (r *Repo) Blobs(ctx context.Context, commit string, paths []string) (map[string]Blob, error) {
	if commit == "" || len(paths) == 0 {
		return nil, nil
	}
	if blobs, err := r.libraryBlobs(commit, paths); err == nil {
		return blobs, nil
	}
	out, err := r.run(ctx, nil, "ls-tree", "-rz", "--full-tree", "--end-of-options", commit)
	blobs := map[string]Blob{}
	for line := range strings.SplitSeq(string(out), "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 3 {
			mode, _ := filemode.New(fields[0])
			blobs[path] = newBlob(fields[2], mode)
		}
	}
	return blobs, err
}

func (r *Repo) libraryBlobs(commit string, paths []string) (map[string]Blob, error) {
	repo, err := r.library()
	if err != nil {
		return nil, err
	}
	found, err := repo.CommitObject(plumbing.NewHash(commit))
	if err != nil {
		return nil, err
	}
	tree, err := found.Tree()
	if err != nil {
		return nil, err
	}
	blobs := map[string]Blob{}
	for _, path := range paths {
		entry, err := tree.FindEntry(path)
		if err == nil {
			blobs[path] = newBlob(entry.Hash.String(), entry.Mode)
		} else if !errors.Is(err, object.ErrEntryNotFound) && !errors.Is(err, object.ErrDirectoryNotFound) {
			return nil, err
		}
	}
	return blobs, nil
}

// Read returns a blob's content.
func (r *Repo) Read(ctx context.Context, blob Blob) ([]byte, error) {
	if repo, err := r.library(); err == nil {
		if found, err := repo.BlobObject(plumbing.NewHash(blob.ID)); err == nil {
			if content, err := found.Reader(); err == nil {
				defer content.Close()
				return io.ReadAll(content)
			}
		}
	}
	return r.run(ctx, nil, "cat-file", "blob", blob.ID)
}
