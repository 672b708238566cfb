package engine

import (
	"errors"
	"path/filepath"
	"sync"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/guard/readonly"
	"bottega/backend/internal/review"
	"bottega/backend/internal/sourcecontrol"
	"bottega/backend/internal/store"
	"bottega/backend/internal/terminal"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/git"
	"bottega/backend/internal/workspace/watch"
)

// Purpose says how much of a workspace to start.
type Purpose int

// The purposes for which a workspace is opened.
const (
	// ForReview is one look at the pending changes, or one decision. Nothing runs in the background.
	ForReview Purpose = iota
	// ForRun is turns with nobody to answer approvals.
	ForRun
	// ForWindow is turns with the user at hand.
	ForWindow
)

// Options say how to open a workspace.
type Options struct {
	Purpose Purpose
	// Approve, when set, takes the place of the setting.
	Approve event.Approve
	// Trust lets the programs that the workspace now defines run, without storing that.
	Trust bool
	// OnEvent gets every event, in order. It must be quick, and must not call the Workspace.
	OnEvent func(event.Event)
}

// Workspace is an open folder with its chats, review and terminals. It is safe for concurrent use.
type Workspace struct {
	home      *Home
	options   Options
	files     *workspace.Workspace
	guard     *guard
	dataDir   string
	bus       bus
	briefer   briefer
	list      fileList
	watcher   *watch.Watcher // nil ForReview
	review    *review.Review
	terminals *terminal.Set
	store     *store.Chats
	chats     *chat.Set
	index     indexing
	languages languages
	mcp       mcpServers
	web       webAccess
	editor    editing
	repo      *sourcecontrol.Desk
	// settingsFollowers hear of each write to the settings file.
	settingsFollowers []func()
	// closers end the parts that openParts began.
	closers []func()
	// keys are the API keys that have been used, which commands and the log must not see.
	keys sync.Map
	// typed holds, by terminal, the typedCommand that is still running there.
	typed sync.Map
	// working holds, by chat, its workingSet.
	working sync.Map
	// pendingUnderOldPaths looks only once, since it reads a file for every folder ever opened.
	pendingUnderOldPaths func() []string
}

// Open opens the folder dir.
func (h *Home) Open(dir string, options Options) (*Workspace, error) {
	files, err := workspace.Open(dir)
	if err != nil {
		return nil, err
	}
	w := &Workspace{home: h, options: options, files: files, bus: bus{deliver: options.OnEvent}}
	w.pendingUnderOldPaths = sync.OnceValue(w.findPendingUnderOldPaths)
	if w.dataDir, err = h.dataDirOf(h.config.KnownAs(files.Root(), dir)); err != nil {
		return nil, err
	}
	if w.store, err = store.OpenChats(w.dataDir); err != nil {
		return nil, err
	}
	if err := w.openReview(); err != nil {
		return nil, errors.Join(err, w.store.Close())
	}
	w.guard = w.newGuard()
	w.terminals = w.newTerminals()
	w.chats = chat.NewSet(chat.Options{
		Host:    chatHost{w},
		Store:   w.store,
		LockDir: filepath.Join(w.dataDir, "running"),
	})
	w.openParts()
	return w, nil
}

// openParts must be quick: a part does its slow work in the background, or when it is first used.
func (w *Workspace) openParts() {
	w.openList()
	w.openIndex()
	w.openLanguages()
	w.openMcp()
	w.openWeb()
	w.openEditor()
	w.openRepository()
	w.followSettings()
}

// onClose is for openParts. end runs once the turns have ended, beside those of the other parts.
func (w *Workspace) onClose(end func()) { w.closers = append(w.closers, sync.OnceFunc(end)) }

func (w *Workspace) openReview() (err error) {
	options := review.Options{Workspace: w.files, Dir: w.dataDir, UserBusy: w.userBusySince}
	if w.options.Purpose != ForReview {
		w.watcher = watch.New(w.files, w.dataDir)
		options.Watcher = w.watcher
	}
	if w.options.Purpose == ForWindow {
		options.OnChange = func() { w.bus.publish(event.Event{Type: event.ReviewChanged}) }
		w.watcher.Subscribe(func(paths []string) {
			w.bus.publish(event.Event{Type: event.FilesChanged, Paths: paths})
		})
	}
	if w.review, err = review.Open(options); err != nil {
		w.closeWatcher()
		return err
	}
	if w.options.Purpose == ForWindow { // a run leaves both cores to its first message
		w.watcher.Start()
		w.review.Prepare()
	}
	return nil
}

func (w *Workspace) terminalsDir() string { return filepath.Join(w.dataDir, "terminals") }

func (w *Workspace) newTerminals() *terminal.Set {
	terminals := terminal.NewSet(terminal.Options{
		Dir:  w.terminalsDir(),
		Root: w.files.Root(),
		Secrets: func() (keys []string) {
			for key := range w.keys.Range {
				keys = append(keys, key.(string))
			}
			return keys
		},
		Sandbox:         w.guard.sandbox,
		ReadEnvironment: func(env []string) []string { return readonly.Environment(env, w.files.Root()) },
		OnChange:        w.terminalChanged,
		OnClose:         w.terminalClosed,
		OnForget:        w.forgetChat,
	})
	if w.options.Purpose == ForWindow {
		terminals.Warm()
	}
	return terminals
}

// Folder describes the workspace as it is now.
func (w *Workspace) Folder() event.Folder {
	folder := event.Folder{Path: w.files.Root(), Name: filepath.Base(w.files.Root())}
	if err := w.files.Check(); err != nil {
		folder.Problem = err.Error()
	} else if repo := git.Open(folder.Path); repo != nil {
		folder.Branch = repo.Branch()
	}
	return folder
}

// Close stops every turn and ends every process that the workspace started.
func (w *Workspace) Close() error {
	w.chats.Close()
	var closing sync.WaitGroup
	for _, end := range w.closers {
		closing.Go(fault.Contained("closing a part of the workspace", end))
	}
	closing.Wait()
	w.terminals.Close()
	w.guard.sandbox.Close()
	err := errors.Join(w.review.Close(), w.store.Close())
	w.closeWatcher()
	return err
}

func (w *Workspace) closeWatcher() {
	if w.watcher != nil {
		w.watcher.Close()
	}
}

// WindowState is what the window last saved for this workspace, or "".
func (w *Workspace) WindowState() (string, error) { return w.store.WindowState() }

// SetWindowState keeps the window's drafts, tabs and layout.
func (w *Workspace) SetWindowState(state string) error { return w.store.SetWindowState(state) }
