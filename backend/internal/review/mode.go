package review

import (
	"io/fs"
	"os"
	"path/filepath"

	"bottega/backend/internal/review/disk"
)

// usualMode gives the permissions that a new file at abs would get. A disk such as FAT gives every
// file the same, whatever is asked for, and expecting others would make that look like the user's edit.
func (r *Review) usualMode(abs string) fs.FileMode {
	probe := disk.TempFor(abs)
	there, _ := disk.Stat(filepath.Dir(probe))
	if mode, known := r.usualModes.Load(there.Device); known {
		return mode.(fs.FileMode)
	}
	if ours, _ := disk.Stat(r.dir); ours.Device == there.Device { // a kill then leaves nothing among the user's files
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
