package terminal

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/proc/shells"
	"bottega/backend/internal/terminal/bash"
)

// usesProfile reports whether a command gets the profile's functions and its folder's variables.
// Both can run code that the agent wrote, so an unsandboxed command that was allowed only by its text gets neither.
func (c Command) usesProfile() bool {
	sandboxed := c.Access == event.SandboxAccess || c.Access == event.NetworkAccess
	return runtime.GOOS != "windows" && (sandboxed || c.Access == event.FullAccess && !c.ByRule)
}

// awaitFor waits for all that a command needs of the profile. Started from a terminal, we have its variables
// already, and ask for its functions only when a command names something unknown.
func (e *environment) awaitFor(ctx context.Context, command Command) error {
	if err := e.await(ctx, command.OnWait); err != nil || e.profile.answered() || !command.usesProfile() {
		return err
	}
	unknown := func(name string) bool {
		words, _ := loginenv.Manager(e.given, name)
		return words == nil && !bash.Taken(e.given, name)
	}
	if !slices.ContainsFunc(bash.Read(command.Text).Calls, unknown) {
		return nil
	}
	return e.profile.await(ctx, command.OnWait)
}

// order adds to a command what it would have in the user's own terminal. cwd is the shell's folder.
func (s *Set) order(command Command, cwd string) bash.Order {
	order := bash.Order{Command: command.Text, Dir: command.Dir}
	if !command.usesProfile() {
		return order
	}
	outline := bash.Read(command.Text)
	order.Functions = bash.Lend(outline.Calls, s.env.login(), s.env.definitions(outline.Calls, s.options.Secrets))
	dir := cmp.Or(command.Dir, cwd, s.options.Root)
	if target := outline.Folder; target != "" {
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		if info, err := os.Stat(target); err == nil && info.IsDir() {
			dir = target
		}
	}
	order.Folder = s.env.loaders().For(dir)
	return order
}

// shell is the program that runs the agent's commands.
func (s *Set) shell() (string, error) {
	if runtime.GOOS == "windows" {
		return string(shells.Agent()), nil
	}
	return bash.Find(runtime.GOOS, s.env.login(), s.options.Root)
}

// DescribeShell tells a model what to write its commands in. Only on macOS does that depend on the profile.
func (s *Set) DescribeShell(ctx context.Context) string {
	if runtime.GOOS != "darwin" || s.env.await(ctx, nil) != nil {
		return shells.Agent().Describe()
	}
	program, _ := s.shell() // the first command will say what is wrong
	return bash.DescribeOnMac(program)
}
