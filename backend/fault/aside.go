package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const asideMark = ".damaged-"

// SetAside renames a damaged file to a unique dated name, along with any companion files that have these suffixes.
// The caller must prevent concurrent calls for the same file.
func SetAside(path string, suffixes ...string) (aside string, err error) {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension) + asideMark + time.Now().Format("2006-01-02-150405")
	aside = stem + extension
	for n := 2; exists(aside); n++ {
		aside = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	// Rename the file itself last. Otherwise, after a crash, a new file could be paired with the old companions.
	for _, suffix := range suffixes {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	if err := os.Rename(path, aside); err != nil {
		return "", err
	}
	Log("%s was damaged, and has been saved as %s", path, aside)
	return aside, nil
}

// Aside lists the files that have been set aside in a folder.
func Aside(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.Contains(entry.Name(), asideMark) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
