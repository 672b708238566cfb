package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bottega/backend/engine"
	"bottega/backend/escape"
	"bottega/backend/event"
)

func newCheck() *cobra.Command {
	command := &cobra.Command{Use: "check", Short: "Ask a model to look for bugs in the pending changes or in the branch", Args: cobra.NoArgs}
	base := command.Flags().String("base", "", "review all changes since the branch diverged from `REF`")
	asJSON := command.Flags().Bool("json", false, "print a JSON array of path, line, severity, title and body")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if command.Flag("base").Changed && *base == "" {
			return errors.New("--base needs a branch, a tag or a commit")
		}
		shown := newProgress(command.ErrOrStderr())
		options := engine.Options{Purpose: engine.ForRun, Approve: event.ApproveAuto, OnEvent: func(e event.Event) {
			shown.follow(e, false)
			if summary, _, _ := strings.Cut(e.Text, "\n"); e.Type == event.TurnEnded && summary != "" {
				shown.print(summary)
			}
		}}
		return inWorkspace(command, options, func(workspace *engine.Workspace) error {
			findings, err := findBugs(command, workspace, *base)
			if err != nil {
				return err
			}
			return printBugs(command, findings, *asJSON)
		})
	}
	return command
}

// findBugs runs in this folder's latest chat if it is idle, so that `run --continue` and `restore` still refer to that chat.
func findBugs(command *cobra.Command, workspace *engine.Workspace, base string) ([]event.Finding, error) {
	chats, err := workspace.Chats()
	if err != nil {
		return nil, err
	}
	chat := engine.NewChatID()
	chats = slices.DeleteFunc(chats, func(chat event.Chat) bool { return chat.Worktree != "" })
	if len(chats) > 0 && workspace.WhileIdle(chats[0].ID, func() error { return nil }) == nil {
		chat = chats[0].ID
	}
	if err := workspace.FindBugs(command.Context(), chat, base); errors.Is(err, engine.ErrNoChanges) {
		fmt.Fprintln(command.ErrOrStderr(), "There are no changes to check for bugs. Without --base, only pending changes are checked.")
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return workspace.Findings()
}

func printBugs(command *cobra.Command, findings []event.Finding, asJSON bool) error {
	type row struct {
		Path     string            `json:"path"`
		Line     int               `json:"line"`
		Severity event.BugSeverity `json:"severity"`
		Title    string            `json:"title"`
		Body     string            `json:"body"`
	}
	rows := []row{}
	for _, f := range findings {
		if rows = append(rows, row{f.Path, f.Line, f.Severity, f.Title, f.Body}); !asJSON {
			fmt.Fprintf(command.OutOrStdout(), "%s:%d: %s: %s\n    %s\n", escape.Line(f.Path), f.Line, f.Severity, escape.Line(f.Title),
				strings.ReplaceAll(printable(f.Body), "\n", "\n    "))
		}
	}
	if asJSON {
		return json.NewEncoder(command.OutOrStdout()).Encode(rows)
	}
	return nil
}
