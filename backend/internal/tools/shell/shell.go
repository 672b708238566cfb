// Package shell is the Shell tool.
package shell

import (
	"context"
	_ "embed" // for the description
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/terminal"
	"bottega/backend/internal/terminal/clip"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
)

//go:embed shell.md
var description string

const (
	defaultBlock = 30 * time.Second
	maxBlock     = 24 * time.Hour
	updateEvery  = 200 * time.Millisecond
	jobsEvery    = 500 * time.Millisecond
	maxViewed    = 8000
)

// Changes starts to track the files that a command changes. An error refuses the command.
type Changes func(ctx context.Context, command string) (Tracked, error)

// Tracked is a command whose changes are being tracked.
type Tracked interface {
	// Background is called, before End, if the call returns while the command still runs.
	Background()
	// End is called once, when the command has ended, and gives the files that it changed.
	End() ([]event.FileLink, error)
}

type arguments struct {
	Command             string   `json:"command"`
	Description         string   `json:"description,omitempty" jsonschema:"A few words for the user."`
	WorkingDirectory    string   `json:"working_directory,omitempty"`
	BlockUntilMS        *int64   `json:"block_until_ms,omitempty" jsonschema:"Default 30000."`
	RequiredPermissions []string `json:"required_permissions,omitempty"`
}

// Shell makes the tool that runs commands in a chat's session.
func Shell(ws *workspace.Workspace, session *terminal.Session, changes Changes) tool.Tool {
	return tool.Define("Shell", description, func(args arguments) (tool.Call, error) {
		c := &call{
			ws:      ws,
			session: session,
			changes: changes,
			command: terminal.Command{Text: args.Command},
			block:   defaultBlock,
			view:    event.ToolView{Kind: event.CommandView, Subject: args.Command, Detail: args.Description},
		}
		if isPatch(args.Command) {
			return tool.Call{}, errPatch
		}
		if err := c.command.Check(); err != nil {
			return tool.Call{}, err
		}
		if ms := args.BlockUntilMS; ms != nil {
			if *ms < 0 {
				return tool.Call{}, errors.New("block_until_ms must be 0 or more")
			}
			c.block = time.Duration(min(*ms, maxBlock.Milliseconds())) * time.Millisecond
		}
		if args.WorkingDirectory != "" {
			c.command.Dir = locate.Meant(ws, args.WorkingDirectory)
		}
		wants, err := wantedAccess(args.RequiredPermissions)
		if err != nil {
			return tool.Call{}, err
		}
		c.judged, err = c.effects()
		c.judged.Wants = wants
		return tool.Call{Effects: c.judged, View: c.view, Confine: c.confine, Run: c.run}, err
	})
}

// call is one use of the tool.
type call struct {
	ws      *workspace.Workspace
	session *terminal.Session
	changes Changes
	command terminal.Command
	block   time.Duration
	view    event.ToolView
	judged  tool.Effects
	// startedIn is the shell's folder before the call.
	startedIn string
	// blocked are the files that the sandbox has renamed after the command.
	blocked []string

	tracking sync.Mutex // keeps Background from coming after End
	tracked  Tracked    // nil once ended
	files    []event.FileLink
	filesErr error
	blockNew func() []string // nil unless the call is waiting for the command
}

func (c *call) run(ctx context.Context, update func(event.ToolView)) (tool.Result, error) {
	c.startedIn = c.session.Cwd()
	job, err := c.start(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	c.wait(ctx, job, update)
	progress := job.Background()
	if progress.Terminal.ExitCode == nil {
		c.background()
		if c.block == 0 {
			progress = awaitStartup(ctx, job)
		}
	}
	if progress.Terminal.ExitCode == nil {
		view := c.viewOf(progress)
		view.Background = true
		return tool.Result{Text: text(progress, c.runningNotes(progress.Terminal)), View: view}, nil
	}
	<-job.Done()
	view := c.viewOf(progress)
	view.Files = c.files
	return tool.Result{Text: text(progress, c.endedNotes(progress)), View: view}, nil
}

func (c *call) start(ctx context.Context) (job *terminal.Job, err error) {
	if dir := c.command.Dir; dir != "" && c.seesAsWeDo(dir) {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("the working_directory %s is not a folder, so nothing was run. Create it or name another", dir)
		}
	}
	if c.tracked, err = c.changes(ctx, c.command.Text); err != nil {
		return nil, err
	}
	if err := c.checkUnchanged(); err != nil {
		c.end()
		return nil, err
	}
	c.command.OnJobs = c.trackJobs
	c.command.OnEnd, c.blockNew = c.end, c.session.Watch(c.command.Access)
	if job, err = c.session.Start(ctx, c.command); err != nil {
		c.end()
	}
	return job, err
}

func (c *call) background() {
	c.tracking.Lock()
	defer c.tracking.Unlock()
	c.blockProtected()
	if c.tracked != nil {
		c.tracked.Background()
	}
}

func (c *call) end() {
	c.tracking.Lock()
	defer c.tracking.Unlock()
	c.blockProtected()
	c.files, c.filesErr = c.tracked.End()
	c.tracked = nil
}

// trackJobs goes on tracking for as long as the jobs that the command left behind run.
func (c *call) trackJobs(stillRunning func() bool) {
	tracked, err := c.changes(context.Background(), c.command.Text)
	if err != nil {
		return // ending the command itself meets the same fault, and reports it
	}
	tracked.Background()
	go func() {
		defer fault.Survive("following a command's jobs")
		for stillRunning() {
			time.Sleep(jobsEvery)
		}
		_, _ = tracked.End() // review tries again by itself
	}()
}

// wait shows the command's output until it ends or is to go on in the background.
func (c *call) wait(ctx context.Context, job *terminal.Job, update func(event.ToolView)) {
	limit, refresh := time.After(c.block), time.Tick(updateEvery)
	shown := c.viewOf(job.Progress())
	update(shown)
	for {
		select {
		case <-job.Done():
			return
		case <-job.Released():
			return
		case <-limit:
			return
		case <-ctx.Done():
			job.Stop()
			return
		case <-refresh:
			if view := c.viewOf(job.Progress()); view.Output != shown.Output {
				shown = view
				update(view)
			}
		}
	}
}

func (c *call) viewOf(progress terminal.Progress) event.ToolView {
	view := c.view
	view.Terminal, view.ExitCode = progress.Terminal.ID, progress.Terminal.ExitCode
	view.Output = clip.Tail(progress.Output, maxViewed)
	return view
}
