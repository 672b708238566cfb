package watch

import (
	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"
)

func newSource() (*source, error) {
	inotify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	return &source{inotify, inotify.Events, inotify.Errors}, nil
}

// ordered reports whether every change in dir reaches our queue, in order. That is not so
// where another machine, or a program in user space, can change the files.
func ordered(dir string) bool {
	var system unix.Statfs_t
	if unix.Statfs(dir, &system) != nil {
		return true // it has just gone, which its parent's watch reports
	}
	switch uint32(system.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC,
		unix.FUSE_SUPER_MAGIC, unix.V9FS_MAGIC, unix.CEPH_SUPER_MAGIC, unix.AFS_SUPER_MAGIC:
		return false
	}
	return true
}
