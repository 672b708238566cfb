package watch

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"

	"bottega/backend/fault"
	"bottega/backend/internal/workspace"
)

// fsEvents has the system's functions, which purego calls so that the command line needs no cgo.
type fsEvents struct {
	newString              func(allocator uintptr, text string, encoding uint32) uintptr
	newArray               func(allocator uintptr, values *uintptr, count int, callbacks uintptr) uintptr
	releaseValue           func(value uintptr)
	newQueue               func(label string, attributes uintptr) uintptr
	create                 func(allocator, callback, context, paths uintptr, since uint64, latency float64, flags uint32) uintptr
	setQueue               func(stream, queue uintptr)
	start                  func(stream uintptr) bool
	stop, invalid, release func(stream uintptr)

	arrayCallbacks, callback, queue uintptr
	// followers has a func(abs string, flags uint32) for each stream.
	followers sync.Map
}

var loadFSEvents = sync.OnceValues(func() (*fsEvents, error) {
	// A symbol is also looked for in the libraries that this one uses, which has CoreFoundation and libdispatch.
	library, err := purego.Dlopen("/System/Library/Frameworks/CoreServices.framework/CoreServices", purego.RTLD_LAZY)
	if err != nil {
		return nil, err
	}
	f := &fsEvents{}
	if f.arrayCallbacks, err = purego.Dlsym(library, "kCFTypeArrayCallBacks"); err != nil {
		return nil, err
	}
	for name, function := range map[string]any{
		"CFStringCreateWithCString": &f.newString, "CFArrayCreate": &f.newArray, "CFRelease": &f.releaseValue, "dispatch_queue_create": &f.newQueue,
		"FSEventStreamCreate": &f.create, "FSEventStreamSetDispatchQueue": &f.setQueue, "FSEventStreamStart": &f.start,
		"FSEventStreamStop": &f.stop, "FSEventStreamInvalidate": &f.invalid, "FSEventStreamRelease": &f.release,
	} {
		address, err := purego.Dlsym(library, name)
		if err != nil {
			return nil, err
		}
		purego.RegisterFunc(function, address)
	}
	f.callback, f.queue = purego.NewCallback(f.deliver), f.newQueue("bottega.watch", 0)
	return f, nil
})

func (f *fsEvents) deliver(stream, _ uintptr, count int, paths **byte, flags *uint32, _ uintptr) {
	defer fault.Survive("the file watcher")
	if follower, known := f.followers.Load(stream); known {
		for n, path := range unsafe.Slice(paths, count) {
			follower.(func(string, uint32))(unix.BytePtrToString(path), unsafe.Slice(flags, count)[n])
		}
	}
}

func openStream(dir string, report func(string, fsnotify.Op)) (stop func(), err error) {
	const (
		utf8     = 0x08000100
		sinceNow = ^uint64(0)
		latency  = 0.02             // in seconds
		options  = 0x2 | 0x4 | 0x10 // NoDefer, WatchRoot, FileEvents
	)
	f, err := loadFSEvents()
	if err != nil {
		return nil, err
	}
	if dir, err = workspace.Real(dir); err != nil { // events have the disk's own spelling
		return nil, err
	}
	name := f.newString(0, dir, utf8)
	if name == 0 {
		return nil, errors.New("the folder's name is not UTF-8")
	}
	defer f.releaseValue(name)
	names := f.newArray(0, &name, 1, f.arrayCallbacks)
	defer f.releaseValue(names)
	stream := f.create(0, f.callback, 0, names, sinceNow, latency, options)
	if stream == 0 {
		return nil, errors.New("FSEvents could not create a stream")
	}
	f.followers.Store(stream, func(abs string, flags uint32) { decodeFSEvent(dir, abs, flags, report) })
	discard := func() {
		f.followers.Delete(stream)
		f.invalid(stream)
		f.release(stream)
	}
	if f.setQueue(stream, f.queue); !f.start(stream) {
		discard()
		return nil, errors.New("FSEvents did not start")
	}
	return func() {
		f.stop(stream)
		discard()
	}, nil
}
