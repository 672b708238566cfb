package terminal

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/terminal/bash"
)

// environment is the variables that shells start with, and the functions that they can borrow.
type environment struct {
	given   []string // this process's own
	profile *profile
	// loaders may be called after await.
	loaders func() bash.Loaders

	once        sync.Once
	fromProfile bool
}

func newEnvironment(warn func(string)) *environment {
	if warn == nil {
		warn = func(string) {}
	}
	e := &environment{given: os.Environ()}
	e.profile = newProfile(e.given, warn)
	e.loaders = sync.OnceValue(func() (loaders bash.Loaders) {
		loaders.Direnv, _ = loginenv.LookPath(e.login(), "direnv")
		loaders.Mise, _ = loginenv.LookPath(e.login(), "mise")
		return loaders
	})
	return e
}

// resolve settles where the variables come from. The first call decides whether that is the user's shell.
func (e *environment) resolve(askShell bool) {
	e.once.Do(func() { e.fromProfile = askShell })
	if e.fromProfile {
		e.profile.ask()
	}
}

// await returns once login may be called.
func (e *environment) await(ctx context.Context, onSlow func(string)) error {
	if e.resolve(!loginenv.Inherited(e.given)); e.fromProfile {
		return e.profile.await(ctx, onSlow)
	}
	return ctx.Err()
}

func (e *environment) login() []string {
	if e.fromProfile {
		return e.profile.login.Env
	}
	return e.given
}

// imposed keeps a command from opening a pager or an editor. Git's editor succeeds, so that a merge or
// a rebase takes the message that it proposes.
var imposed = []string{
	"PAGER=cat", "GIT_PAGER=cat", "GH_PAGER=cat", "MANPAGER=cat", "BAT_PAGER=cat", "DELTA_PAGER=cat",
	"PSQL_PAGER=cat", "SYSTEMD_PAGER=cat", "AWS_PAGER=",
	"EDITOR=false", "VISUAL=false", "GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true",
}

// admits returns a test of whether the user's value for a variable may reach the agent. API keys never do.
func (e *environment) admits(secrets func() []string) func(name, value string) bool {
	keys := []string{loginenv.Get(e.given, "OPENAI_API_KEY")}
	if e.profile.answered() {
		keys = append(keys, loginenv.Get(e.profile.login.Env, "OPENAI_API_KEY"))
	}
	if secrets != nil {
		keys = append(keys, secrets()...)
	}
	return func(name, value string) bool {
		return name != "OPENAI_API_KEY" && name != "PROMPT_COMMAND" && name != "SHELLOPTS" && !bash.IsLoaderState(name) &&
			!slices.ContainsFunc(imposed, func(entry string) bool { return entry[:strings.IndexByte(entry, '=')] == name }) &&
			!slices.ContainsFunc(keys, func(key string) bool { return holds(value, key) })
	}
}

func (e *environment) forAgent(secrets func() []string) []string {
	admits := e.admits(secrets)
	return append(slices.DeleteFunc(inTerminal(e.login()), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return !admits(name, value)
	}), imposed...)
}

// definitions are those of the profile that hold no key, if it has been read and defines one of calls.
func (e *environment) definitions(calls []string, secrets func() []string) []loginenv.Definition {
	called := func(d loginenv.Definition) bool { return slices.Contains(calls, d.Name) }
	if !e.profile.answered() || !slices.ContainsFunc(e.profile.login.Definitions, called) {
		return nil
	}
	admits := e.admits(secrets)
	return slices.DeleteFunc(slices.Clone(e.profile.login.Definitions), func(d loginenv.Definition) bool { return !admits(d.Name, d.Code) })
}

// holds takes a short key, such as the placeholder for a local server, only as a whole value.
func holds(value, key string) bool {
	const distinctive = 8
	return key != "" && value == key || len(key) >= distinctive && strings.Contains(value, key)
}

// forUser needs no login environment, since the user's shell reads its own config.
func (e *environment) forUser() []string { return inTerminal(e.given) }

// inTerminal makes env describe our terminal, and not the one from which we were started.
func inTerminal(env []string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"COLUMNS", "LINES", "TERM_PROGRAM_VERSION", "TMUX", "TMUX_PANE", "STY"}, name)
	})
	if loginenv.Get(env, "LC_ALL")+loginenv.Get(env, "LC_CTYPE")+loginenv.Get(env, "LANG") == "" {
		env = append(env, "LANG="+defaultLocale())
	}
	return append(env, "TERM=xterm-256color", "COLORTERM=truecolor", "TERM_PROGRAM=bottega")
}

func defaultLocale() string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}
