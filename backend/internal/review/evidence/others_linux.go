package evidence

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"bottega/backend/fault"
)

const (
	watched = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_MOVED_TO | unix.IN_MOVED_FROM | unix.IN_DELETE | unix.IN_ONLYDIR
	// drainEvery keeps a program that writes without pause from waking us for each write.
	drainEvery = 5 * time.Millisecond
	// longOpen is how long a file must be open before a person could save it meanwhile.
	longOpen = 100 * time.Millisecond
)

// otherWriters finds out whether anybody else writes a file that the command has touched. The trace
// tells when the command opens a file, and inotify whenever anybody closes it. This does not use the
// workspace's watcher, which reports no closes and cannot be read in step with the trace.
// It needs the recorder's mutex.
type otherWriters struct {
	*Recorder
	events *os.File
	fd     int
	buffer []byte
	// watches has the id of each folder's watch, and folders the reverse.
	watches map[string]int
	folders map[int]string
}

func (o *otherWriters) watch(dir string) {
	if o.watches == nil {
		o.open()
	}
	if o.events == nil || o.sees(dir) {
		return
	}
	if id, err := unix.InotifyAddWatch(o.fd, o.Workspace.Abs(dir), watched); err == nil {
		o.watches[dir], o.folders[id] = id, dir
	}
}

// sees is false for a folder that cannot be watched, as past the system's limit.
func (o *otherWriters) sees(dir string) bool { return o.watches[dir] != 0 }

func (o *otherWriters) open() {
	o.watches, o.folders = map[string]int{}, map[int]string{}
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return
	}
	o.fd, o.events, o.buffer = fd, os.NewFile(uintptr(fd), "inotify"), make([]byte, 16<<10)
	waiting, _ := o.events.SyscallConn() // it fails only for a nil file
	go fault.Contained("watching for other writers", func() {
		// This gets the events into the log, where other processes see them, before a kill can lose them.
		_ = waiting.Read(func(uintptr) (done bool) {
			time.Sleep(drainEvery)
			o.Sync()
			return false
		})
	})()
}

// forget drops the watches at and below a folder that is about to be moved.
func (o *otherWriters) forget(top string) {
	for dir, id := range o.watches {
		if strings.HasPrefix(dir+"/", top+"/") {
			delete(o.watches, dir)
			delete(o.folders, id)
		}
	}
}

func (o *otherWriters) close() {
	if o.events != nil {
		go o.events.Close() // the kernel takes some milliseconds, and the reader needs the mutex
	}
}

func (o *otherWriters) drain() {
	for o.events != nil {
		size, err := unix.Read(o.fd, o.buffer)
		if err != nil {
			return
		}
		for data := o.buffer[:size]; len(data) >= unix.SizeofInotifyEvent; {
			field := func(n int) uint32 { return binary.NativeEndian.Uint32(data[4*n:]) }
			end := unix.SizeofInotifyEvent + field(3)
			o.handle(int(int32(field(0))), field(1), string(bytes.TrimRight(data[unix.SizeofInotifyEvent:end], "\x00")))
			data = data[end:]
		}
		if size < len(o.buffer)/2 {
			return
		}
	}
}

func (o *otherWriters) handle(id int, mask uint32, name string) {
	dir, known := o.folders[id]
	rel := path.Join(dir, name)
	switch f := o.files[rel]; {
	case mask&unix.IN_Q_OVERFLOW != 0:
		for rel := range o.files {
			o.share(rel)
		}
	case known && mask&unix.IN_IGNORED != 0:
		delete(o.watches, dir)
		delete(o.folders, id)
	case known && f != nil && mask&unix.IN_ISDIR == 0 && !o.isExpected(rel, &f.expected, mask):
		o.share(rel)
	}
}

func (o *otherWriters) isExpected(rel string, e *expected, mask uint32) bool {
	take := func(count *int) bool {
		had := *count > 0
		*count = max(0, *count-1)
		return had
	}
	switch {
	case mask&unix.IN_MODIFY != 0:
		return e.opens > 0 || take(&e.truncations)
	case mask&unix.IN_CLOSE_WRITE != 0:
		// While the command holds a file open, another process's close would be mistaken for its own.
		return take(&e.opens) && (e.opens > 0 || time.Since(e.openedAt) < longOpen || !isOpenForWriting(o.Workspace.Abs(rel)))
	case mask&unix.IN_MOVED_TO != 0:
		return take(&e.arrivals)
	}
	return take(&e.removals)
}

// touchNow uses the clock that the system gives files, which lags behind ours.
func touchNow(abs string) { _ = unix.UtimesNanoAt(unix.AT_FDCWD, abs, nil, 0) }

// isOpenForWriting asks for a lease, which the kernel refuses in that case.
func isOpenForWriting(abs string) bool {
	fd, err := unix.Open(abs, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	// The event of a close comes a moment before the file counts as closed.
	for range 3 {
		if _, err := unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK); !errors.Is(err, unix.EAGAIN) {
			_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_UNLCK)
			return false
		}
		time.Sleep(time.Millisecond)
	}
	return true
}
