package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bottega/backend/engine"
	"bottega/backend/escape"
	"bottega/backend/event"
)

const contextLines = 2

func newDiff() *cobra.Command {
	command := &cobra.Command{Use: "diff [PATH]", Short: "Show the pending hunks with their numbers", Args: cobra.MaximumNArgs(1)}
	scopeOf := chatFlag(command)
	command.RunE = reviewing(func(workspace *engine.Workspace, args []string) error {
		scope, err := scopeOf(workspace)
		if err != nil {
			return err
		}
		paths, err := pendingAt(command, workspace, append(args, ".")[0], scope)
		if err != nil {
			return err
		}
		for _, path := range paths {
			diff, err := workspace.DiffIn(command.Context(), path, scope)
			if err != nil {
				return err
			}
			fmt.Fprint(command.OutOrStdout(), printable(formatDiff(diff)))
		}
		return nil
	})
	return command
}

func formatDiff(diff event.FileDiff) string {
	var out strings.Builder
	file := diff.File
	fmt.Fprintf(&out, "%s (%s)\n", escape.Line(file.Path), escape.Line(strings.Join(append([]string{string(file.Status)}, diff.Notes...), "; ")))
	before, after := splitLines(diff.Before), splitLines(diff.After)
	for n, hunk := range diff.Hunks {
		fmt.Fprintf(&out, "@@ hunk %d: ", n+1)
		switch {
		case hunk.Mode:
			fmt.Fprintf(&out, "mode %s to %s\n", file.OldMode, file.NewMode)
		case hunk.Cell != nil:
			fmt.Fprintf(&out, "%s cell %s %s\n", hunk.Cell.Type, hunk.Cell.Status, hunk.Cell.Note)
			for _, change := range hunk.Cell.Lines {
				formatChange(&out, splitLines(hunk.Cell.Before), splitLines(hunk.Cell.After), change)
			}
		case file.Kind == event.TextContent:
			fmt.Fprintf(&out, "line %d\n", hunk.Lines.NewStart+1)
			formatChange(&out, before, after, hunk.Lines)
		case file.Kind == event.LinkContent:
			fmt.Fprintf(&out, "link from %q to %q\n", diff.Before, diff.After)
		default:
			fmt.Fprintf(&out, "%d to %d bytes\n", diff.BeforeSize, diff.AfterSize)
		}
	}
	return out.String() + "\n"
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func formatChange(out *strings.Builder, before, after []string, change event.LineChange) {
	write := func(mark string, lines []string, from, to int) {
		for _, line := range lines[min(max(from, 0), len(lines)):min(to, len(lines))] {
			out.WriteString(mark + line + "\n")
		}
	}
	end := change.NewStart + change.NewCount
	write(" ", after, change.NewStart-contextLines, change.NewStart)
	write("-", before, change.OldStart, change.OldStart+change.OldCount)
	write("+", after, change.NewStart, end)
	write(" ", after, end, end+contextLines)
}
