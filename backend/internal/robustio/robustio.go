// Package robustio retries what Windows refuses while another program, such as an antivirus, has a file open.
package robustio

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

const patience = 2 * time.Second

// Rename is os.Rename, retried.
func Rename(from, to string) error { return Retry(func() error { return os.Rename(from, to) }) }

// Retry calls change until its file is not held, for two seconds at most. Other systems have no such failure.
func Retry(change func() error) error { return retry(runtime.GOOS, patience, change) }

func retry(goos string, limit time.Duration, change func() error) error {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	start := time.Now()
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := change()
		if held := errors.Is(err, accessDenied) || errors.Is(err, sharingViolation); goos != "windows" || !held || time.Since(start) >= limit {
			return err
		}
		time.Sleep(pause)
	}
}
