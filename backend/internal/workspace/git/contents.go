package git

import (
	"context"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Size is the length of a blob.
func (r *Repo) Size(ctx context.Context, id string) (int64, error) {
	if repo, err := r.library(); err == nil {
		if size, err := repo.Storer.EncodedObjectSize(plumbing.NewHash(id)); err == nil {
			return size, nil
		}
	}
	out, err := r.run(ctx, nil, "cat-file", "-s", id)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
}

// WouldStore returns the blob that staging a file would make, after line endings and filters. It stores nothing.
func (r *Repo) WouldStore(ctx context.Context, path string) (Blob, error) {
	out, err := r.runFiltered(ctx, "hash-object", "--", path)
	return Blob{ID: strings.TrimSpace(string(out))}, err
}

// CheckedOut returns a blob as git would write it to the disk at path.
func (r *Repo) CheckedOut(ctx context.Context, path, id string) ([]byte, error) {
	return r.runFiltered(ctx, "cat-file", "--filters", "--path="+path, id)
}

// Skipped has the paths of the index whose files git does not look for on the disk.
func (r *Repo) Skipped(ctx context.Context) (map[string]bool, error) {
	out, err := r.atTop().run(ctx, nil, "ls-files", "-t", "-z")
	skipped := map[string]bool{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if path, found := strings.CutPrefix(entry, "S "); found {
			skipped[path] = true
		}
	}
	return skipped, err
}

// StagedPatch is the patch of what is staged at paths.
func (r *Repo) StagedPatch(ctx context.Context, paths []string) (string, error) {
	return r.patchOf(ctx, "--cached", paths)
}

// PatchSince is the patch of what has been committed at paths since a commit, which is given by its hash.
func (r *Repo) PatchSince(ctx context.Context, commit string, paths []string) (string, error) {
	return r.patchOf(ctx, commit+"..HEAD", paths)
}

func (r *Repo) patchOf(ctx context.Context, sides string, paths []string) (string, error) {
	args := []string{"diff", sides, "--no-ext-diff", "--no-textconv", "--no-color", "--find-renames", "--submodule=short", "--"}
	for _, path := range paths {
		args = append(args, ":(literal)"+path)
	}
	out, err := r.runFiltered(ctx, args...)
	return strings.ToValidUTF8(string(out), "\ufffd"), err
}

func (r *Repo) runFiltered(ctx context.Context, args ...string) ([]byte, error) {
	settings, err := r.withoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	return r.atTop().run(ctx, settings, args...)
}
