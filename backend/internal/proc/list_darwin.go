package proc

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// findTagged is a shell command that prints the id of each process whose tag is $1.
const findTagged = `ps -axEww -o pid= -o command= | awk -v tag="$1" 'index($0, "` + TagVariable + `=" tag) { print $1 }'`

// attachTag has nothing to add to the environment, which is all that carries the tag here.
func attachTag(int, uint64) {}

func hasTag(pid int, tag uint64) bool {
	arguments, _ := unix.SysctlRaw("kern.procargs2", pid)
	return bytes.Contains(arguments, fmt.Appendf(nil, "\x00%s=%d\x00", TagVariable, tag))
}

// Now is the present moment.
func Now() Moment { return Moment{time: time.Now().UnixMicro()} }

func list() []Process {
	const zombie = 5
	var processes []Process
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	for _, entry := range table {
		pid := int(entry.Proc.P_pid)
		if session, err := unix.Getsid(pid); err == nil && entry.Proc.P_stat != zombie {
			processes = append(processes, Process{
				PID:     pid,
				Group:   int(entry.Eproc.Pgid),
				parent:  int(entry.Eproc.Ppid),
				session: session,
				started: Moment{time: entry.Proc.P_starttime.Nano() / 1000, pid: pid},
			})
		}
	}
	return processes
}

// AttentionOf is always Unknown: macOS does not show what a process is blocked on.
func AttentionOf(int, string) Attention { return Unknown }

// Ports lists, in order, the TCP ports on which the processes listen.
func Ports(processes []Process) []int {
	if len(processes) == 0 {
		return nil
	}
	var pids []string
	for _, p := range processes {
		pids = append(pids, strconv.Itoa(p.PID))
	}
	// lsof fails when it finds nothing.
	listing, _ := exec.Command("/usr/sbin/lsof", "-nPba", "-iTCP", "-sTCP:LISTEN", "-Fn", "-p", strings.Join(pids, ",")).Output()
	var ports []int
	for field := range strings.FieldsSeq(string(listing)) {
		if port, err := strconv.Atoi(field[strings.LastIndexByte(field, ':')+1:]); err == nil {
			ports = append(ports, port)
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}
