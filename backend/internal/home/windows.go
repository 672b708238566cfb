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

// claimPatience lets a window that is just closing give up its folder.
const claimPatience = 300 * time.Millisecond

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

// Frame is how a window was last left.
func (w *Windows) Frame() setting.Frame { return w.home.Config.Frame() }

// ChangeFrame stores what change does to it.
func (w *Windows) ChangeFrame(change func(*setting.Frame)) error {
	return w.home.Config.ChangeFrame(change)
}

// Claim is a window's hold on a folder. Two windows on one would overwrite each other's drafts and unsaved text.
type Claim struct {
	root string
	lock *flock.Flock
}

// RaiseFile is written to bring a folder's window to the front. Earlier releases watch the same name.
func RaiseFile(dataDir string) string { return filepath.Join(dataDir, "window", "knock") }

// Claim takes a folder for a window, unless held is on it already. With raise, a window that has it comes to the front.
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
	claim := &Claim{files.Root(), flock.New(filepath.Join(filepath.Dir(signal), "lock"))}
	ctx, cancel := context.WithTimeout(context.Background(), claimPatience)
	defer cancel()
	// Where the file system has no locks, a second window is better than none.
	if _, err := claim.lock.TryLockContext(ctx, claimPatience/10); !errors.Is(err, context.DeadlineExceeded) {
		return claim, nil
	}
	if raise {
		_ = os.WriteFile(signal, []byte("\n"), 0o600) // the error below says where the folder is
	}
	return nil, fmt.Errorf("%s %w", filepath.Base(files.Root()), ErrOpenElsewhere)
}

// Release lets another window have the folder. A nil Claim has none.
func (c *Claim) Release() {
	if c != nil {
		_ = c.lock.Close() // it ends with the process at the latest
	}
}
