package proc

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Ports lists, in order, the TCP ports on which the processes listen.
func Ports(processes []Process) []int {
	var ports []int
	sockets, holder := socketsOf(processes)
	if len(sockets) == 0 {
		return nil
	}
	for _, table := range []string{"tcp", "tcp6"} {
		data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/net/%s", holder, table))
		for line := range strings.Lines(string(data)) {
			const address, state, inode, listening = 1, 3, 9, "0A"
			fields := strings.Fields(line)
			if len(fields) > inode && fields[state] == listening && sockets[fields[inode]] {
				_, hex, _ := strings.Cut(fields[address], ":")
				port, _ := strconv.ParseUint(hex, 16, 16)
				ports = append(ports, int(port))
			}
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

// socketsOf returns the inodes of the processes' sockets, and one process that holds some.
func socketsOf(processes []Process) (inodes map[string]bool, holder int) {
	inodes = map[string]bool{}
	for _, p := range processes {
		dir := fmt.Sprintf("/proc/%d/fd/", p.PID)
		for _, fd := range names(dir) {
			target, _ := os.Readlink(dir + fd)
			if inode, ok := strings.CutPrefix(target, "socket:["); ok {
				inodes[strings.TrimSuffix(inode, "]")], holder = true, p.PID
			}
		}
	}
	return inodes, holder
}
