// Package proc tracks a program and all its descendants, even those that detach.
package proc

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"bottega/backend/internal/chans"
)

// TagVariable names the family in the environment of its processes.
const TagVariable = "BOTTEGA_TERMINAL"

const (
	// Grace is how long a process has to end by itself before it is killed.
	Grace = time.Second
	// patience bounds the wait for processes that cannot be killed, such as root's.
	patience = 3 * time.Second
)

// Process is a live process.
type Process struct {
	PID             int
	Group           int
	parent, session int
	started         Moment
}

// Moment is a place in the order in which processes start. The zero value precedes them all.
type Moment struct {
	time int64
	pid  int // orders starts that the clock cannot tell apart
}

// After reports whether m is the later of the two.
func (m Moment) After(other Moment) bool {
	return m.time > other.time || m.time == other.time && m.pid > other.pid
}

// Family is a program that leads a session, or on Windows a job, of its own, and all that it starts.
type Family struct {
	leader *os.Process
	// main is the leader, or the program that the leader wraps. frame is the chain of processes from the leader to main.
	main   *os.Process
	frame  []int
	exited chan struct{}
	code   int
	processGroup
}

// follow records the leader, and its end when wait returns.
func (f *Family) follow(leader *os.Process, wait func() *os.ProcessState) {
	f.leader, f.main, f.frame, f.exited = leader, leader, []int{leader.Pid}, make(chan struct{})
	go func() {
		f.code = exitCode(wait())
		close(f.exited)
	}()
}

// followCommand is follow for a command that has started.
func (f *Family) followCommand(cmd *exec.Cmd) {
	f.follow(cmd.Process, func() *os.ProcessState {
		_ = cmd.Wait() // the exit code says it all
		return cmd.ProcessState
	})
}

// exitCode follows the shell's custom for a death by signal.
func exitCode(state *os.ProcessState) int {
	if state == nil {
		return -1
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// PID is the main program's process id.
func (f *Family) PID() int { return f.main.Pid }

// Wait waits for the leader to end, and returns its exit code.
func (f *Family) Wait() int {
	<-f.exited
	return f.code
}

// Lives reports whether the leader is still running.
func (f *Family) Lives() bool { return !chans.Closed(f.exited) }

// Since lists the processes, the main program and its wrappers aside, that started after a moment and do not
// descend from an older one: a server's new worker belongs to the server.
func (f *Family) Since(moment Moment) []Process {
	members := f.members()
	for _, pid := range f.frame {
		delete(members, pid)
	}
	var fresh []Process
	for _, p := range members {
		if !inherits(members, p, func(p Process) bool { return !p.started.After(moment) }) {
			fresh = append(fresh, p)
		}
	}
	return fresh
}

// inherits tells whether p or one of its ancestors among some processes has a trait.
func inherits(among map[int]Process, p Process, trait func(Process) bool) bool {
	for range len(among) { // a list made over time may hold a cycle
		if trait(p) {
			return true
		}
		parent, ok := among[p.parent]
		if !ok {
			break
		}
		p = parent
	}
	return false
}

// End ends the leader and all the others, and waits for that. It must be called only once.
func (f *Family) End() {
	f.Signal(syscall.SIGHUP)
	overdue := time.AfterFunc(Grace, func() { f.Signal(os.Kill) })
	defer overdue.Stop()
	Terminate(func() ([]Process, bool) {
		leaderLives := f.Lives()
		return f.Since(Moment{}), leaderLives
	})
	f.release()
}

// Terminate asks the processes that find returns to end, and kills them after Grace. It keeps
// looking, since they may start others, until there are none and find expects no more.
func Terminate(find func() (found []Process, more bool)) {
	asked := map[int]bool{}
	start := time.Now()
	for pause := time.Millisecond; time.Since(start) < patience; pause = min(2*pause, 25*time.Millisecond) {
		found, more := find()
		if len(found) == 0 && !more {
			return
		}
		for _, p := range found {
			if overdue := time.Since(start) > Grace; overdue || !asked[p.PID] {
				end(p.PID, overdue)
				asked[p.PID] = true
			}
		}
		time.Sleep(pause)
	}
}
