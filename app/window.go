package app

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"bottega/backend/engine"
	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/rpc"
)

// window is the state behind the page: at most one open folder.
type window struct {
	home     *engine.Home
	startDir string
	reopen   bool
	theme    atomic.Value
	ctx      atomic.Pointer[context.Context]
	start    sync.Once
	notifier notifier
	server   rpc.Server
	// local outlives any folder, so that a download or a server goes on across a switch.
	local *engine.LocalModels
	// emit sends the page an event.
	emit func(name string, data ...any)

	// switching is held while a folder opens or closes.
	switching sync.Mutex
	claim     *engine.Claim
	folder    atomic.Pointer[openFolder]
	// quitAsked is set while the page asks whether to quit, and stays set once the answer is yes.
	quitAsked atomic.Bool
}

type openFolder struct {
	*engine.Workspace
	path string
	// cancel ends the calls that wait on the folder.
	cancel context.CancelFunc
}

func newWindow(home *engine.Home) *window {
	w := &window{home: home, local: home.LocalModels()}
	w.emit = func(name string, data ...any) { runtime.EventsEmit(w.context(), name, data...) }
	w.server.Register(context.Background(), "", w.services()...)
	return w
}

func (w *window) services() []rpc.Services {
	return []rpc.Services{w.home.Services(), {"": {windowAPI{w}}, "LocalModel": {w.local}, "PredictionModel": {w.local.Prediction}}}
}

func (w *window) folderServices(f *engine.Workspace) []rpc.Services {
	return []rpc.Services{f.Services(), {"": {diskAPI{f}, checkoutsAPI{w, f}}}}
}

// checkoutsAPI is the service that routes calls to a folder's worktrees.
type checkoutsAPI struct {
	w *window
	f *engine.Workspace
}

// OpenCheckout has the calls that name a worktree's path answered, until it is removed or the folder closes.
func (a checkoutsAPI) OpenCheckout(path string) error {
	worktree, lifetime, err := a.f.Checkout(path)
	if err == nil {
		a.w.server.Register(lifetime, path, a.w.folderServices(worktree)...)
	}
	return err
}

func (w *window) context() context.Context { return *w.ctx.Load() }

// openFolder leaves the open folder as it is when dir cannot be opened. With raise, a window that has dir comes to the front.
func (w *window) openFolder(dir string, raise bool) (event.Folder, error) {
	w.switching.Lock()
	defer w.switching.Unlock()
	claim, err := w.home.Claim(dir, w.claim, raise)
	if err != nil {
		return event.Folder{}, err
	}
	workspace, err := w.home.Open(dir, engine.Options{Purpose: engine.ForClients})
	if err != nil {
		if claim != w.claim {
			claim.Release()
		}
		return event.Folder{}, err
	}
	folder := workspace.Folder()
	ctx, cancel := context.WithCancel(context.Background())
	w.server.Register(ctx, folder.Path, w.folderServices(workspace)...)
	closing := w.folder.Swap(&openFolder{workspace, folder.Path, cancel}).close()
	w.hold(claim)
	workspace.OnKnock(func() { go fault.Contained("raising the window", w.comeToFront)() })
	runtime.WindowSetTitle(w.context(), folder.Name+" – Bottega")
	// The folder is open even if the recent list cannot be written.
	if err := errors.Join(closing, w.home.SetOpen(folder.Path)); err != nil {
		fault.Log("opening %s: %v", folder.Path, err)
	}
	return folder, nil
}

func (w *window) closeFolder() error {
	w.switching.Lock()
	defer w.switching.Unlock()
	claim := w.claim
	w.claim = nil
	return claim.ReleaseAfter(w.folder.Swap(nil).close)
}

func (w *window) hold(claim *engine.Claim) {
	if claim != w.claim {
		w.claim.Release()
		w.claim = claim
	}
}

func (w *window) comeToFront() {
	runtime.WindowShow(w.context())
	runtime.WindowUnminimise(w.context())
}

// showTheme makes the native parts match the page, unless they do already.
func (w *window) showTheme(theme event.Theme) {
	if w.theme.Swap(theme) != theme {
		setNativeTheme(w.context(), theme)
	}
}

func (f *openFolder) close() error {
	if f == nil {
		return nil
	}
	f.cancel()
	return f.Close()
}

// mayQuit hands the first request to the page, which saves its drafts and asks about running work.
// A second goes through, so that a page that has hung cannot hold the window open.
func (w *window) mayQuit() bool {
	if w.folder.Load() == nil || w.quitAsked.Swap(true) {
		return true
	}
	w.command("quit")
	return false
}

func (w *window) quit() {
	w.quitAsked.Store(true)
	runtime.Quit(w.context())
}

// command runs one of the page's commands.
func (w *window) command(id string) { w.emit("command", id) }
