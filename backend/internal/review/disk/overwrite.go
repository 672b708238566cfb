package disk

import (
	"bytes"
	"errors"
	"os"
)

const ownerWrite = 0o200

// overwrite writes the file in place, for when a rename would break its hard links or is not allowed.
// This is not atomic: a failure is rolled back at once, and Torn recognises what a crash leaves.
func (r *Replacement) overwrite() error {
	mode := r.Old.Mode
	if !bytes.Equal(r.Old.Data, r.New.Data) {
		if mode&ownerWrite == 0 && os.Chmod(r.Path, mode|ownerWrite) == nil {
			mode |= ownerWrite
		}
		if err := r.overwriteData(); err != nil {
			_ = os.Chmod(r.Path, r.Old.Mode)
			return err
		}
	}
	if mode == r.New.Mode && mode == mode.Perm() { // writing clears the set-ID bits
		return nil
	}
	return os.Chmod(r.Path, r.New.Mode)
}

func (r *Replacement) overwriteData() error {
	file, err := os.OpenFile(r.Path, os.O_WRONLY|entryOnly, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := fill(file, r.New.Data); err != nil {
		return errors.Join(err, fill(file, r.Old.Data))
	}
	return nil
}

// fill truncates last, so that the old bytes keep their room on the disk.
func fill(file *os.File, data []byte) error {
	if _, err := file.WriteAt(data, 0); err != nil {
		return err
	}
	if err := file.Truncate(int64(len(data))); err != nil {
		return err
	}
	return file.Sync()
}

// Torn reports whether now is what an interrupted overwrite leaves: the start of the new bytes,
// then the rest of the old.
func (r *Replacement) Torn(now Content) bool {
	before, after := r.Old.Data, r.New.Data
	if !now.isFile() || !r.Old.isFile() || !r.New.isFile() || now.Equal(r.Old) || now.Equal(r.New) {
		return false
	}
	written := 0
	for written < min(len(now.Data), len(after)) && now.Data[written] == after[written] {
		written++
	}
	return bytes.Equal(now.Data[written:], before[min(written, len(before)):]) || bytes.Equal(now.Data, after)
}
