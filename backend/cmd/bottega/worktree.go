package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"bottega/backend/engine"
	"bottega/backend/escape"
	"bottega/backend/event"
	"bottega/backend/plural"
)

func newWorktree() *cobra.Command {
	command := &cobra.Command{
		Use:   "worktree",
		Short: "List, apply, remove or restore the worktrees that agents work in",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("choose a subcommand: list, apply, merge, branch, remove, restore or delete")
		},
	}
	command.PersistentFlags().Bool("trust", false, "allow the filter programs in the repository's git config to run")
	command.AddCommand(newWorktreeList(), newWorktreeApply(), newWorktreeBranch(),
		onWorktree("merge NAME", "Bring the main checkout's conflicting changes into a worktree, to resolve them there", mergeIntoWorktree),
		onWorktree("remove NAME", "Save all of a worktree's work, and remove its folder", func(command *cobra.Command, w *engine.Workspace, args []string) error {
			return announce(command, w.RemoveWorktree(command.Context(), args[0]), "Removed. `bottega worktree restore "+args[0]+"` brings it back.")
		}),
		onWorktree("restore NAME", "Restore a removed worktree", func(command *cobra.Command, w *engine.Workspace, args []string) error {
			return announce(command, w.RestoreWorktree(command.Context(), args[0]), "Restored.")
		}),
		onWorktree("delete NAME", "Permanently delete the saved work of a removed worktree", func(command *cobra.Command, w *engine.Workspace, args []string) error {
			return announce(command, w.DeleteWorktree(command.Context(), args[0]), "Deleted.")
		}))
	return command
}

// onWorktree makes a command that takes as many arguments as use names.
func onWorktree(use, short string, work func(*cobra.Command, *engine.Workspace, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(strings.Count(use, " ")), RunE: func(command *cobra.Command, args []string) error {
		trust, _ := command.Flags().GetBool("trust") // the parent defines it
		return inWorkspace(command, engine.Options{Purpose: engine.ForReview, Trust: trust}, func(w *engine.Workspace) error { return work(command, w, args) })
	}}
}

func announce(command *cobra.Command, err error, done string) error {
	if err == nil {
		fmt.Fprintln(command.OutOrStdout(), done)
	}
	return err
}

func indented(paths []string) (lines string) {
	for _, path := range paths {
		lines += "\n  " + escape.Line(path)
	}
	return lines
}

