package disk

import (
	"syscall"
	"time"
)

func changeTimeAndDevice(stat *syscall.Stat_t) (time.Time, uint64) {
	return time.Unix(stat.Ctimespec.Unix()), uint64(stat.Dev)
}

// Born is never known here: setting a file's time back, as tar and cp -p do, moves its birth too.
func Born(string) (born time.Time, known bool) { return time.Time{}, false }

func keepInode(string) (release func()) { return func() {} }
