//go:build linux || darwin

package disk

import (
	"io/fs"
	"math"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// entryOnly keeps an open from following a link, or waiting on a pipe, that has just taken a file's place.
const entryOnly = syscall.O_NOFOLLOW | syscall.O_NONBLOCK

const maxAttributeSize = 64 << 10

func addSystemInfo(info *Info, found fs.FileInfo) {
	if stat, ok := found.Sys().(*syscall.Stat_t); ok {
		info.Inode, info.Shared = stat.Ino, stat.Nlink > 1 && found.Mode().IsRegular()
		info.owner, info.group = int(stat.Uid), int(stat.Gid)
		info.Changed, info.Device = changeTimeAndDevice(stat)
	}
}

// inherit gives temp the owner and the extended attributes, access lists among them, of the
// file that it will replace.
func inherit(temp *os.File, abs string, old Info) error {
	if err := temp.Chown(old.owner, old.group); err != nil {
		return err
	}
	if size, _ := unix.Llistxattr(abs, nil); size <= 0 {
		return nil
	}
	buffer := make([]byte, maxAttributeSize)
	size, _ := unix.Llistxattr(abs, buffer)
	for name := range strings.SplitSeq(string(buffer[:max(size, 0)]), "\x00") {
		if size, err := unix.Lgetxattr(abs, name, buffer); err == nil {
			_ = unix.Lsetxattr(temp.Name(), name, buffer[:size], 0) // some only the system may set
		}
	}
	return nil
}

// Free returns how many bytes may still be written to the disk that holds dir.
func Free(dir string) int64 {
	var stat unix.Statfs_t
	if unix.Statfs(dir, &stat) != nil || stat.Blocks == 0 {
		return math.MaxInt64
	}
	return int64(stat.Bavail * uint64(stat.Bsize))
}