type listedWorktree struct {
	event.Worktree
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

func newWorktreeList() *cobra.Command {
	var asJSON, withRemoved bool
	command := onWorktree("list", "List the worktrees", func(command *cobra.Command, w *engine.Workspace, _ []string) error {
		all, err := w.Worktrees()
		if err != nil {
			warn(command, err.Error())
		}
		listed := []listedWorktree{}
		for _, worktree := range all {
			var files []event.WorktreeFile
			if !worktree.Removed {
				if files, err = w.WorktreeChanges(command.Context(), worktree.Name); err != nil {
					warn(command, worktree.Name+": "+err.Error())
				}
			} else if !withRemoved {
				continue
			}
			size, _ := w.WorktreeDiskUse(command.Context(), worktree.Name) // it fails only when interrupted
			listed = append(listed, listedWorktree{worktree, len(files), size})
		}
		if asJSON {
			return json.NewEncoder(command.OutOrStdout()).Encode(listed)
		}
		if len(listed) < len(all) {
			defer fmt.Fprintf(command.ErrOrStderr(), "--all also lists %s.\n", plural.Count(len(all)-len(listed), "removed worktree"))
		} else if len(all) == 0 {
			fmt.Fprintln(command.ErrOrStderr(), "There are no worktrees. `bottega run --worktree NAME PROMPT` creates one.")
		}
		table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, row := range listed {
			state := plural.Count(row.Files, "changed file")
			if row.Removed {
				state = "removed"
			} else if row.Check != "" {
				state += ", check " + string(row.Check)
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", row.Name, state, humanize.Bytes(uint64(row.Bytes)), escape.Line(row.Path))
		}
		return table.Flush()
	})
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON array of name, path, files, check and more")
	command.Flags().BoolVar(&withRemoved, "all", false, "also list removed worktrees")
	return command
}

func newWorktreeApply() *cobra.Command {
	var fromStart bool
	command := onWorktree("apply NAME", "Merge a worktree's work into this folder, as pending changes", func(command *cobra.Command, w *engine.Workspace, args []string) error {
		applied, err := w.ApplyWorktree(command.Context(), args[0], fromStart)
		for _, path := range applied.LeftOut {
			warn(command, path+" was not applied and stays in the worktree: it is ignored, over 50 MB, or a nested repository")
		}
		switch {
		case len(applied.Conflicts) > 0:
			return fmt.Errorf("nothing was applied, because these files conflict:%s\n`bottega worktree merge %s` lets you resolve that in the worktree", indented(applied.Conflicts), args[0])
		case len(applied.Files) == 0:
			return announce(command, err, "There is nothing new to apply.")
		}
		return announce(command, err, "Applied "+plural.Count(len(applied.Files), "file")+". `bottega review list` shows the changes.")
	})
	command.Flags().BoolVar(&fromStart, "all", false, "also apply changes that were applied before, for example after a reject")
	return command
}

func mergeIntoWorktree(command *cobra.Command, w *engine.Workspace, args []string) error {
	conflicts, err := w.MergeIntoWorktree(command.Context(), args[0])
	if len(conflicts.Whole) > 0 {
		warn(command, "the next apply replaces this folder's version of the files that cannot be merged line by line: "+strings.Join(conflicts.Whole, ", "))
	}
	if len(conflicts.Marked) == 0 {
		return announce(command, err, "There are no conflict markers to resolve.")
	}
	return announce(command, err, "Resolve the conflict markers in the worktree's files, then apply again:"+indented(conflicts.Marked))
}

func newWorktreeBranch() *cobra.Command {
	var request event.NewBranch
	command := onWorktree("branch NAME BRANCH", "Commit a worktree's work to a new branch", func(command *cobra.Command, w *engine.Workspace, args []string) error {
		request.Branch = args[1]
		branched, err := w.CreateWorktreeBranch(command.Context(), args[0], request)
		if len(branched.Conflicts) > 0 {
			return fmt.Errorf("no branch was created, because the work builds on your own changes in these files:%s\n--include-mine commits those too", indented(branched.Conflicts))
		}
		for _, path := range branched.LeftOut {
			warn(command, path+" is not on the branch: it is over 50 MB, or a nested repository")
		}
		return announce(command, err, "Created the branch "+request.Branch+".")
	})
	command.Flags().StringVarP(&request.Message, "message", "m", "", "the commit `MESSAGE` for uncommitted changes")
	command.Flags().BoolVar(&request.IncludeMine, "include-mine", false, "also commit your own uncommitted changes that were copied into the worktree")
	return command
}

// enterWorktree assigns a chat to a worktree, and prints the setup's output until the setup ends.
func enterWorktree(command *cobra.Command, w *engine.Workspace, chat, name string) error {
	if err := w.UseWorktree(command.Context(), chat, name); err != nil {
		return err
	}
	return w.FollowWorktreeSetup(command.Context(), name, func(text string) { fmt.Fprint(command.ErrOrStderr(), printable(text)) })
}

func worktreeOf(w *engine.Workspace, id string) string {
	chats, _ := w.Chats() // only used for a hint
	if at := slices.IndexFunc(chats, func(chat event.Chat) bool { return chat.ID == id }); at >= 0 {
		return chats[at].Worktree
	}
	return ""
}

func latestChatIn(w *engine.Workspace, name string) (string, error) {
	chats, err := w.Chats()
	if at := slices.IndexFunc(chats, func(chat event.Chat) bool { return strings.EqualFold(chat.Worktree, name) }); at >= 0 {
		return chats[at].ID, nil
	}
	return "", cmp.Or(err, fmt.Errorf("there is no chat in a worktree named %q to continue", name))
}
