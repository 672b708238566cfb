// Bottega is the command line of the Bottega coding agent. It needs no display and no cgo.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"bottega/backend/engine"
	"bottega/backend/fault"
)

const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// failure is an error from a correctly used command. Any other error is a usage error.
type failure struct{ error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A closed pipe must fail the write rather than kill us, or commands would be left running.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	code := execute(ctx, newRoot())
	stop()
	os.Exit(code)
}

func execute(ctx context.Context, root *cobra.Command) int {
	command, err := root.ExecuteContextC(ctx)
	switch _, failed := errors.AsType[failure](err); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case failed:
		fmt.Fprintln(root.ErrOrStderr(), "bottega:", printable(err.Error()))
		return exitFailed
	}
	fmt.Fprintf(root.ErrOrStderr(), "bottega: %v\nSee `%s --help`.\n", err, command.CommandPath())
	return exitUsage
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "bottega [DIR]",
		Short:         "A coding agent whose every change can be reviewed and reverted",
		Long:          "Bottega is a coding agent whose every change can be reviewed and reverted.\nWith no command, it opens the window, on DIR if given.",
		Version:       engine.Version,
		Args:          cobra.MaximumNArgs(1),
		RunE:          openWindow,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("bottega {{.Version}}\n")
	root.PersistentFlags().StringP("directory", "C", ".", "use `DIR` as the workspace")
	root.AddCommand(newRun(), newACP(), newReview(), newRestore(), newWorktree(), newSearch(), newTrace(), newDoctor())
	return root
}

// inWorkspace opens the workspace that -C names, and closes it when work returns.
func inWorkspace(command *cobra.Command, options engine.Options, work func(*engine.Workspace) error) error {
	home, err := engine.FindHome()
	if err != nil {
		return failure{err}
	}
	workspace, err := home.Open(command.Flag("directory").Value.String(), options)
	if err != nil {
		return failure{err}
	}
	if options.Purpose == engine.ForRun {
		go fault.LogCrashes()
	}
	for _, notice := range workspace.TakeDamage() {
		fmt.Fprintln(command.ErrOrStderr(), "bottega:", printable(notice))
	}
	err = errors.Join(fault.Catch(command.CommandPath(), func() error { return work(workspace) }), workspace.Close())
	if errors.Is(err, engine.ErrNoModel) {
		return fmt.Errorf("%w. Set BOTTEGA_MODEL, with OPENAI_BASE_URL and OPENAI_API_KEY as your endpoint needs; connect one in the window; or pass --agent", err)
	}
	if _, misused := errors.AsType[engine.SetupError](err); misused || err == nil {
		return err
	}
	return failure{err}
}
