package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Native returns a path in the system's own form. Git Bash's /c/shop is C:\shop, and any other
// that starts with a slash is on the drive of root.
func Native(path, root string) string {
	path = plain(path)
	if path == "" || !os.IsPathSeparator(path[0]) || filepath.IsAbs(path) {
		return path
	}
	if letter, rest, _ := strings.Cut(path[1:], "/"); path[0] == '/' && len(letter) == 1 {
		return strings.ToUpper(letter) + `:\` + rest
	}
	return filepath.VolumeName(root) + path
}

// CheckName rejects a path that the system would treat as another path or as a device: ".git." opens .git, ".env::$DATA"
// opens .env, and NUL is not a file.
func CheckName(path string) error {
	for name := range strings.SplitSeq(filepath.ToSlash(path[len(filepath.VolumeName(path)):]), "/") {
		if name == "" || name == "." || name == ".." {
			continue
		}
		if strings.ContainsAny(name, `:*?<>|"`) || strings.TrimRight(name, ". ") != name || !filepath.IsLocal(name) {
			return fmt.Errorf(`%q cannot name a file on Windows: use none of :*?<>|", no dot or space at the end, and no name of a device`, name)
		}
	}
	return nil
}

// Remote tells whether merely looking at a path would reach another machine than root is on, or a device.
// Windows would offer that machine the user's credentials.
func Remote(abs, root string) bool {
	volume := filepath.VolumeName(abs)
	return len(volume) > len("C:") && !strings.EqualFold(volume, filepath.VolumeName(root))
}
