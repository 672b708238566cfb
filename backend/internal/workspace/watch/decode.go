package watch

import (
	"encoding/binary"
	"path/filepath"
	"unicode/utf16"

	"github.com/fsnotify/fsnotify"
)

// decodeWindows reads the FILE_NOTIFY_INFORMATION records of one call. Without any, they did not fit.
func decodeWindows(records []byte, report func(rel string, op fsnotify.Op)) {
	const header = 12
	ops := map[uint32]fsnotify.Op{1: fsnotify.Create, 2: fsnotify.Remove, 3: fsnotify.Write, 4: fsnotify.Rename, 5: fsnotify.Create}
	for len(records) >= header {
		next, action, size := binary.LittleEndian.Uint32(records), binary.LittleEndian.Uint32(records[4:]), binary.LittleEndian.Uint32(records[8:])
		name := make([]uint16, min(int(size), len(records))/2)
		if _, err := binary.Decode(records[header:], binary.LittleEndian, name); err != nil {
			break
		}
		if report(string(utf16.Decode(name)), ops[action]); next == 0 {
			return
		}
		records = records[min(int(next), len(records)):]
	}
	report(".", 0)
}

// decodeFSEvent reads one event of a stream on dir. Its flags add up all that has lately happened to the path.
func decodeFSEvent(dir, abs string, flags uint32, report func(rel string, op fsnotify.Op)) {
	const (
		lost        = 0x1 | 0x2 | 0x4 // MustScanSubDirs, UserDropped, KernelDropped
		rootChanged = 0x20
		cameOrWent  = 0x100 | 0x200 | 0x800 // ItemCreated, ItemRemoved, ItemRenamed
		permissions = 0x4000                // ItemChangeOwner
	)
	rel, err := filepath.Rel(dir, abs)
	switch {
	case flags&lost != 0:
		report(".", 0)
	case flags&rootChanged != 0:
		report(".", fsnotify.Remove)
	case err != nil || rel == "." || !filepath.IsLocal(rel):
	case flags&cameOrWent != 0:
		report(rel, fsnotify.Create|fsnotify.Remove) // the tree looks at the disk to tell which
	case flags&permissions != 0:
		report(rel, fsnotify.Chmod)
	default:
		report(rel, fsnotify.Write)
	}
}
