//go:build unix

// Package detach starts a window as an independent process.
package detach

import "syscall"

// Attributes let a process outlive the terminal of the one that starts it.
func Attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
