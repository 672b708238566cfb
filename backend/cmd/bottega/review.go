package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"bottega/backend/engine"
	"bottega/backend/escape"
	"bottega/backend/event"
	"bottega/backend/plural"
)

const forceUsage = "continue even if that discards an edit that is, or may be, your own"

func newReview() *cobra.Command {
	command := &cobra.Command{
		Use:   "review",
		Short: "List, show, accept or reject the agent's changes",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("choose a subcommand: list, diff, check, accept, reject or undo")
		},
	}
	command.AddCommand(newList(), newDiff(), newCheck(), newAccept(), newReject(), newUndo())
	return command
}

func newList() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List the pending changes", Args: cobra.NoArgs}
	asJSON := command.Flags().Bool("json", false, "print a JSON array of path, status and hunks")
	scopeOf := chatFlag(command)
	command.RunE = reviewing(func(workspace *engine.Workspace, _ []string) error {
		scope, err := scopeOf(workspace)
		if err != nil {
			return err
		}
		pending, err := workspace.PendingIn(command.Context(), scope)
		if err != nil {
			return err
		}
		for _, warning := range pending.Warnings {
			warn(command, warning)
		}
		if *asJSON {
			return listJSON(command, pending.Files)
		}
		return listTable(command, pending.Files)
	})
	return command
}

func reviewing(work func(*engine.Workspace, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		return inWorkspace(command, engine.Options{Purpose: engine.ForReview}, func(w *engine.Workspace) error {
			for _, warning := range w.PendingElsewhere() {
				warn(command, warning)
			}
			return work(w, args)
		})
	}
}

func warn(command *cobra.Command, warning string) {
	fmt.Fprintln(command.ErrOrStderr(), "warning:", escape.Line(warning))
}

// chatFlag adds --chat, and returns a function that reads it.
func chatFlag(command *cobra.Command) func(*engine.Workspace) (event.Scope, error) {
	chat := command.Flags().String("chat", "", "only the changes of the chat with this `ID`")
	return func(workspace *engine.Workspace) (scope event.Scope, err error) {
		if command.Flag("chat").Changed && *chat == "" {
			return scope, errors.New("--chat needs a chat's ID")
		} else if *chat != "" {
			scope.Chat, err = findChat(workspace, *chat)
		}
		return scope, err
	}
}

func listJSON(command *cobra.Command, files []event.PendingFile) error {
	type row struct {
		Path      string           `json:"path"`
		Status    event.FileStatus `json:"status"`
		Hunks     int              `json:"hunks"`
		Unknown   bool             `json:"unknown,omitempty"`
		Committed bool             `json:"committed,omitempty"`
	}
	rows := []row{}
	for _, file := range files {
		rows = append(rows, row{file.Path, file.Status, file.Hunks, file.Unknown, file.Committed})
	}
	return json.NewEncoder(command.OutOrStdout()).Encode(rows)
}

func listTable(command *cobra.Command, files []event.PendingFile) error {
	if len(files) == 0 {
		fmt.Fprintln(command.ErrOrStderr(), "Nothing is waiting for review.")
	}
	table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
	bulk := bulkOutput(files)
	for _, file := range files {
		if group := bulk[addedBy(file)]; group != nil {
			if group[0].Path == file.Path {
				fmt.Fprintf(table, "%s\t%s\t\t\tby %s; --json lists them all\n", file.Status, describeBulk(group), escape.Line(file.Sources[0].Text))
			}
			continue
		}
		var notes []string
		if len(file.Commands) > 0 {
			notes = append(notes, "by "+firstLine(file.Commands[len(file.Commands)-1]))
		}
		if file.Unknown {
			notes = append(notes, "author unknown")
		} else if file.Mixed {
			notes = append(notes, "includes your edits")
		}
		if file.Committed {
			notes = append(notes, "committed")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t+%d -%d\t%s\n", file.Status, escape.Line(file.Path), plural.Count(file.Hunks, "hunk"),
			file.Added, file.Removed, escape.Line(strings.Join(notes, "; ")))
	}
	return table.Flush()
}

// minBulk is how many files one command must add for them to share a row.
const minBulk = 20

// addedBy returns the command that added a file, or 0 unless that command is its only author.
func addedBy(file event.PendingFile) int64 {
	if file.Status != event.FileAdded || file.Mixed || file.MovedFrom != "" || len(file.Sources) != 1 {
		return 0
	}
	return file.Sources[0].Command
}

func bulkOutput(files []event.PendingFile) map[int64][]event.PendingFile {
	byCommand := map[int64][]event.PendingFile{}
	for _, file := range files {
		byCommand[addedBy(file)] = append(byCommand[addedBy(file)], file)
	}
	maps.DeleteFunc(byCommand, func(command int64, group []event.PendingFile) bool { return command == 0 || len(group) < minBulk })
	return byCommand
}

func describeBulk(group []event.PendingFile) string {
	dir := path.Dir(group[0].Path)
	for dir != path.Dir(dir) && !strings.HasPrefix(group[len(group)-1].Path, dir+"/") {
		dir = path.Dir(dir)
	}
	return plural.Count(len(group), "file") + " in " + escape.Line(dir) + "/"
}
