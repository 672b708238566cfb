package snapshot

import (
	"errors"
	"io/fs"
	"runtime"
	"sync"
	"sync/atomic"

	"bottega/backend/fault"
	"bottega/backend/internal/review/blob"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/version"
	"bottega/backend/internal/workspace/git"
)

// prepareFile decides whether a file gets a new copy.
func (o *observer) prepareFile(l *scannedFile) (err error) {
	wanted := l.demanded || o.Pending(l.path)
	if l.old.form == copied && l.old.stamp == stampOf(l.info) {
		l.now, l.now.scope = l.old, l.scope
		return nil
	}
	o.describeFile(l)
	l.unchanged = l.now.state == l.old.state
	switch {
	case !l.info.HasContent():
		l.now.form = special
	case l.info.Size > o.sizeLimit(l, wanted):
		l.now.form = tooLarge
	case !o.fitsOnDisk(l):
		l.now.form = overQuota
	case wanted || l.old.form == copied:
		l.read = true
	default:
		l.now.form = overQuota
		l.read, err = o.reserve(l)
	}
	return err
}

// fitsOnDisk keeps a large copy from using the last free space, which review needs in order to reject.
// It allows for a second copy in the database's log.
func (o *observer) fitsOnDisk(l *scannedFile) bool {
	const small = 256 << 10
	if l.info.Size <= small {
		return true
	}
	fits := 3*(o.large+l.info.Size) < disk.Free(o.DataDir)
	if fits {
		o.large += l.info.Size
	}
	return fits
}

// reserve finds room for a new copy. The last quarter of the quota is for files that commands make.
func (o *observer) reserve(l *scannedFile) (bool, error) {
	used, err := o.usage()
	limit := o.Quota
	if o.Command == 0 || l.old.form != nothing {
		limit -= o.Quota / 4
	}
	if err != nil || used+o.reserved+l.info.Size > limit {
		return false, err
	}
	o.reserved += l.info.Size
	return true, nil
}

func (o *observer) sizeLimit(l *scannedFile, wanted bool) int64 {
	followed := l.old.form == copied && (l.old.scope != loose && !o.Broad || o.Command != 0)
	if wanted || followed || l.scope == covered && !o.Broad {
		return disk.MaxSize
	}
	return maxLooseSize
}

// describeFile fills in the new row as that of a file of which there is no copy.
func (o *observer) describeFile(l *scannedFile) {
	now := &l.now
	now.stamp, now.shared, now.inode = trustedStamp(l.info, o.seen), l.info.Shared, int64(l.info.Inode)
	now.state = version.State{Kind: version.Unkept, Size: l.info.Size, Hash: l.info.Stamp()}
	if now.inode == l.old.inode {
		now.joined = now.shared && l.old.joined
	} else {
		now.joined = now.shared && o.Command != 0
	}
	if now.madeBy = l.old.madeBy; l.old.form == nothing {
		now.madeBy = o.Command
	}
}

// readAll reads, hashes and compresses on every core.
func (o *observer) readAll(looks []scannedFile) {
	var next atomic.Int64
	var workers sync.WaitGroup
	work := func() {
		for n := next.Add(1) - 1; n < int64(len(looks)); n = next.Add(1) - 1 {
			l := &looks[n]
			if l.read && fault.Catch("copying a file", func() error { o.readOne(l); return nil }) != nil {
				l.now.form = unreadable
			}
		}
	}
	for range min(runtime.GOMAXPROCS(0)-1, len(looks)/8) {
		workers.Go(work)
	}
	work()
	workers.Wait()
}

func (o *observer) readOne(l *scannedFile) {
	data, err := disk.Read(o.Workspace.Abs(l.path), l.info)
	if errors.Is(err, fs.ErrNotExist) {
		l.now = row{path: l.path}
		return
	}
	if err != nil {
		l.now.form = unreadable
		return
	}
	l.now.form = copied
	l.now.state = version.State{Kind: version.File, Hash: blob.Hash(data), Size: int64(len(data)), Mode: l.info.Permissions()}
	if l.info.IsLink() {
		l.now.state.Kind = version.Link
	}
	if l.now.state.Hash != l.old.state.Hash {
		l.compressed = o.pack(l.path, data)
	}
}

func (o *observer) pack(path string, data []byte) []byte {
	if o.InGit != nil {
		if id := o.InGit()[path]; id != "" && (git.Blob{ID: id}).Holds(data) {
			return blob.InGit(id)
		}
	}
	return blob.Compress(data)
}
