// Package detach starts a window as an independent process.
package detach

import "syscall"

// Attributes keep Ctrl-C in the parent's console from reaching the new process.
func Attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
