//go:build amd64 || arm64

package writetrace

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

// Check says why commands cannot be traced here, if so. The first call tries it out.
func Check() error {
	_, err := probe()
	return err
}

// Start starts cmd, and passes its and its descendants' calls to observe until the last process ends.
// None of them can gain privileges. If we die, their writes fail.
func Start(cmd *exec.Cmd, observe Observer) error {
	ownCalls, err := probe()
	if err != nil {
		return err
	}
	return onFilteredThread(ownCalls, func(n notification) { n.decode(observe) }, cmd.Start)
}

// probe traces one call of our own, and returns the address from which Go makes system calls.
var probe = sync.OnceValues(func() (address uint64, err error) {
	heard := make(chan uint64, 1)
	listen := func(n notification) {
		n.decode(func(call Call) {
			if call.Path == os.DevNull && len(heard) == 0 {
				heard <- n.instruction
			}
		})
	}
	err = onFilteredThread(0, listen, func() error {
		file, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
		return errors.Join(err, file.Close())
	})
	switch {
	case errors.Is(err, unix.EBUSY):
		return 0, errors.New("another program, such as a container or another Bottega, is already tracing this process")
	case err != nil:
		return 0, fmt.Errorf("the kernel does not allow seccomp notifications (%w); it needs Linux 5.6 or later", err)
	case len(heard) == 0:
		return 0, errors.New("the system does not let Bottega read the memory of the processes that it starts")
	}
	return <-heard, nil
})

// onFilteredThread runs work on a thread that has the filter and ends afterwards. A filter belongs
// to a thread and passes to its children, so no launcher is needed between fork and exec.
func onFilteredThread(ownCalls uint64, handle func(notification), work func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() == os.Getpid() { // the main thread never ends, so it is held while another is used
			defer runtime.UnlockOSThread()
			done <- onFilteredThread(ownCalls, handle, work)
			return
		}
		listener, err := installFilter(ownCalls)
		if err == nil {
			go listener.serve(handle)
			err = work()
		}
		done <- err
	}()
	return <-done
}
