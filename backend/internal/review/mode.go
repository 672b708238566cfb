package review

import (
	"io/fs"
	"os"
	"path/filepath"

	"bottega/backend/internal/review/disk"
)

// usualMode returns the permissions that a new file at abs would get.
// File systems such as FAT give every file the same mode, and expecting another would look like a user's edit.
func (r *Review) usualMode(abs string) fs.FileMode {
	probe := disk.TempFor(abs)
	there, _ := disk.Stat(filepath.Dir(probe))
	if mode, known := r.usualModes.Load(there.Device); known {
		return mode.(fs.FileMode)
	}
	if ours, _ := disk.Stat(r.dir); ours.Device == there.Device { // so that a crash leaves nothing among the user's files
		probe = filepath.Join(r.dir, "review.probe")
	}
	// Asking for the umask would change it for every goroutine.
	defer os.Remove(probe)
	_ = os.WriteFile(probe, nil, 0o666)
	info, err := os.Stat(probe)
	if err != nil {
		return 0o644
	}
	r.usualModes.Store(there.Device, info.Mode().Perm())
	return info.Mode().Perm()
}
