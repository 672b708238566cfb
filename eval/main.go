// Eval scores a model on small coding tasks, run through `bottega run`.
//
// Usage: go run ./eval -base-url URL -model NAME
//
// The key, if one is needed, comes from OPENAI_API_KEY. See docs/development.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"
)

type options struct {
	baseURL, model, window string
	program, only, out     string
	limits                 limits
}

func main() {
	var o options
	flag.StringVar(&o.baseURL, "base-url", os.Getenv("OPENAI_BASE_URL"), "the endpoint's `URL`")
	flag.StringVar(&o.model, "model", os.Getenv("BOTTEGA_MODEL"), "the model's `NAME`, or a chain")
	flag.StringVar(&o.window, "context", os.Getenv("BOTTEGA_CONTEXT_TOKENS"), "the model's context window in `TOKENS`, if the endpoint does not report it")
	flag.StringVar(&o.program, "bottega", "", "the bottega `PROGRAM` (default: built from this tree)")
	flag.StringVar(&o.only, "run", "", "only the tasks whose name matches this `REGEXP`")
	flag.StringVar(&o.out, "out", "", "the `DIR` for transcripts and report.json (default: a new temporary one)")
	flag.DurationVar(&o.limits.time, "timeout", 5*time.Minute, "the time limit for each task")
	flag.IntVar(&o.limits.steps, "steps", 15, "the maximum number of tool calls for each task")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := evaluate(ctx, o, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func evaluate(ctx context.Context, o options, output io.Writer) error {
	if o.model == "" {
		return errors.New("name a model with -model or BOTTEGA_MODEL")
	}
	if o.limits.time <= 0 || o.limits.steps <= 0 {
		return errors.New("-timeout and -steps must be above zero")
	}
	tasks, err := chooseTasks(o.only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "bottega-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	program, err := findProgram(ctx, o.program, scratch)
	if err != nil {
		return err
	}
	if o.out == "" {
		if o.out, err = os.MkdirTemp("", "bottega-eval-"); err != nil {
			return err
		}
	}
	fmt.Fprintf(output, "Transcripts go to %s\n\n", o.out)
	bottega := agent{program, os.Environ()}.with("OPENAI_BASE_URL="+o.baseURL, "BOTTEGA_MODEL="+o.model, "BOTTEGA_CONTEXT_TOKENS="+o.window)
	total, err := scorer{bottega, o.limits, o.out, output}.score(ctx, tasks)
	if err == nil {
		fmt.Fprintf(output, "\n%s\n", total)
	}
	return err
}

func chooseTasks(pattern string) ([]task, error) {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("-run: %w", err)
	}
	tasks, err := loadTasks()
	tasks = slices.DeleteFunc(tasks, func(t task) bool { return !wanted.MatchString(t.name) })
	if err == nil && len(tasks) == 0 {
		err = fmt.Errorf("no task's name matches %q", pattern)
	}
	return tasks, err
}

// findProgram returns an absolute path, since tasks run in other folders. With no name, it builds into dir.
func findProgram(ctx context.Context, name, dir string) (string, error) {
	if name == "" {
		build := exec.CommandContext(ctx, "go", "build", "-o", dir, "bottega/backend/cmd/bottega")
		if output, err := build.CombinedOutput(); err != nil {
			return "", fmt.Errorf("cannot build bottega (%w); run this in its source folder, or pass -bottega\n%s", err, output)
		}
		name = filepath.Join(dir, "bottega")
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}
