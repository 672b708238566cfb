package terminal

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"bottega/backend/fault"
	"bottega/backend/internal/proc/loginenv"
)

const loginTimeout = 5 * time.Second

// environment is the variables that shells start with.
type environment struct {
	given []string // this process's own

	once     sync.Once
	closing  context.Context
	cancel   context.CancelFunc
	resolved chan struct{}
	login    []string
	endLogin func()
}

func newEnvironment() *environment {
	e := &environment{given: os.Environ(), resolved: make(chan struct{}), endLogin: func() {}}
	e.closing, e.cancel = context.WithCancel(context.Background())
	return e
}

// resolve settles the login environment. The first call decides whether the user's shell is asked.
func (e *environment) resolve(askShell bool) {
	e.once.Do(func() {
		if !askShell {
			e.login = e.given
			close(e.resolved)
			return
		}
		go func() {
			defer close(e.resolved)
			defer fault.Survive("asking the login shell")
			e.login = e.given
			ctx, cancel := context.WithTimeout(e.closing, loginTimeout)
			defer cancel()
			e.login, e.endLogin = loginenv.Resolve(ctx, e.given)
		}()
	})
}

func (e *environment) close() {
	e.cancel()
	e.resolve(false)
	<-e.resolved
	e.endLogin()
}

// await returns once forAgent may be called.
func (e *environment) await(ctx context.Context) error {
	e.resolve(!loginenv.Inherited(e.given))
	select {
	case <-e.resolved:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// forAgent has no API keys, and nothing that would open a pager or an editor. Git's editor
// succeeds, so that a merge or a rebase takes the message that it proposes.
func (e *environment) forAgent(secrets func() []string) []string {
	keys := []string{loginenv.Get(e.given, "OPENAI_API_KEY"), loginenv.Get(e.login, "OPENAI_API_KEY")}
	if secrets != nil {
		keys = append(keys, secrets()...)
	}
	env := slices.DeleteFunc(inTerminal(e.login), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return name == "OPENAI_API_KEY" || name == "PROMPT_COMMAND" || name == "SHELLOPTS" ||
			slices.ContainsFunc(keys, func(key string) bool { return holds(value, key) })
	})
	return append(env,
		"PAGER=cat", "GIT_PAGER=cat", "GH_PAGER=cat", "MANPAGER=cat", "BAT_PAGER=cat", "DELTA_PAGER=cat",
		"PSQL_PAGER=cat", "SYSTEMD_PAGER=cat", "AWS_PAGER=",
		"EDITOR=false", "VISUAL=false", "GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true")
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
