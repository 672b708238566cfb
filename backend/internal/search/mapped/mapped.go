// Package mapped reads files through memory maps, so that the system, not the heap, holds their bytes.
package mapped

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"bottega/backend/fault"
)

// File is the content of a file. It must not be written to, nor read after Close.
type File []byte

// Open maps a file that is not empty.
func Open(path string) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return File(data), nil
}

// Close unmaps the file.
func (f File) Close() {
	data := mmap.MMap(f)
	_ = data.Unmap() // it fails only for what is not a map
}

// As sees bytes as values that hold no pointers. Every supported system is little-endian.
func As[T any](data []byte) []T {
	var value T
	size := int(unsafe.Sizeof(value))
	if len(data) < size {
		return nil
	}
	if uintptr(unsafe.Pointer(&data[0]))%unsafe.Alignof(value) != 0 {
		aligned := make([]T, len(data)/size)
		copy(Bytes(aligned), data)
		return aligned
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/size)
}

// Bytes is the reverse of As.
func Bytes[T any](values []T) []byte {
	var value T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(value)))
}

// Fault is a panic while reading, as when a mapped file is cut short or overwritten.
type Fault struct{ error }

// Guard runs work, and turns a panic or a memory fault in it into a Fault.
func Guard(work func() error) error {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	err := fault.Catch("reading the search index", work)
	if caught, ok := errors.AsType[fault.Panic](err); ok {
		return Fault{fmt.Errorf("stored data is damaged: %v", caught.Cause)}
	}
	return err
}
