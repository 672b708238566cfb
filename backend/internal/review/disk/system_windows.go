package disk

import (
	"io/fs"
	"math"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

const entryOnly = 0

func addSystemInfo(*Info, fs.FileInfo) {}

// inherit has nothing to do: a new file takes its access list from its folder.
func inherit(*os.File, string, Info) error { return nil }

// Born is never known here: a new file can take over the creation time of one just deleted.
func Born(string) (born time.Time, known bool) { return time.Time{}, false }

// Free returns how many bytes may still be written to the disk that holds dir.
func Free(dir string) int64 {
	var free uint64
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil || windows.GetDiskFreeSpaceEx(name, &free, nil, nil) != nil {
		return math.MaxInt64
	}
	return int64(free)
}

func keepInode(string) (release func()) { return func() {} }
