package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bottega/backend/escape"
	"bottega/backend/event"
	"bottega/backend/internal/terminal"
	"bottega/backend/internal/terminal/clip"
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

func (c *call) runningNotes(info event.Terminal) []string {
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
	return slices.Concat(notes, c.blockedNotes(), c.folderNotes(c.session.Cwd()))
}

func (c *call) endedNotes(progress terminal.Progress) []string {
	notes := []string{"Exit code: " + strconv.Itoa(*progress.Terminal.ExitCode)}
	if progress.Stopped {
		notes = append(notes, "The command was stopped before it finished.")
	} else if progress.Terminal.State == event.TerminalExited {
		notes = append(notes, "The shell exited. Your next command gets a new one with the same variables.")
	}
	notes = append(notes, c.sandboxNotes(progress)...)
	notes = append(notes, c.folderNotes(progress.Terminal.Cwd)...)
	if c.filesErr != nil {
		notes = append(notes, fmt.Sprintf("Its changes to files could not be recorded for review: %v.", c.filesErr))
	}
	if len(c.files) > 0 {
		notes = append(notes, "Changed files: "+nameFiles(c.files))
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

func nameFiles(files []event.FileLink) string {
	var names []string
	for _, file := range files[:min(len(files), maxNamed)] {
		names = append(names, fmt.Sprintf("%s (%s)", clip.Head(escape.Line(file.Path), 300), file.Status))
	}
	if more := len(files) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
