package robustio

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"bottega/internal/testkit"
)

func TestOnlyAHeldFileOnWindowsIsRetried(t *testing.T) {
	for _, c := range []struct {
		goos  string
		errno syscall.Errno
		limit time.Duration
		calls int
	}{{"windows", 32, time.Hour, 3}, {"windows", 5, time.Hour, 3}, {"windows", 5, 0, 1}, {"windows", 2, time.Hour, 1}, {"linux", 5, time.Hour, 1}} {
		calls := 0
		err := retry(c.goos, c.limit, func() error {
			if calls++; calls == 3 {
				return nil
			}
			return &os.LinkError{Err: c.errno}
		})
		if calls != c.calls || (err == nil) != (calls == 3) {
			t.Errorf("%+v: %d calls, %v", c, calls, err)
		}
	}
}

func TestElsewhereAnOpenFileIsRenamedOnceItIsClosed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "held")
	held, err := os.Create(path)
	testkit.Must(t, err)
	testkit.Must(t, Retry(func() error {
		defer held.Close()
		return os.Rename(path, path+".new")
	}))
}
