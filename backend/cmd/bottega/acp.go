package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"bottega/backend/cmd/bottega/internal/acpserver"
	"bottega/backend/engine"
	"bottega/backend/event"
	"bottega/backend/fault"
)

func newACP() *cobra.Command {
	var options engine.Options
	command := &cobra.Command{
		Use:   "acp",
		Short: "Serve the agent to an editor, over the Agent Client Protocol",
		Long: "Serve the agent over version 1 of the Agent Client Protocol, on stdin and stdout, until stdin closes.\n" +
			"An editor such as Zed starts this command. Each session names its folder, and its changes wait for you in `bottega review`.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("approve") {
				if err := checkApprove(options.Approve); err != nil {
					return err
				}
			}
			home, err := engine.FindHome()
			if err != nil {
				return failure{err}
			}
			go fault.LogCrashes()
			if err := acpserver.Serve(command.Context(), home, options, command.InOrStdin(), command.OutOrStdout()); err != nil {
				return failure{err}
			}
			return nil
		},
	}
	command.Flags().StringVar((*string)(&options.Approve), "approve", "", "`LEVEL`: ask, auto or all (default: the setting)")
	command.Flags().BoolVar(&options.Trust, "trust", false, "allow the hooks and other programs defined in each session's folder to run")
	return command
}

func checkApprove(level event.Approve) error {
	if level != event.ApproveAsk && level != event.ApproveAuto && level != event.ApproveAll {
		return fmt.Errorf("--approve must be ask, auto or all, not %q", level)
	}
	return nil
}
