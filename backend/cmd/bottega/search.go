package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"bottega/backend/engine"
	"bottega/backend/escape"
	"bottega/backend/event"
)

const (
	shownLines     = 6
	shownRunes     = 160
	progressPeriod = 2 * time.Second
)

func newSearch() *cobra.Command {
	command := &cobra.Command{Use: "search QUERY", Short: "Search the code by meaning, best match first", Args: cobra.MinimumNArgs(1)}
	asJSON := command.Flags().Bool("json", false, "print a JSON array of path, start_line, end_line, score and text")
	limit := command.Flags().IntP("limit", "n", 10, "show at most `N` results")
	rebuild := command.Flags().Bool("rebuild", false, "rebuild the index first")
	command.RunE = func(command *cobra.Command, args []string) error {
		query := strings.Join(args, " ")
		if err := engine.CheckSearch(query, *limit); err != nil {
			return err
		}
		return inWorkspace(command, engine.Options{Purpose: engine.ForReview}, func(workspace *engine.Workspace) error {
			if *rebuild {
				if err := workspace.RebuildIndex(); err != nil {
					return err
				}
			}
			stop := showIndexing(command.ErrOrStderr(), workspace)
			found, err := workspace.SearchByMeaning(command.Context(), query, *limit, 0)
			if stop(); err != nil {
				return err
			}
			if found.Note != "" {
				fmt.Fprintln(command.ErrOrStderr(), printable(found.Note))
			}
			if *asJSON {
				return json.NewEncoder(command.OutOrStdout()).Encode(append([]event.Passage{}, found.Passages...))
			}
			if len(found.Passages) == 0 {
				fmt.Fprintln(command.ErrOrStderr(), "Nothing was found. Try other words.")
			}
			return printPassages(command.OutOrStdout(), found.Passages)
		})
	}
	return command
}

// showIndexing prints indexing progress during a long wait, until it is stopped.
func showIndexing(to io.Writer, workspace *engine.Workspace) (stop func()) {
	var showing sync.WaitGroup
	stopped := make(chan struct{})
	showing.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(progressPeriod):
			}
			if status := workspace.IndexStatus(); status.State == event.IndexDownloading {
				fmt.Fprintf(to, "Downloading the embedding model: %d of %d MB\n", status.Done/1e6, status.Total/1e6)
			} else if status.Total > 0 {
				fmt.Fprintf(to, "Indexing: %d of %d files\n", status.Done, status.Total)
			}
		}
	})
	return func() {
		close(stopped)
		showing.Wait()
	}
}

func printPassages(to io.Writer, passages []event.Passage) error {
	var text strings.Builder
	for _, passage := range passages {
		fmt.Fprintf(&text, "%s:%d-%d\n", escape.Line(passage.Path), passage.StartLine, passage.EndLine)
		lines := strings.Split(passage.Text, "\n")
		for _, line := range lines[:min(len(lines), shownLines)] {
			fmt.Fprintf(&text, "    %.*s\n", shownRunes, line)
		}
		text.WriteString("\n")
	}
	_, err := io.WriteString(to, printable(text.String()))
	return err
}
