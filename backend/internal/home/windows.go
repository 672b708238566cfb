package home

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/workspace"
)

// Windows is what the windows on this machine remember and share.
type Windows struct{ home *Home }

const (
	// claimPatience is how long an exiting process has to release its folder.
	claimPatience = 300 * time.Millisecond
	// closingPatience is how long to wait for a window that is still stopping its turns and servers.
	closingPatience = 30 * time.Second
)

// ErrOpenElsewhere means that another window has the folder, and has been asked to come to the front.
var ErrOpenElsewhere = errors.New("is open in another window")

// Recent lists the folders that the window has opened, newest first, and the one that it left open.
func (w *Windows) Recent() (folders []event.Folder, open string, err error) {
	paths, open, err := w.home.Config.Recent()
	for _, path := range paths {
		folder := event.Folder{Path: path, Name: filepath.Base(path)}
		if _, err := workspace.Open(path); err != nil {
			folder.Problem = err.Error()
		}
		folders = append(folders, folder)
	}
	return folders, open, err
}

// SetOpen notes which folder the window has open; "" is none.
func (w *Windows) SetOpen(folder string) error { return w.home.Config.SetOpen(folder) }

// Frame returns the window's last size and state.
func (w *Windows) Frame() setting.Frame { return w.home.Config.Frame() }

// ChangeFrame stores what change does to it.
func (w *Windows) ChangeFrame(change func(*setting.Frame)) error {
	return w.home.Config.ChangeFrame(change)
}

// Claim is a window's lock on a folder. Two windows on one folder would overwrite each other's drafts and unsaved text.
type Claim struct {
	root          string
	lock, closing *flock.Flock
}

// RaiseFile is written to bring a folder's window to the front. Earlier releases watch the same name.
func RaiseFile(dataDir string) string { return filepath.Join(dataDir, "window", "knock") }

// Claim locks a folder for a window, unless held already locks it. With raise, a window that has the folder comes to the front.
func (w *Windows) Claim(dir string, held *Claim, raise bool) (*Claim, error) {
	files, err := workspace.Open(dir)
	if err != nil {
		return nil, err
	} else if held != nil && held.root == files.Root() {
		return held, nil
	}
	dataDir, err := w.home.Config.WorkspaceDir(files.Root())
	if err != nil {
		return nil, err
	}
	signal := RaiseFile(dataDir)
	if err := os.MkdirAll(filepath.Dir(signal), 0o700); err != nil {
		return nil, err
	}
	locks := filepath.Dir(signal)
	claim := &Claim{files.Root(), flock.New(filepath.Join(locks, "lock")), flock.New(filepath.Join(locks, "closing"))}
	if acquire(claim.lock, claimPatience) {
		return claim, nil
	}
	// A window that is closing cannot come to the front, so this one takes its place.
	acquire(claim.closing, closingPatience)
	_ = claim.closing.Close()
	if locked, _ := claim.lock.TryLock(); locked {
		return claim, nil
	}
	if raise {
		_ = os.WriteFile(signal, []byte("\n"), 0o600) // the error below says where the folder is
	}
	return nil, fmt.Errorf("%s %w", filepath.Base(files.Root()), ErrOpenElsewhere)
}

// acquire also succeeds where the file system has no locks, since a second window is better than none.
func acquire(lock *flock.Flock, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := lock.TryLockContext(ctx, claimPatience/10)
	return !errors.Is(err, context.DeadlineExceeded)
}

// ReleaseAfter calls closeFolder and then Release. A window that asks for the folder meanwhile waits for it.
func (c *Claim) ReleaseAfter(closeFolder func() error) error {
	if c != nil {
		acquire(c.closing, claimPatience)
	}
	defer c.Release()
	return closeFolder()
}

// Release lets another window have the folder. A nil Claim has none.
func (c *Claim) Release() {
	if c != nil {
		_ = c.lock.Close() // the lock is released at exit anyway
		_ = c.closing.Close()
	}
}
