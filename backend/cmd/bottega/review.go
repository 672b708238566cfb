package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"bottega/backend/engine"
	"bottega/backend/escape"
	"bottega/backend/event"
	"bottega/backend/plural"
)

const forceUsage = "go ahead even where that discards an edit of your own"

func newReview() *cobra.Command {
	command := &cobra.Command{
		Use:   "review",
		Short: "List, show, accept or reject the agent's changes",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return errors.New("say list, diff, accept, reject or undo") },
	}
	command.AddCommand(newList(), newDiff(), newAccept(), newReject(), newUndo())
	return command
}

func newList() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List the pending changes", Args: cobra.NoArgs}
	asJSON := command.Flags().Bool("json", false, "print a JSON array of path, status and hunks")
	command.RunE = reviewing(func(workspace *engine.Workspace, _ []string) error {
		pending, err := workspace.Pending(command.Context())
		if err != nil {
			return err
		}
		for _, warning := range pending.Warnings {
			fmt.Fprintln(command.ErrOrStderr(), "warning:", escape.Line(warning))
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
		return inWorkspace(command, engine.Options{Purpose: engine.ForReview}, func(w *engine.Workspace) error { return work(w, args) })
	}
}

func listJSON(command *cobra.Command, files []event.PendingFile) error {
	type row struct {
		Path   string           `json:"path"`
		Status event.FileStatus `json:"status"`
		Hunks  int              `json:"hunks"`
	}
	rows := []row{}
	for _, file := range files {
		rows = append(rows, row{file.Path, file.Status, file.Hunks})
	}
	return json.NewEncoder(command.OutOrStdout()).Encode(rows)
}

func listTable(command *cobra.Command, files []event.PendingFile) error {
	if len(files) == 0 {
		fmt.Fprintln(command.ErrOrStderr(), "Nothing is waiting for review.")
	}
	table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, file := range files {
		var notes []string
		if len(file.Commands) > 0 {
			notes = append(notes, "by "+firstLine(file.Commands[len(file.Commands)-1]))
		}
		if file.Mixed {
			notes = append(notes, "holds an edit of yours")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t+%d -%d\t%s\n", file.Status, escape.Line(file.Path), plural.Count(file.Hunks, "hunk"),
			file.Added, file.Removed, escape.Line(strings.Join(notes, "; ")))
	}
	return table.Flush()
}
