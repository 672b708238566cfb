package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"bottega/backend/engine"
	"bottega/backend/escape"
	"bottega/backend/event"
)

type traceFlags struct {
	chat   string
	call   int
	asJSON bool
}

func newTrace() *cobra.Command {
	var flags traceFlags
	command := &cobra.Command{
		Use:     "trace",
		Short:   "Show the model calls of the latest chat",
		Long:    "Show the model calls of the latest chat, oldest first: their tokens, cost, latency, retries and fallbacks.",
		Example: "  bottega trace --call 3\n  bottega trace --json | jq '.[-1].request'",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return inWorkspace(command, engine.Options{Purpose: engine.ForReview}, func(workspace *engine.Workspace) error {
				return showTrace(command.OutOrStdout(), workspace, flags)
			})
		},
	}
	command.Flags().StringVar(&flags.chat, "chat", "", "show the chat with this `ID`")
	command.Flags().IntVar(&flags.call, "call", 0, "show call `N` in full: tokens by part, what changed, the request and the response")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print every call in full, as a JSON array")
	command.MarkFlagsMutuallyExclusive("call", "json")
	return command
}

func showTrace(out io.Writer, workspace *engine.Workspace, flags traceFlags) error {
	chat, err := findChat(workspace, flags.chat)
	switch {
	case err != nil:
		return err
	case flags.asJSON:
		return workspace.ExportTrace(chat, out)
	case flags.call != 0:
		call, err := workspace.ModelCall(chat, flags.call)
		if err != nil {
			return err
		}
		return printCall(out, call)
	}
	calls, err := workspace.ModelCalls(chat)
	if err != nil {
		return err
	}
	return printCalls(out, calls)
}

func printCalls(out io.Writer, calls []event.ModelCall) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CALL\tTURN\tMODEL\tIN\tCACHED\tOUT\tCOST\tTIME\tNOTE")
	var tally event.Tally
	for _, call := range calls {
		tally.Add(call)
		turn, cost := strconv.Itoa(call.Turn), "-"
		if call.Turn == 0 {
			turn = "-"
		}
		if call.Cost != nil {
			cost = dollars(*call.Cost)
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%d\t%d\t%d\t%s\t%s\t%s\n", call.ID, turn, escape.Line(call.Model), call.Usage.Input,
			call.Usage.CacheRead, call.Usage.Output, cost, time.Duration(call.DurationMS)*time.Millisecond, escape.Line(noteOn(call)))
	}
	fmt.Fprintf(table, "\n%s\n", printable(describeTally(tally)))
	return table.Flush()
}

func noteOn(call event.ModelCall) string {
	var notes []string
	add := func(holds bool, note string) {
		if holds {
			notes = append(notes, note)
		}
	}
	add(call.Purpose != event.AgentCall, string(call.Purpose))
	add(call.Attempt != "", string(call.Attempt))
	add(call.AnsweredBy != "", "answered by "+call.AnsweredBy)
	add(call.Usage.Estimated, "tokens estimated")
	add(call.Error != "", "failed: "+firstLine(call.Error))
	return strings.Join(notes, "; ")
}

func printCall(out io.Writer, call event.ModelCall) error {
	if err := printCalls(out, []event.ModelCall{call}); err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nGROUP\tPART\tTOKENS")
	for _, part := range call.Parts {
		fmt.Fprintf(table, "%s\t%s\t%d\n", part.Group, escape.Line(part.Name), part.Tokens)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if change := call.Change; change != nil {
		fmt.Fprintf(out, "\nMessages since call %d: %d kept, %d removed, %d added.\n", change.Since, change.Kept, change.Removed, change.Added)
		if change.Setup {
			fmt.Fprintln(out, "The model, its options or its tools changed too.")
		}
	}
	_, err := fmt.Fprintf(out, "\nRequest:\n%s\n\nResponse:\n%s\n", printable(string(call.Request)), printable(cmp.Or(call.Response, "(none)")))
	return err
}

func dollars(amount float64) string {
	if amount >= 1 {
		return fmt.Sprintf("$%.2f", amount)
	}
	return fmt.Sprintf("$%.4f", amount)
}

func describeTally(tally event.Tally) string {
	usage := tally.Usage
	text := fmt.Sprintf("%d tokens in (%d cached), %d out", usage.Input, usage.CacheRead, usage.Output)
	if usage.Estimated {
		text = "about " + text
	}
	if len(tally.Models) > 0 {
		text = strings.Join(tally.Models, ", ") + ": " + text
	}
	if tally.Cost != nil {
		text += "; " + dollars(*tally.Cost)
		if tally.Unpriced > 0 {
			text += ", excluding calls with no known price"
		}
	}
	if tally.Saved > 0 {
		text += "; the chain saved " + dollars(tally.Saved)
	}
	return text
}
