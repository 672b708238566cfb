package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"bottega/backend/engine"
	"bottega/backend/escape"
	"bottega/backend/event"
	"bottega/backend/plural"
)

// backlog buffers the events that arrive before the candidates are known.
type backlog struct {
	mu     sync.Mutex
	events []event.Event
	grown  chan struct{}
}

func (b *backlog) add(e event.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.events = append(b.events, e)
	select {
	case b.grown <- struct{}{}:
	default:
	}
}

func (b *backlog) take() (events []event.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	events, b.events = b.events, nil
	return events
}

// labelled puts a candidate's name before each line of its progress.
type labelled struct {
	out   io.Writer
	label string
}

func (l labelled) Write(text []byte) (int, error) {
	for line := range strings.Lines(string(text)) {
		fmt.Fprintf(l.out, "[%s] %s", escape.Line(l.label), line)
	}
	return len(text), nil
}

type result struct {
	event.Candidate
	Answer      string `json:"answer,omitempty"`
	Error       string `json:"error,omitempty"`
	CheckOutput string `json:"check_output,omitempty"`
	Files       int    `json:"files"`
	Added       int    `json:"added"`
	Removed     int    `json:"removed"`
}

func runBestOf(command *cobra.Command, prompt string, flags runFlags) error {
	events := &backlog{grown: make(chan struct{}, 1)}
	options := engine.Options{Purpose: engine.ForRun, Approve: event.Approve(flags.approve), Trust: flags.trust, OnEvent: events.add}
	return inWorkspace(command, options, func(w *engine.Workspace) error {
		candidates, err := w.Compare(command.Context(), event.NewComparison{
			Message: event.Message{Text: prompt}, Entrants: strings.Split(flags.bestOf, ","), Command: flags.check, Mode: event.Mode(flags.mode),
		})
		if err != nil {
			return err
		}
		results, err := followCandidates(command, w, candidates, events, flags.asJSON)
		if err != nil {
			return err
		}
		if flags.asJSON {
			err = json.NewEncoder(command.OutOrStdout()).Encode(map[string]any{"type": "compared", "candidates": results})
		} else {
			err = printResults(command, results)
		}
		switch {
		case !slices.ContainsFunc(results, func(r result) bool { return r.Outcome == event.TurnDone }):
			return errors.New("no candidate finished")
		case flags.check != "" && !slices.ContainsFunc(results, func(r result) bool { return r.Check == event.CheckPassed }):
			return errors.New("no candidate passed the check")
		}
		return err
	})
}

// followCandidates shows the progress until all have ended. Closing the workspace stops those that have not.
func followCandidates(command *cobra.Command, w *engine.Workspace, candidates []event.Candidate, events *backlog, asJSON bool) ([]result, error) {
	ctx, shown, answers := command.Context(), map[string]*progress{}, map[string]string{}
	for _, candidate := range candidates {
		out := labelled{command.ErrOrStderr(), candidate.Label}
		shown[candidate.Chat] = newProgress(out)
		if err := w.FollowWorktreeSetup(ctx, candidate.Worktree, func(text string) { fmt.Fprint(out, printable(text)) }); err != nil {
			return nil, err
		}
	}
	lines := json.NewEncoder(command.OutOrStdout())
	for len(answers) < len(candidates) {
		select {
		case <-ctx.Done():
			return nil, context.Canceled
		case <-events.grown:
		}
		for _, e := range events.take() {
			if asJSON {
				_ = lines.Encode(e) // a closed output must not stop the work
			}
			if own := shown[e.Chat]; own != nil {
				if own.follow(e, asJSON); e.Type == event.TurnEnded {
					answers[e.Chat] = e.Text
				}
			}
		}
	}
	all, err := w.Candidates()
	var results []result
	for _, candidate := range all {
		if shown[candidate.Chat] == nil {
			continue
		}
		files, unlisted := w.WorktreeChanges(ctx, candidate.Worktree)
		output, unread := w.CheckOutput(candidate.Chat)
		r := result{Candidate: candidate, Answer: answers[candidate.Chat], Error: shown[candidate.Chat].failure, CheckOutput: output, Files: len(files)}
		for _, file := range files {
			r.Added, r.Removed = r.Added+file.Added, r.Removed+file.Removed
		}
		results, err = append(results, r), cmp.Or(err, unlisted, unread)
	}
	return results, err
}

func printResults(command *cobra.Command, results []result) error {
	const checkLines = 10
	out := command.OutOrStdout()
	for _, r := range results {
		fmt.Fprintf(out, "## %s\n%s\n\n", escape.Line(r.Label), printable(strings.TrimSpace(cmp.Or(r.Error, r.Answer))))
		if lines := splitLines(r.CheckOutput); r.Check != event.CheckPassed && len(lines) > 0 {
			fmt.Fprintf(out, "The end of the check's output:\n    %s\n\n", printable(strings.Join(lines[max(0, len(lines)-checkLines):], "\n    ")))
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CANDIDATE\tRESULT\tCHANGES\tTIME\tCOST\tWORKTREE")
	for _, r := range results {
		state, cost := string(r.Outcome), "unknown"
		if r.Command != "" && r.Outcome == event.TurnDone {
			state = "check " + cmp.Or(string(r.Check), "not run")
		}
		if r.Cost != nil {
			cost = fmt.Sprintf("$%.3g", *r.Cost)
		}
		took := (time.Duration(r.DurationMS) * time.Millisecond).Round(100 * time.Millisecond)
		fmt.Fprintf(table, "%s\t%s\t%s +%d -%d\t%s\t%s\t%s\n", escape.Line(r.Label), state, plural.Count(r.Files, "file"), r.Added, r.Removed, took, cost, r.Worktree)
	}
	defer fmt.Fprintln(command.ErrOrStderr(), "\n`bottega worktree apply WORKTREE` brings a worktree's changes into this folder.")
	return table.Flush()
}
