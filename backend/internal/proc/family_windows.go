package proc

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// killed is the exit code of a process that we end, as a shell would report it elsewhere.
const killed = 137

// processGroup is a job object. No member can leave it, and the system ends them all if we die.
type processGroup struct {
	mu  sync.Mutex
	job windows.Handle // 0 once released
}

// StartBy is Start, since nothing is traced here.
func StartBy(_ func(*exec.Cmd) error, cmd *exec.Cmd) (*Family, error) { return Start(cmd) }

// Start starts cmd, whose standard streams must be files or nil unless it has a WaitDelay. The caller must call End.
func Start(cmd *exec.Cmd) (*Family, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	if extension := strings.ToLower(filepath.Ext(cmd.Path)); extension == ".cmd" || extension == ".bat" {
		line, err := batchLine(cmd.Path, cmd.Args[1:])
		if err != nil {
			return nil, err
		}
		cmd.Path, cmd.SysProcAttr.CmdLine = filepath.Join(cmp.Or(os.Getenv("SystemRoot"), `C:\Windows`), "System32", "cmd.exe"), line
	}
	// It is held until it is in the job, so that it starts nothing outside.
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	if _, err := windows.GetConsoleCP(); err != nil { // with no console of ours to share, it would open a window
		cmd.SysProcAttr.CreationFlags |= windows.CREATE_NO_WINDOW
	}
	if cmd.Env == nil {
		cmd.Env = []string{} // as elsewhere, it inherits no variables
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	f := &Family{}
	f.followCommand(cmd)
	err := f.enclose()
	if err == nil {
		err = f.Resume()
	}
	if err != nil {
		f.End()
		return nil, err
	}
	return f, nil
}

// enclose puts the leader in a new job.
func (f *Family) enclose() (err error) {
	if f.job, err = windows.CreateJobObject(nil, nil); err != nil {
		return fmt.Errorf("cannot create a job object: %w", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return errors.Join(err, withProcess(f.leader.Pid, windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, func(leader windows.Handle) error {
		return windows.AssignProcessToJobObject(f.job, leader)
	}))
}

// Resume lets a leader run that was started by Hold.
func (f *Family) Resume() error {
	return withProcess(f.leader.Pid, windows.PROCESS_SUSPEND_RESUME, func(leader windows.Handle) error {
		if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(leader)); status != 0 {
			return windows.NTStatus(status)
		}
		return nil
	})
}

// Signal ends the main program, whatever the signal: Windows has no way to ask.
func (f *Family) Signal(os.Signal) {
	_ = f.main.WithHandle(func(uintptr) { end(f.main.Pid, true) }) // the handle keeps the id from being reused
}

func (f *Family) release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.job != 0 {
		_ = windows.CloseHandle(f.job)
		f.job = 0
	}
}

// end ignores errors: the process has ended already, or is not ours to end.
func end(pid int, _ bool) {
	_ = withProcess(pid, windows.PROCESS_TERMINATE, func(process windows.Handle) error { return windows.TerminateProcess(process, killed) })
}

func withProcess(pid int, rights uint32, use func(windows.Handle) error) error {
	process, err := windows.OpenProcess(rights, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	return use(process)
}

// Witness does nothing on Windows, where the system ends our jobs when we die.
func Witness(string) (dismiss func()) { return func() {} }

// AwaitWitness does nothing on Windows.
func AwaitWitness(string) {}
