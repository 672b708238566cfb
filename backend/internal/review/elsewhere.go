package review

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"bottega/backend/internal/review/blob"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/store"
)

// FolderIdentity is what a folder keeps when it is moved on its disk, and no other folder has. It may be "".
func FolderIdentity(root string) string {
	info, _ := disk.Stat(root)
	if born, known := disk.Born(root); known {
		return fmt.Sprint(info.Inode, " ", born.UnixNano())
	} else if runtime.GOOS == "darwin" && info.Exists { // APFS never reuses an inode number
		return fmt.Sprint(info.Device, " ", info.Inode)
	}
	return ""
}

// inDatabase runs work on the review in another workspace's data folder, if there is one that can be opened.
func inDatabase(dir string, work func(ledger.Ledger)) {
	path := filepath.Join(dir, databaseFile)
	if _, err := os.Stat(path); err != nil {
		return
	}
	if db, err := store.Open(path, migrations); err == nil {
		defer db.Close()
		work(ledger.Ledger{DB: db})
	}
}

// Relocate tells the review in a data folder that its workspace has moved.
func Relocate(dir, from, to string) {
	inDatabase(dir, func(l ledger.Ledger) { _ = l.MoveHeads(from, to) }) // without this, committed files would leave review
}

// CountPending counts the pending files of the review in a data folder.
func CountPending(dir string) (count int) {
	inDatabase(dir, func(l ledger.Ledger) {
		paths, _ := l.Paths()
		count = len(paths)
	})
	return count
}

// PendingIn reports whether root holds a file just as it is pending in the review in a data folder.
func PendingIn(dir, root string) (found bool) {
	const enough = 20
	inDatabase(dir, func(l ledger.Ledger) {
		files, _ := l.Files()
		for _, file := range files[:min(len(files), enough)] {
			content, err := disk.Load(filepath.Join(root, file.Path))
			found = found || err == nil && len(content.Data) > 0 && blob.Hash(content.Data) == file.Disk.Hash
		}
	})
	return found
}
