package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// Real returns the path of something that exists, with links and junctions resolved, and in the
// disk's own spelling: its letter case, and no short name such as GIT~1.
func Real(path string) (string, error) {
	if final, ok := finalPath(path); ok {
		return final, nil
	}
	if _, err := os.Stat(path); err != nil { // as for a junction that leads nowhere
		return "", err
	}
	return filepath.EvalSymlinks(path) // some drivers cannot name a final path
}

func finalPath(path string) (string, bool) {
	name, err := windows.UTF16PtrFromString(verbatim(path))
	if err != nil {
		return "", false
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	file, err := windows.CreateFile(name, 0, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return "", false
	}
	defer func() { _ = windows.CloseHandle(file) }()
	final := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(file, &final[0], uint32(len(final)), 0); err != nil {
		return "", false
	}
	return plain(windows.UTF16ToString(final)), true
}

// spelling returns the last name in abs as its folder has it.
func spelling(abs string) string {
	var found windows.Win32finddata
	pattern, err := windows.UTF16PtrFromString(verbatim(abs))
	if err != nil || strings.ContainsAny(filepath.Base(abs), `*?<>"`) {
		return filepath.Base(abs)
	}
	search, err := windows.FindFirstFile(pattern, &found)
	if err != nil {
		return filepath.Base(abs)
	}
	_ = windows.FindClose(search)
	return windows.UTF16ToString(found.FileName[:])
}

// verbatim lifts the limit of 260 characters from an absolute path.
func verbatim(abs string) string {
	if share, ok := strings.CutPrefix(filepath.Clean(abs), `\\`); ok {
		return `\\?\UNC\` + share
	}
	return `\\?\` + filepath.Clean(abs)
}

// plain undoes verbatim.
func plain(path string) string {
	if share, ok := strings.CutPrefix(path, `\\?\UNC\`); ok {
		return `\\` + share
	}
	if drive, ok := strings.CutPrefix(path, `\\?\`); ok && filepath.IsAbs(drive) {
		return drive
	}
	return path
}
