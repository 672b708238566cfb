package shell

import (
	"fmt"
	"strconv"
	"strings"

	"bottega/backend/escape"
	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/terminal"
)

// maxNamed is how many files or ports a result names.
const maxNamed = 10

// text is the result as the model reads it: the output, and then a line for each fact about it.
func text(progress terminal.Progress, notes []string) string {
	notes = append(notes, "Terminal file: "+progress.File)
	if progress.FileErr != nil {
		notes = append(notes, fmt.Sprintf("That file could not be written: %v.", progress.FileErr))
	} else if progress.Clipped {
		notes = append(notes, "The middle of the output is left out here. Read or Grep that file for more.")
	}
	if progress.Output == "" {
		return "(no output)\n\n" + strings.Join(notes, "\n")
	}
	return progress.Output + "\n" + strings.Join(notes, "\n")
}

func (c *call) runningNotes(progress terminal.Progress) []string {
	info := progress.Terminal
	notes := []string{"The command is still running in the background. Read its terminal file to follow it; you will be told when it ends."}
	if info.State == event.TerminalWaiting {
		notes[0] = "The command is waiting for input. Add lines to its terminal file to answer, or Delete the file to end it. The user can type there too."
	}
	for _, port := range info.Ports[:min(len(info.Ports), maxNamed)] {
		notes = append(notes, "Listening on port "+strconv.Itoa(port))
	}
	if c.command.Access == event.SandboxAccess && len(info.Ports) > 0 {
		notes = append(notes, serverNote)
	}
	return append(notes, c.folderNotes(c.session.Cwd())...)
}

func (c *call) endedNotes(progress terminal.Progress) []string {
	notes := []string{"Exit code: " + strconv.Itoa(*progress.Terminal.ExitCode)}
	if progress.Stopped {
		notes = append(notes, "The command was stopped before it finished.")
	} else if progress.Terminal.State == event.TerminalExited {
		notes = append(notes, "The shell exited. Your next command gets a new one with the same variables.")
	}
	notes = append(notes, c.sandboxNotes(progress)...)
	return append(notes, c.folderNotes(progress.Terminal.Cwd)...)
}

func (r report) notes() (notes []string) {
	if len(r.blocked) > 0 {
		notes = append(notes, "The sandbox does not let commands create files that start programs, so they were renamed: "+namePaths(r.blocked)+
			". Write such a file with a file tool, which asks the user.")
	}
	if len(r.setUID) > 0 {
		notes = append(notes, "It started a set-uid program, which did not get its privileges: "+namePaths(r.setUID)+
			`. If that made it fail, call again with required_permissions ["privileged"], which asks the user.`)
	}
	if r.err != nil {
		notes = append(notes, fmt.Sprintf("Its changes to files could not be recorded for review: %v.", r.err))
	}
	if len(r.Files) > 0 {
		notes = append(notes, "Changed files: "+list(r.Files, func(file event.FileLink) string { return fmt.Sprintf("%s (%s)", namePath(file.Path), file.Status) }))
	}
	if len(r.Lost) > 0 {
		notes = append(notes, "Warning: it changed or deleted files that have no backup, so they cannot be restored: "+namePaths(r.Lost)+". Tell the user.")
	}
	return notes
}

// folderNotes names the shell's folder only when the call has changed it.
func (c *call) folderNotes(now string) []string {
	if now == c.startedIn {
		return nil
	}
	return []string{"Current folder: " + escape.Line(now)}
}

func namePath(path string) string { return clip.Head(escape.Line(path), 300) }

func namePaths(paths []string) string { return list(paths, namePath) }

func list[T any](items []T, name func(T) string) string {
	var names []string
	for _, item := range items[:min(len(items), maxNamed)] {
		names = append(names, name(item))
	}
	if more := len(items) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
