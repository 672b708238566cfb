package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bottega/backend/engine"
	"bottega/backend/escape"
	"bottega/backend/event"
	"bottega/backend/plural"
)

func newAccept() *cobra.Command {
	command := &cobra.Command{Use: "accept [PATH]", Short: "Accept all changes, the changes in one file, or one hunk"}
	return deciding(command, "Accepted", func(workspace *engine.Workspace, targets []event.Target) (event.Decided, error) {
		return workspace.Accept(command.Context(), targets)
	})
}

func newReject() *cobra.Command {
	command := &cobra.Command{Use: "reject [PATH]", Short: "Revert all changes, the changes in one file, or one hunk"}
	force := command.Flags().Bool("force", false, forceUsage)
	return deciding(command, "Rejected", func(workspace *engine.Workspace, targets []event.Target) (event.Decided, error) {
		return workspace.Reject(command.Context(), targets, *force)
	})
}

func deciding(command *cobra.Command, done string, decide func(*engine.Workspace, []event.Target) (event.Decided, error)) *cobra.Command {
	hunk := command.Flags().Int("hunk", 0, "only the file's `N`th pending hunk, counting from 1")
	command.Args = cobra.MatchAll(cobra.MaximumNArgs(1), func(_ *cobra.Command, args []string) error {
		if command.Flag("hunk").Changed && (len(args) == 0 || *hunk < 1) {
			return errors.New("--hunk needs a PATH, and a number of 1 or more")
		}
		return nil
	})
	scopeOf := chatFlag(command)
	command.RunE = reviewing(func(workspace *engine.Workspace, args []string) error {
		scope, err := scopeOf(workspace)
		if err != nil {
			return err
		} else if len(args) == 0 && scope == (event.Scope{}) {
			return report(command, done)(decide(workspace, nil))
		}
		arg := append(args, ".")[0]
		paths, err := pendingAt(command, workspace, arg, scope)
		if err != nil {
			return err
		} else if *hunk > 0 && len(paths) > 1 {
			return fmt.Errorf("--hunk needs one file, but %s contains %d with changes", arg, len(paths))
		} else if len(paths) == 0 { // an empty list of targets would select everything
			return report(command, done)(event.Decided{}, nil)
		}
		var targets []event.Target
		for _, path := range paths {
			targets = append(targets, event.Target{Path: path, Hunk: *hunk, Scope: scope})
		}
		return report(command, done)(decide(workspace, targets))
	})
	return command
}

// pendingAt returns the pending files below a folder, or the path itself if it is not a folder.
func pendingAt(command *cobra.Command, workspace *engine.Workspace, arg string, scope event.Scope) ([]string, error) {
	path, err := workspace.ReviewPath(arg)
	if err != nil {
		return nil, err
	}
	pending, err := workspace.PendingIn(command.Context(), scope)
	var below []string
	for _, file := range pending.Files {
		if file.Path == path {
			return []string{path}, nil
		}
		if path == "." || strings.HasPrefix(file.Path, path+"/") {
			below = append(below, file.Path)
		}
	}
	if err != nil || len(below) > 0 || path == "." {
		return below, err
	} else if scope.Chat != "" {
		return nil, fmt.Errorf("%s has no pending change from that chat", arg)
	}
	return []string{path}, nil
}

func newUndo() *cobra.Command {
	command := &cobra.Command{Use: "undo", Short: "Undo the latest accept, reject or restore", Args: cobra.NoArgs}
	force := command.Flags().Bool("force", false, forceUsage)
	command.RunE = reviewing(func(workspace *engine.Workspace, _ []string) error {
		return report(command, "Restored")(workspace.Undo(command.Context(), *force))
	})
	return command
}

func newRestore() *cobra.Command {
	command := &cobra.Command{
		Use:   "restore",
		Short: "Revert the agent's changes from a turn onward, accepted or not",
		Long:  "Revert the agent's changes from a turn of the latest chat onward, accepted or not.\nYour own edits are kept.",
	}
	turn := command.Flags().Int("turn", 0, "start at turn `N`, counting from 1 (default: the last)")
	chat := command.Flags().String("chat", "", "use the chat with this `ID` instead of the latest")
	undo := command.Flags().Bool("undo", false, "undo the last restore")
	force := command.Flags().Bool("force", false, forceUsage)
	command.MarkFlagsMutuallyExclusive("undo", "turn")
	command.MarkFlagsMutuallyExclusive("undo", "chat")
	command.Args = cobra.MatchAll(cobra.NoArgs, func(*cobra.Command, []string) error {
		if command.Flag("turn").Changed && *turn < 1 {
			return errors.New("--turn counts from 1")
		}
		return nil
	})
	command.RunE = reviewing(func(workspace *engine.Workspace, _ []string) error {
		if *undo {
			return report(command, "Restored")(workspace.UndoRestore(command.Context(), *force))
		}
		id, err := findChat(workspace, *chat)
		if err != nil {
			return err
		}
		return report(command, "Restored")(workspace.Restore(command.Context(), id, *turn, *force))
	})
	return command
}

// report prints what a decision did, and fails if it left a file untouched.
func report(command *cobra.Command, done string) func(event.Decided, error) error {
	return func(decided event.Decided, err error) error {
		for _, path := range decided.Paths {
			fmt.Fprintln(command.OutOrStdout(), done, escape.Line(path))
		}
		for _, warning := range decided.Warnings {
			warn(command, warning)
		}
		advice := ""
		for _, refusal := range decided.Refused {
			fmt.Fprintln(command.ErrOrStderr(), escape.Line(refusal.Message))
			if refusal.Reason == event.RefusedConflict {
				advice = "; use --force to continue and discard any of your own edits there"
			}
		}
		switch {
		case err != nil:
			return err
		case len(decided.Refused) > 0:
			return fmt.Errorf("left %s untouched%s", plural.Count(len(decided.Refused), "file"), advice)
		case len(decided.Paths) == 0:
			fmt.Fprintln(command.ErrOrStderr(), "There was nothing to change.")
		}
		return nil
	}
}
