package proc

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// The tag is kept as the limit on file locks. Linux has ignored that limit since 2.4, every child
// inherits it, and unlike the environment it survives `env -i` and a daemon's change of title.

// findTagged is a shell command that prints the id of each process whose tag is $1.
const findTagged = `grep -ls "^Max file locks  *$1 " /proc/[0-9]*/limits | cut -d/ -f3`

// attachTag fails under a hard limit. The family is then known by session and descent alone.
func attachTag(pid int, tag uint64) {
	_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: tag, Max: unix.RLIM_INFINITY}, nil)
}

func hasTag(pid int, tag uint64) bool {
	var limit unix.Rlimit
	return unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil && limit.Cur == tag
}

// Now is the present moment.
func Now() Moment {
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime)
	const tick = 10_000_000 // nanoseconds; /proc counts in hundredths of a second
	load := readSmall("/proc/loadavg")
	return Moment{time: uptime.Nano() / tick, pid: number(load[strings.LastIndexByte(load, ' ')+1:])}
}

func list() []Process {
	var processes []Process
	for _, name := range names("/proc") {
		if pid := number(name); pid > 0 {
			if p, ok := parseStat(pid, readSmall("/proc/"+name+"/stat")); ok {
				processes = append(processes, p)
			}
		}
	}
	return processes
}

func parseStat(pid int, stat string) (p Process, alive bool) {
	const state, parent, group, session, threads, startTime = 0, 1, 2, 3, 17, 19
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startTime || fields[state] == "Z" && number(fields[threads]) <= 1 {
		return Process{}, false
	}
	started, _ := strconv.ParseInt(fields[startTime], 10, 64)
	return Process{
		PID:     pid,
		Group:   number(fields[group]),
		parent:  number(fields[parent]),
		session: number(fields[session]),
		started: Moment{time: started, pid: pid},
	}, true
}

// readSmall reads the start of a file in a third of the system calls of os.ReadFile.
// It returns "" when it cannot.
func readSmall(path string) string {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	var buffer [1024]byte
	n, _ := unix.Read(fd, buffer[:])
	return string(bytes.TrimSpace(buffer[:max(n, 0)]))
}

func names(dir string) []string {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	found, _ := folder.Readdirnames(0)
	return found
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// OfThread returns the id of the process that a thread belongs to, or 0 if it has ended.
func OfThread(thread int) int {
	_, rest, _ := strings.Cut(readSmall("/proc/"+strconv.Itoa(thread)+"/status"), "\nTgid:\t")
	id, _, _ := strings.Cut(rest, "\n")
	return number(id)
}

// Origin tells when the process began that a thread is, or descends from, and that the family's main
// program started. It is false for the main program itself. An orphan is its own origin.
func (f *Family) Origin(thread int) (began Moment, found bool) {
	for pid := OfThread(thread); pid > 1 && !slices.Contains(f.frame, pid); {
		p, alive := parseStat(pid, readSmall("/proc/"+strconv.Itoa(pid)+"/stat"))
		if !alive || !hasTag(pid, f.tag) {
			break
		}
		began, found, pid = p.started, true, p.parent
	}
	return began, found
}
