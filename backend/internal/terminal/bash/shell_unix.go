//go:build linux || darwin

package bash

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/terminal/tty"
)

const (
	// orderTimeout bounds the wait for a shell to take a long order.
	orderTimeout = 10 * time.Second
	// maxProbes allows for one that is read along with the command, and for a report on its way.
	maxProbes = 5
	// abortSignal does nothing to a process that has no trap for it.
	abortSignal = syscall.SIGURG
)

// Shell is a running bash.
type Shell struct {
	*proc.Family
	config          Config
	orders, reports pipe
	// probesLeft counts down to giving up on the shell. It is 0 while no order is out.
	probesLeft atomic.Int32

	mu      sync.Mutex
	state   State    // as last reported
	overlay *overlay // as last ordered
	waiting *waiting
}

type pipe struct{ read, write *os.File }

func (p *pipe) open() (err error) {
	p.read, p.write, err = os.Pipe()
	return err
}

func (p *pipe) close() {
	_ = p.read.Close()
	_ = p.write.Close()
}

// Start starts a shell in config.State.Dir. The caller must call Follow, and End.
func Start(config Config) (*Shell, error) {
	s := &Shell{config: config, state: config.State, overlay: config.State.overlay}
	if err := s.spawn(); err != nil {
		s.orders.close()
		s.reports.close()
		return nil, fmt.Errorf("cannot start bash: %w", err)
	}
	return s, nil
}

func (s *Shell) spawn() (err error) {
	if err := cmp.Or(s.orders.open(), s.reports.open()); err != nil {
		return err
	}
	env, orders := s.config.Env, setup
	if s.config.State.variables != "" {
		env, orders = nil, setup+s.config.State.restoreLine()
	}
	cmd := s.command()
	// Without an empty HISTFILE, bash would shorten the user's history file as it starts.
	cmd.Env = slices.Concat(env, []string{"PS1=", "HISTFILE=", "PWD=" + cmd.Dir})
	if runtime.GOOS == "darwin" { // Apple's bash would start by recommending zsh, and no state brings TMPDIR
		cmd.Env = append(cmd.Env, "BASH_SILENCE_DEPRECATION_WARNING=1", "TMPDIR="+cmp.Or(loginenv.Get(s.config.Env, "TMPDIR"), "/tmp"))
	}
	s.config.TTY.Attach(cmd)
	cmd.Stdin, cmd.Stdout = s.orders.read, s.reports.write
	if s.Family, err = proc.StartBy(s.config.Start, cmd); err != nil {
		return err
	}
	if err = s.awaitWrapped(); err == nil {
		err = s.order(orders)
	}
	if err != nil {
		s.End()
	}
	return err
}

func (s *Shell) command() *exec.Cmd {
	words := slices.Concat(s.config.Wrapper, []string{s.config.Program, "--noprofile", "--norc", "--noediting", "+H", "+o", "history", "-i"})
	if s.config.Physical {
		words = append(words, "-P")
	}
	if at := slices.Index(words, proc.TerminalWord); at >= 0 {
		words[at] = strings.Replace(words[at], "/dev/tty", s.config.TTY.Name(), 1)
	}
	cmd := exec.Command(words[0], words[1:]...)
	if cmd.Dir = s.config.State.Dir; s.config.Wrapper == nil {
		cmd.Args[0] = "bash"
	}
	return cmd
}

// awaitWrapped waits until a wrapper has started bash, so that the family can tell the two apart.
func (s *Shell) awaitWrapped() error {
	if s.config.Wrapper == nil {
		return nil
	}
	if err := s.order("echo\n"); err != nil {
		return err
	}
	for deadline := time.Now().Add(orderTimeout); tty.Unread(s.reports.read) == 0; time.Sleep(time.Millisecond) {
		if !s.Lives() || time.Now().After(deadline) {
			return errors.New("the sandbox did not start")
		}
	}
	s.Unwrap()
	return nil
}

// device is the terminal's path, as the shell sees it. Bubblewrap has devices of its own.
// Seatbelt is told the real path, since kqueue cannot wait on /dev/tty.
func (s *Shell) device() string {
	if s.config.Wrapper != nil && !slices.Contains(s.config.Wrapper, proc.TerminalWord) {
		return "/dev/tty"
	}
	return s.config.TTY.Name()
}

func (s *Shell) order(lines string) error {
	_ = s.orders.write.SetWriteDeadline(time.Now().Add(orderTimeout))
	_, err := s.orders.write.WriteString(lines)
	return err
}

// Follow reports the end of each command, once its output has been delivered, and at last the
// end of the shell. Then it returns.
func (s *Shell) Follow(onReport func(Report)) {
	deliver := func(report Report) {
		s.config.TTY.Drain()
		onReport(report)
	}
	go func() {
		s.Wait()
		_, _ = s.reports.write.WriteString("\x00" + shellGone + "\x00")
	}()
	ReadReports(s.reports.read, s.config.State, func(report Report) {
		if !s.absorb(&report) {
			deliver(report)
		}
	})
	s.Signal(os.Kill) // it still lives only if its report was too long to read
	code := s.Wait()
	s.orders.close()
	s.reports.close()
	_ = os.Remove(s.config.Script)
	deliver(Report{ExitCode: code, State: s.state, Last: true})
}

// writeScript uses the last command's file again if it can, since making one costs more than most commands.
func (s *Shell) writeScript(script string) error {
	if overwrite(s.config.Script, script) == nil {
		return nil
	}
	_ = os.Remove(s.config.Script)
	if err := os.MkdirAll(filepath.Dir(s.config.Script), 0o700); err != nil {
		return err
	}
	return os.WriteFile(s.config.Script, []byte(script), 0o600)
}

// overwrite truncates last: ext4 flushes a file that is emptied and written again.
func overwrite(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.WriteAt([]byte(text), 0); err != nil {
		return err
	}
	return file.Truncate(int64(len(text)))
}

// Abort makes the shell drop the rest of its command, as soon as the program that it waits for ends.
func (s *Shell) Abort() { s.Signal(abortSignal) }

// Probe should be called periodically while a command runs.
// It kills a broken shell that accepts new orders without having reported on the last.
func (s *Shell) Probe() {
	if s.probesLeft.Load() <= 0 || tty.Unread(s.orders.read) > 0 {
		return
	}
	if s.probesLeft.Add(-1) == 0 {
		s.Signal(os.Kill)
	}
	_ = s.order("\n")
}
