//go:build linux || darwin

package proc

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"sync"
	"syscall"
)

// processGroup is what holds a family together.
type processGroup struct {
	tag uint64
	// release dismisses the watchdog.
	release func()
}

// Start starts cmd, whose standard streams must be files or nil unless it has a WaitDelay. The caller must call End.
func Start(cmd *exec.Cmd) (*Family, error) { return StartBy(nil, cmd) }

// StartBy is Start with a function in place of cmd.Start, unless that is nil.
func StartBy(start func(*exec.Cmd) error, cmd *exec.Cmd) (*Family, error) {
	if start == nil {
		start = (*exec.Cmd).Start
	}
	f := &Family{processGroup: processGroup{tag: 1<<61 | rand.Uint64()>>3}}
	cmd.Env = append(slices.Clip(cmd.Env), fmt.Sprintf("%s=%d", TagVariable, f.tag))
	ownSession(cmd)
	shieldFromIgnoredSignals()
	if err := start(cmd); err != nil {
		return nil, err
	}
	attachTag(cmd.Process.Pid, f.tag)
	f.startWatchdog()
	f.followCommand(cmd)
	return f, nil
}

// Signal sends a signal to the main program, unless it has ended.
func (f *Family) Signal(s os.Signal) { _ = f.main.Signal(s) }

// shieldFromIgnoredSignals keeps Ctrl-C working for children when we were started with nohup or
// `&`. They would inherit an ignored signal, but not one that we catch and drop.
var shieldFromIgnoredSignals = sync.OnceFunc(func() {
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGHUP} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
})

// startWatchdog starts a small process that kills the family if we die first, which it detects when its input closes.
// If it cannot start, the family has no watchdog.
func (f *Family) startWatchdog() {
	// It closes the exit pipe as soon as no process is left, because edits until then are attributed to the family.
	script := `read _; for _ in 1 2 3; do found=$(` + findTagged + `); [ -n "$found" ] || exec 3>&-; kill -9 $found; done`
	watchdog := helper("bottega-watchdog", script, strconv.FormatUint(f.tag, 10))
	_, keptOpen, leave := joinExitPipe()
	watchdog.ExtraFiles, f.release = []*os.File{keptOpen}, leave
	if _, err := watchdog.StdinPipe(); err == nil && watchdog.Start() == nil {
		f.release = func() {
			dismissHelper(watchdog) // which closes its input
			leave()
		}
	}
}

// Unwrap is for a leader that starts the real program, and exits when that does. It must be called
// when that program is running and has started nothing, and before the family is shared.
func (f *Family) Unwrap() {
	children := map[int]int{}
	for _, p := range list() {
		children[p.parent] = p.PID
	}
	for pid := children[f.PID()]; pid != 0; pid = children[pid] {
		attachTag(pid, f.tag) // it may have been born before the leader had the tag
		if found, err := os.FindProcess(pid); err == nil {
			f.main, f.frame = found, append(f.frame, pid)
		}
	}
}

func (f *Family) members() map[int]Process {
	all, ours, members := map[int]Process{}, map[int]bool{}, map[int]Process{}
	// Once the leader has exited, an unrelated process may reuse its id and start a session with it.
	leaderLives := f.Lives()
	for _, p := range list() {
		all[p.PID] = p
		ours[p.PID] = leaderLives && p.session == f.leader.Pid || hasTag(p.PID, f.tag)
	}
	for pid, p := range all {
		if inherits(all, p, func(p Process) bool { return ours[p.PID] }) {
			members[pid] = p
		}
	}
	return members
}

func ownSession(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
}

// end ignores errors: the process has ended already, or is not ours to end.
func end(pid int, force bool) {
	if force {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		return
	}
	_ = syscall.Kill(pid, syscall.SIGTERM)
	_ = syscall.Kill(pid, syscall.SIGCONT) // a stopped process would not handle the signal
}
