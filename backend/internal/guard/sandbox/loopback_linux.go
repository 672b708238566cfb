package sandbox

import (
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
)

// loopback is an isolated network shared by all of a workspace's sandboxed shells, so that a command in one terminal can
// reach a server in another.
type loopback struct {
	nsenter, bwrap, temp string

	mu sync.Mutex
	// holder keeps the network alive until its input closes, as it also does if we are killed. It is nil while released.
	holder *exec.Cmd
	input  io.WriteCloser
	pid    int
	closed bool
}

// shareLoopback returns nil where the system does not let one namespace be entered from another.
// Otherwise the holder also removes temp if we are killed, which we could not do ourselves.
func shareLoopback(bwrap, temp string) *loopback {
	nsenter, err := exec.LookPath("nsenter")
	if err != nil {
		return nil
	}
	l := &loopback{nsenter: nsenter, bwrap: bwrap, temp: temp}
	if try(append(l.enter(), bwrap, "--unshare-user", "--unshare-pid", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc")) != nil {
		l.close()
		return nil
	}
	return l
}

// hold needs mu.
func (l *loopback) hold() error {
	const script = `echo $$; read _ || rm -rf "$0"`
	holder := exec.Command(l.bwrap, "--unshare-user", "--unshare-net", "--dev-bind", "/", "/", "/bin/sh", "-c", script, l.temp)
	holder.Env, holder.Dir, holder.SysProcAttr = []string{}, "/", &syscall.SysProcAttr{Setsid: true}
	input, err := holder.StdinPipe()
	if err != nil {
		return err
	}
	output, err := holder.StdoutPipe()
	if err == nil {
		err = holder.Start()
	}
	if err != nil {
		return err
	}
	l.holder, l.input = holder, input
	_, err = fmt.Fscan(output, &l.pid)
	return err
}

func (l *loopback) enter() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.holder == nil && !l.closed {
		_ = l.hold() // the pid then stays 0, which nsenter refuses
	}
	return []string{l.nsenter, "--preserve-credentials", "--user", "--net", "--target", strconv.Itoa(l.pid), "--"}
}

// release ends the holder, and leaves temp as it is.
func (l *loopback) release() {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.holder != nil {
		_, _ = io.WriteString(l.input, "\n") // it may have ended already
		_ = l.input.Close()
		_ = l.holder.Wait() // its exit code is not useful
		l.holder, l.pid = nil, 0
	}
}

func (l *loopback) close() {
	if l != nil {
		l.mu.Lock()
		l.closed = true
		l.mu.Unlock()
		l.release()
	}
}
