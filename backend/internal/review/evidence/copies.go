package evidence

import (
	"os"
	"path/filepath"
	"strconv"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/workspace/arrange"
)

// maxCopies is how many files are saved for one command, a repository counting as one.
const maxCopies = 50_000

// copies is the files that have been saved for a command.
type copies struct {
	dir          string
	room         func() int64
	count, bytes int64
	// repositories has, by the path of a .git folder, what has been removed from it.
	repositories map[string]*repository
}

func (c *copies) newName() string {
	if c.count++; c.count == 1 {
		_ = os.MkdirAll(c.dir, 0o700) // an error here makes the save fail later
	}
	return strconv.FormatInt(c.count, 10)
}

// save returns the name of the copy, or "" if none could be made.
func (c *copies) save(abs string, info disk.Info, mayLink bool) (name string, isLink bool) {
	if c.count >= maxCopies {
		return "", false
	}
	name = c.newName()
	// Through another name, the file could still be written.
	saved, isLink := c.put(abs, filepath.Join(c.dir, name), info.Size, mayLink && !info.Shared)
	if !saved {
		return "", false
	}
	return name, isLink
}

// put shares the file's blocks where it can: by a hard link if that is allowed, or else by a reflink.
func (c *copies) put(abs, to string, size int64, mayLink bool) (saved, isLink bool) {
	if c.bytes+size > c.room() {
		return false, false
	}
	isLink = mayLink && os.Link(abs, to) == nil
	if saved = isLink || size < disk.Free(c.dir)/2 && arrange.Copy(abs, to) == nil; saved {
		c.bytes += size
	}
	return saved, isLink
}

// unlink makes a copy a file of its own, if it is still a hard link to the original.
func (c *copies) unlink(name string, original disk.Info) {
	path := filepath.Join(c.dir, name)
	if info, _ := disk.Stat(path); info.Inode != original.Inode {
		return
	}
	if arrange.Copy(path, path+".new") != nil || os.Rename(path+".new", path) != nil {
		_ = os.Remove(path) // review then reports the loss
	}
}
