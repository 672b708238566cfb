package watch

import (
	"errors"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/windows"

	"bottega/backend/fault"
)

// directory is one handle, through which Windows tells of all that happens below a folder.
type directory struct {
	records       [64 << 10]byte // the most that a network share takes; first, to be aligned
	handle, leave windows.Handle
	call          windows.Overlapped
}

func openStream(dir string, report func(string, fsnotify.Op)) (stop func(), err error) {
	d := &directory{}
	if err := d.open(dir); err != nil {
		d.close()
		return nil, err
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer fault.Survive("the file watcher")
		d.follow(report)
	}()
	return func() {
		_ = windows.SetEvent(d.leave)
		<-ended
		d.close()
	}, nil
}

func (d *directory) open(dir string) error {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const flags = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OVERLAPPED
	handle, err := windows.CreateFile(name, windows.FILE_LIST_DIRECTORY, shareAll, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return err
	}
	d.handle = handle
	if d.leave, err = windows.CreateEvent(nil, 1, 0, nil); err != nil {
		return err
	}
	if d.call.HEvent, err = windows.CreateEvent(nil, 1, 0, nil); err != nil {
		return err
	}
	return d.ask()
}

func (d *directory) ask() error {
	const kinds = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME | windows.FILE_NOTIFY_CHANGE_ATTRIBUTES |
		windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	return windows.ReadDirectoryChanges(d.handle, &d.records[0], uint32(len(d.records)), true, kinds, nil, &d.call, 0)
}

func (d *directory) follow(report func(string, fsnotify.Op)) {
	for {
		var size uint32
		if which, _ := windows.WaitForMultipleObjects([]windows.Handle{d.leave, d.call.HEvent}, false, windows.INFINITE); which != windows.WAIT_OBJECT_0+1 {
			_ = windows.CancelIoEx(d.handle, &d.call)
			_ = windows.GetOverlappedResult(d.handle, &d.call, &size, true) // until then the system may write to d
			return
		}
		err := windows.GetOverlappedResult(d.handle, &d.call, &size, false)
		if err == nil || errors.Is(err, windows.ERROR_NOTIFY_ENUM_DIR) {
			decodeWindows(d.records[:size], report)
			err = d.ask()
		}
		if err != nil { // the folder has been deleted, or its disk has gone
			report(".", fsnotify.Remove)
			return
		}
	}
}

func (d *directory) close() {
	for _, handle := range []windows.Handle{d.handle, d.leave, d.call.HEvent} {
		if handle != 0 {
			_ = windows.CloseHandle(handle)
		}
	}
}
