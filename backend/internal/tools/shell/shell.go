// Package shell is the Shell tool.
package shell

import (
	"context"
	_ "embed" // for the description
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/terminal"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
)

//go:embed shell.md
var description string

const (
	defaultBlock    = 30 * time.Second
	maxBlock        = 24 * time.Hour
	updateEvery     = 200 * time.Millisecond
	maxViewed       = 8000
	maxViewedLosses = 100
)

type arguments struct {
	Command             string   `json:"command"`
	Description         string   `json:"description,omitempty" jsonschema:"A few words for the user."`
	WorkingDirectory    string   `json:"working_directory,omitempty"`
	BlockUntilMS        *int64   `json:"block_until_ms,omitempty" jsonschema:"Default 30000."`
	RequiredPermissions []string `json:"required_permissions,omitempty"`
}

// Shell makes the tool that runs commands in a chat's session.
func Shell(ws *workspace.Workspace, session *terminal.Session, review Review) tool.Tool {
	return tool.Define("Shell", description, func(args arguments) (tool.Call, error) {
		c := &call{
			ws:       ws,
			session:  session,
			tracking: &tracking{ws: ws, review: review, text: args.Command, started: make(chan struct{})},
			command:  terminal.Command{Text: args.Command},
			block:    defaultBlock,
			view:     event.ToolView{Kind: event.CommandView, Subject: args.Command, Detail: args.Description},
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
		c.judged.Wants, c.privileged = wants, slices.ContainsFunc(args.RequiredPermissions, isPrivileged)
		c.judged.Exactly = c.privileged
		return tool.Call{Effects: c.judged, View: c.view, Confine: c.confine, ByRule: func() { c.command.ByRule = true }, Run: c.run}, err
	})
}

// call is one use of the tool.
type call struct {
	ws      *workspace.Workspace
	session *terminal.Session
	command terminal.Command
	block   time.Duration
	view    event.ToolView
	judged  tool.Effects
	// startedIn is the shell's folder before the call.
	startedIn string
	// privileged is set if the command must be able to run set-uid programs.
	privileged bool
	tracking   *tracking
}

func (c *call) run(ctx context.Context, update func(event.ToolView)) (tool.Result, error) {
	c.startedIn = c.session.Cwd()
	c.command.OnWait = func(notice string) {
		view := c.view
		view.Output = notice
		update(view)
	}
	job, err := c.start(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	c.wait(ctx, job, update)
	progress := job.Background()
	if progress.Terminal.ExitCode == nil {
		c.tracking.background()
		if c.block == 0 {
			progress = awaitStartup(ctx, job)
		}
	}
	notes := c.runningNotes
	if progress.Terminal.ExitCode != nil {
		<-job.Done()
		notes = c.endedNotes
	}
	view, report := c.viewOf(progress), c.tracking.report()
	view.Background, view.Files, view.Lost = progress.Terminal.ExitCode == nil, report.Files, report.Lost[:min(len(report.Lost), maxViewedLosses)]
	if view.Missing = c.missing(progress); view.Missing != "" {
		view.Dir = c.judged.Dir
	}
	result := tool.Result{Text: text(progress, append(notes(progress), report.notes()...)), View: view}
	if view.Background {
		result.Gist = "Running: " + view.Output
	}
	return result, nil
}

func (c *call) start(ctx context.Context) (job *terminal.Job, err error) {
	if dir := c.command.Dir; dir != "" && c.isSharedWithSandbox(dir) {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("the working_directory %s is not a folder, so nothing was run. Create it or name another", dir)
		}
	}
	t := c.tracking
	defer close(t.started)
	traced := c.traced()
	if traced || c.command.Access != event.ReadAccess && !t.review.ReadOnly(ctx, c.judged) {
		if t.tracked, err = t.review.Begin(ctx, c.command.Text, traced); err != nil {
			return nil, err
		}
	}
	if err := c.checkUnchanged(); err != nil {
		t.end()
		return nil, err
	}
	if traced {
		c.command.OnCall = t.observe
	}
	c.command.OnJobs, c.command.OnEnd, t.blockNew = t.leaveJobs, t.end, c.session.Watch(c.command)
	if t.job, err = c.session.Start(ctx, c.command); err != nil {
		t.end()
	}
	return t.job, err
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
