package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

func (s *Sandbox) sharesLoopback() bool { return s.Check() == nil && s.system.loopback != nil }

// Dial connects to an address on the loopback that confined commands share. It opens nothing to them.
//
// A program with threads cannot enter a user namespace, so a shell makes the connection there, and we take its socket.
func (s *Sandbox) Dial(ctx context.Context, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if !s.sharesLoopback() {
		return nil, errors.ErrUnsupported
	}
	bash, err := exec.LookPath("bash")
	if err != nil {
		return nil, err
	}
	const socket, script = 3, `exec 3<>"/dev/tcp/$1/$2" && echo && read -r _`
	words := append(s.system.loopback.enter(), bash, "--norc", "-c", script, "bottega-dial", host, port)
	shell := exec.CommandContext(ctx, words[0], words[1:]...)
	shell.Env, shell.Dir = []string{}, "/"
	input, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := shell.StdoutPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		return nil, err
	}
	defer func() {
		_ = input.Close()
		_ = shell.Wait() // its exit code is not useful
	}()
	if _, err := output.Read(make([]byte, 1)); err != nil {
		return nil, fmt.Errorf("nothing in the sandbox listens on %s", address)
	}
	return takeSocket(shell.Process.Pid, socket)
}

func takeSocket(pid, descriptor int) (net.Conn, error) {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(process)
	taken, err := unix.PidfdGetfd(process, descriptor, 0)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(taken), "socket")
	defer file.Close()
	return net.FileConn(file)
}
