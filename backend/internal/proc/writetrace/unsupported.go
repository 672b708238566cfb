//go:build !linux || !(amd64 || arm64)

package writetrace

import (
	"errors"
	"os/exec"
)

// Check says why commands cannot be traced here.
func Check() error { return errors.New("it needs Linux on x86-64 or ARM64") }

// Start cannot start a traced program here.
func Start(*exec.Cmd, Observer) error { return Check() }
