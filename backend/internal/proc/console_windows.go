package proc

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Hold starts cmd in a pseudo-console, which package exec cannot, and keeps it from running until
// Resume. The caller must call End.
func Hold(cmd *exec.Cmd, console windows.Handle) (*Family, error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	hearInterrupts()
	created, err := createIn(console, cmd)
	if err != nil {
		return nil, &os.PathError{Op: "start", Path: cmd.Path, Err: err}
	}
	defer func() { _, _ = windows.CloseHandle(created.Thread), windows.CloseHandle(created.Process) }()
	leader, err := os.FindProcess(int(created.ProcessId))
	if err != nil {
		_ = windows.TerminateProcess(created.Process, killed)
		return nil, err
	}
	f := &Family{}
	f.follow(leader, func() *os.ProcessState {
		state, _ := leader.Wait() // the exit code says it all
		return state
	})
	if err := f.enclose(); err != nil {
		f.End()
		return nil, err
	}
	return f, nil
}

// hearInterrupts keeps Ctrl-C working for children. They would inherit that we ignore it, which we do when `bottega DIR` started us.
var hearInterrupts = sync.OnceFunc(func() {
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler").Call(0, 0)
})

func createIn(console windows.Handle, cmd *exec.Cmd) (created windows.ProcessInformation, err error) {
	attributes, err := windows.NewProcThreadAttributeList(1)
	if err != nil {
		return created, err
	}
	defer attributes.Delete()
	// This attribute's value is the handle itself, not its address.
	if err := attributes.Update(windows.PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, *(*unsafe.Pointer)(unsafe.Pointer(&console)), unsafe.Sizeof(console)); err != nil {
		return created, err
	}
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List()}
	startup.Cb = uint32(unsafe.Sizeof(startup))
	if redirected() { // the program would take our files and pipes; told to take none, it gets the console's
		startup.Flags = windows.STARTF_USESTDHANDLES
	}
	var texts [3]*uint16
	for n, text := range []string{cmd.Path, windows.ComposeCommandLine(cmd.Args), cmd.Dir} {
		if text == "" {
			continue
		}
		if texts[n], err = windows.UTF16PtrFromString(text); err != nil {
			return created, err
		}
	}
	const flags = windows.CREATE_SUSPENDED | windows.CREATE_UNICODE_ENVIRONMENT | windows.EXTENDED_STARTUPINFO_PRESENT
	err = windows.CreateProcess(texts[0], texts[1], nil, nil, false, flags, environmentBlock(cmd), texts[2], &startup.StartupInfo, &created)
	return created, err
}

func redirected() bool {
	return slices.ContainsFunc([]windows.Handle{windows.Stdin, windows.Stdout, windows.Stderr}, func(stream windows.Handle) bool {
		var mode uint32
		return windows.GetConsoleMode(stream, &mode) != nil
	})
}

func environmentBlock(cmd *exec.Cmd) *uint16 {
	env := cmd.Environ() // which keeps the last of each name, and adds SYSTEMROOT
	slices.SortFunc(env, func(a, b string) int { return strings.Compare(strings.ToUpper(a), strings.ToUpper(b)) })
	return &utf16.Encode([]rune(strings.Join(env, "\x00") + "\x00\x00"))[0]
}
