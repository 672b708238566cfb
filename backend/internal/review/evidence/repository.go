package evidence

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/review/disk"
)

const gitFolder = ".git"

// vitalParts are those without which a repository is lost. Git itself never removes one.
var vitalParts = []string{"HEAD", "objects", "refs"}

// repository collects the files that are removed from a .git folder.
// It becomes a copy only if the folder itself is removed next, because review never rolls a repository back.
type repository struct {
	name       string
	size       int64
	incomplete bool
}

// changeInRepository deals with a path that is a .git folder, or lies in one.
func (r *Recorder) changeInRepository(rel string, op writetrace.Op) (dealtWith bool) {
	above, rest, found := strings.Cut("/"+rel+"/", "/"+gitFolder+"/")
	if !found || rest == "" && op != writetrace.RemoveFolder {
		return false
	}
	dir, rest := strings.TrimPrefix(above+"/"+gitFolder, "/"), strings.TrimSuffix(rest, "/")
	switch {
	case r.Coverage.Regenerable(path.Dir(dir)):
	case op != writetrace.Remove && op != writetrace.RemoveFolder: // it is still in use
		r.copies.dropRepository(dir)
		r.add(record{kind: written, path: rel}) // review follows a file there that a patch has changed
	case rest == "":
		r.finishRepository(dir)
	case !strings.HasSuffix(rest, ".lock"):
		info := r.stat(rel)
		r.copies.gather(dir, rest, r.Workspace.Abs(rel), info)
		if r.add(record{kind: removed, path: rel}); slices.Contains(vitalParts, rest) {
			r.add(record{kind: unsaved, path: rel, stamp: Identity(info)})
		}
	}
	return true
}

func (c *copies) gather(dir, rest, abs string, info disk.Info) {
	if c.repositories[dir] == nil {
		c.repositories[dir] = &repository{name: c.newName()}
	}
	repo := c.repositories[dir]
	to := filepath.Join(c.dir, repo.name, rest)
	if info.Mode.IsDir() {
		repo.incomplete = os.MkdirAll(to, 0o755) != nil || repo.incomplete
	} else if info.HasContent() {
		_, _ = os.MkdirAll(filepath.Dir(to), 0o755), os.Remove(to)
		saved, _ := c.put(abs, to, info.Size, true)
		repo.size, repo.incomplete = repo.size+info.Size, repo.incomplete || !saved
	}
}

func (c *copies) dropRepository(dir string) {
	if repo := c.repositories[dir]; repo != nil {
		_ = os.RemoveAll(filepath.Join(c.dir, repo.name)) // after an error, it is removed with the command's folder
		c.bytes -= repo.size
		delete(c.repositories, dir)
	}
}

func (r *Recorder) finishRepository(dir string) {
	repo := r.copies.repositories[dir]
	if left, err := os.ReadDir(r.Workspace.Abs(dir)); err != nil || len(left) > 0 {
		return // the call will fail
	}
	r.add(record{kind: removed, path: dir})
	if repo == nil || repo.incomplete {
		return
	}
	if head, _ := disk.Stat(filepath.Join(r.Dir, repo.name, "HEAD")); head.Exists {
		r.add(record{kind: oldCopy, path: dir, other: repo.name, size: repo.size})
		delete(r.copies.repositories, dir)
	}
}

// saveRepository copies a .git folder that is about to be moved away.
func (r *Recorder) saveRepository(dir end, info disk.Info) {
	info.Size = 0
	_ = filepath.WalkDir(dir.abs, func(path string, _ fs.DirEntry, _ error) error {
		entry, _ := disk.Stat(path)
		info.Size += entry.Size
		return nil
	})
	r.save(dir.rel, &file{copyAs: oldCopy}, info, writetrace.Exchange)
}
