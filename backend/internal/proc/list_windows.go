package proc

import (
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Now is the present moment, by a clock that never runs ahead of the one that stamps processes.
func Now() Moment {
	var now windows.Filetime
	windows.GetSystemTimeAsFileTime(&now)
	return Moment{time: now.Nanoseconds()}
}

// AttentionOf is always Unknown: Windows does not show what a process is blocked on.
func AttentionOf(int, string) Attention { return Unknown }

func (f *Family) members() map[int]Process {
	// Members past this many are listed once others have gone.
	var list struct {
		assigned, listed uint32
		pids             [4096]uintptr
	}
	f.mu.Lock()
	if f.job != 0 {
		_ = windows.QueryInformationJobObject(f.job, windows.JobObjectBasicProcessIdList, uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil)
	}
	f.mu.Unlock()
	members := map[int]Process{}
	for _, pid := range list.pids[:list.listed] {
		_ = withProcess(int(pid), windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, func(handle windows.Handle) error {
			if p, ok := describe(int(pid), handle); ok {
				members[p.PID] = p
			}
			return nil
		})
	}
	return members
}

// describe skips a process that has ended, and the host of a console, which ends with its programs.
func describe(pid int, handle windows.Handle) (p Process, counts bool) {
	var name [windows.MAX_PATH]uint16
	length := uint32(len(name))
	_ = windows.QueryFullProcessImageName(handle, 0, &name[0], &length)
	ended, _ := windows.WaitForSingleObject(handle, 0)
	if ended == windows.WAIT_OBJECT_0 || strings.EqualFold(filepath.Base(windows.UTF16ToString(name[:])), "conhost.exe") {
		return p, false
	}
	var created, unused windows.Filetime
	var basics windows.PROCESS_BASIC_INFORMATION
	_ = windows.GetProcessTimes(handle, &created, &unused, &unused, &unused)
	_ = windows.NtQueryInformationProcess(handle, windows.ProcessBasicInformation, unsafe.Pointer(&basics), uint32(unsafe.Sizeof(basics)), nil)
	started := Moment{time: created.Nanoseconds(), pid: pid}
	return Process{PID: pid, Group: pid, parent: int(basics.InheritedFromUniqueProcessId), started: started}, true
}

// Ports lists, in order, the TCP ports on which the processes listen.
func Ports(processes []Process) []int {
	if len(processes) == 0 {
		return nil
	}
	var ports []int
	// The layouts of MIB_TCPROW_OWNER_PID and MIB_TCP6ROW_OWNER_PID, whose last field is the owner.
	for _, table := range []struct{ family, rowSize, port int }{{windows.AF_INET, 24, 8}, {windows.AF_INET6, 56, 20}} {
		for row := range slices.Chunk(listeners(table.family, table.rowSize), table.rowSize) {
			owner := int(binary.NativeEndian.Uint32(row[table.rowSize-4:]))
			if slices.ContainsFunc(processes, func(p Process) bool { return p.PID == owner }) {
				ports = append(ports, int(binary.BigEndian.Uint16(row[table.port:])))
			}
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

// listeners returns the rows of the table of listening sockets.
func listeners(family, rowSize int) []byte {
	const ownersOfListeners, countSize = 3, 4
	getTable := windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")
	for size := uint32(16 << 10); ; {
		table := make([]byte, size)
		failure, _, _ := getTable.Call(uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), 0, uintptr(family), ownersOfListeners, 0)
		switch windows.Errno(failure) {
		case windows.ERROR_SUCCESS:
			return table[countSize:][:int(binary.NativeEndian.Uint32(table))*rowSize]
		case windows.ERROR_INSUFFICIENT_BUFFER:
		default:
			return nil
		}
	}
}
