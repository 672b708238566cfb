package review

import (
	"os"
	"path/filepath"

	"bottega/backend/internal/review/disk"
)

const (
	// reserveFile reserves disk space that review can free when a command has filled the disk.
	reserveFile = "review.reserve"
	reserveSize = 2 << 20
)

// MakeRoom frees the reserve in a workspace's data folder if its disk is nearly full.
func MakeRoom(dir string) {
	if disk.Free(dir) < reserveSize/2 {
		_ = os.Remove(filepath.Join(dir, reserveFile)) // there may be none
	}
}

func (r *Review) keepReserve() {
	path := filepath.Join(r.dir, reserveFile)
	if info, _ := disk.Stat(path); info.Size < reserveSize && disk.Free(r.dir) > 2*reserveSize {
		_ = os.WriteFile(path, make([]byte, reserveSize), 0o600) // the next command tries again
	}
}
