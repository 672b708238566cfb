package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bottega/backend/engine"
)

func newDoctor() *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the model, the sandbox, the programs and the stored data, and say how to fix each problem",
		Long: "Check the model, the sandbox, the programs and the stored data, and say how to fix each problem.\n" +
			"Each model is sent one short test request. Nothing is downloaded, and no language server or MCP server is started.\n" +
			"It exits with 1 if a check fails. A warning means that Bottega works, but a feature is unavailable.",
		Args: cobra.NoArgs,
	}
	asJSON := command.Flags().Bool("json", false, "print a JSON array of check, status, found and mend")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := doctor(command, *asJSON); err != nil {
			return failure{err}
		}
		return nil
	}
	return command
}

func doctor(command *cobra.Command, asJSON bool) error {
	home, err := engine.FindHome()
	if err != nil {
		return err
	}
	findings, err := home.Diagnose(command.Context(), command.Flag("directory").Value.String())
	if err != nil {
		return err
	}
	if asJSON {
		err = json.NewEncoder(command.OutOrStdout()).Encode(findings)
	} else {
		err = printFindings(command.OutOrStdout(), findings)
	}
	if err == nil && slices.ContainsFunc(findings, func(f engine.Finding) bool { return f.Status == engine.Broken }) {
		return errors.New("a check has failed")
	}
	return err
}

func printFindings(to io.Writer, findings []engine.Finding) error {
	var text strings.Builder
	line := func(status engine.Health, check, words string) {
		fmt.Fprintf(&text, "%-8s %-16s %s\n", status, check, strings.ReplaceAll(words, "\n", " "))
	}
	for _, finding := range findings {
		if line(finding.Status, finding.Check, finding.Found); finding.Mend != "" {
			line("", "", "-> "+finding.Mend)
		}
	}
	_, err := io.WriteString(to, printable(text.String()))
	return err
}
