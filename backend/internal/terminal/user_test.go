//go:build linux

package terminal

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/testkit"
)

// userFixture is a fixture with a terminal of the user's, at its first prompt.
type userFixture struct {
	*fixture
	id string
}

func openUser(t *testing.T, shell string) *userFixture {
	t.Setenv("SHELL", testkit.Program(t, shell))
	newHome(t, map[string]string{
		".bashrc":                  "PS1='ready> '; HISTCONTROL=ignoreboth; PROMPT_COMMAND='last=$?;'; alias greet='echo hello'",
		".zshenv":                  "unsetopt global_rcs; WORD=hello",
		".zshrc":                   "PROMPT='ready> '; alias greet='echo $WORD'",
		".config/fish/config.fish": "function fish_prompt; echo 'ready> '; end; alias greet 'echo hello'",
		// Without this folder, fish starts a long job that reads every manual page.
		".local/share/fish/generated_completions/none": "",
	})
	f := newFixture(t)
	info, err := f.OpenUser(40, 12)
	f.must(err)
	u := &userFixture{fixture: f, id: info.ID}
	if shell != "sh" {
		f.awaitText(u.id, "ready>")
	}
	return u
}

func (u *userFixture) keys(keys string) {
	u.Helper()
	u.must(u.Input(u.id, []byte(keys)))
}

func (u *userFixture) awaitPrompt() {
	u.Helper()
	u.eventually("a prompt", func() bool { return strings.HasSuffix(u.text(u.id), "ready>\n") })
}

// command enters a line and waits for the prompt after it.
func (u *userFixture) command(line string) event.Terminal {
	u.Helper()
	before := u.info(u.id)
	u.keys(line + "\r")
	u.eventually("the end of "+line, func() bool {
		now := u.info(u.id)
		return now.ExitCode != nil && now.ExitCode != before.ExitCode
	})
	u.awaitPrompt()
	return u.info(u.id)
}

func eachShell(t *testing.T, test func(*testing.T, *userFixture)) {
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) { test(t, openUser(t, shell)) })
	}
}

func TestIntegrationGivesFolderCommandAndExitCode(t *testing.T) {
	eachShell(t, func(t *testing.T, u *userFixture) {
		const line = `cd sub; greet '100% 日本語;' and enough to wrap; sh -c 'exit 3'`
		got := u.command(line)
		if got.Command != line || *got.ExitCode != 3 || got.Cwd != filepath.Join(u.root, "sub") || got.State != event.TerminalIdle {
			t.Errorf("got %+v with code %d", got, *got.ExitCode)
		}
		if text, _ := u.LastOutput(u.id); text != "hello 100% 日本語; and enough to wrap\n" {
			t.Errorf("the last output is %q", text)
		}
		text := u.text(u.id)
		if !strings.Contains(text, "last_exit_code: 3\n") || !strings.Contains(text, "ready> cd sub; greet") || strings.ContainsAny(text, "\x1b\r") {
			t.Error(text)
		}
		if _, users, ok := u.Lookup(u.path(u.id)); !users || !ok || len(u.Busy()) != 0 {
			t.Errorf("users: %v; busy: %+v", users, u.Busy())
		}
		if got := u.command(`printf '\033]6973;x;prompt;0;/\007'; false`); *got.ExitCode != 1 {
			t.Error("printed text passed for a mark")
		}
	})
}

func TestTheUsersCommandIsStoppedAndRestarted(t *testing.T) {
	eachShell(t, func(t *testing.T, u *userFixture) {
		u.command(sleeper("earlier") + " &")
		u.must(u.Type(u.id, `sh -c 'trap "" INT; echo $$ > pid; sleep 100'`))
		first := u.pid("pid")
		u.awaitState(u.id, event.TerminalRunning)
		u.must(u.Restart(u.id))
		u.eventually("a second run", func() bool { return u.pid("pid") != first })
		u.awaitState(u.id, event.TerminalRunning)
		u.must(u.Stop(u.id))
		if alive(first) || alive(u.pid("pid")) || !alive(u.pid("earlier")) || u.info(u.id).State != event.TerminalIdle {
			t.Errorf("got %+v", u.info(u.id))
		}
		if u.Close(); alive(u.pid("earlier")) || u.text(u.id) != "" {
			t.Error("something outlived Close")
		}
	})
}

func TestRestartBeginsInTheFolderWhereTheCommandDid(t *testing.T) {
	eachShell(t, func(_ *testing.T, u *userFixture) {
		dir := filepath.Join(u.root, `it's\`)
		u.must(os.MkdirAll(filepath.Join(dir, "src"), 0o755))
		u.command("cd it*")
		const command = "cd src && echo ran >> log"
		u.command(command)
		for _, want := range []string{"ran\nran\n", "ran\nran\nran\n"} {
			u.must(u.Restart(u.id))
			u.eventually("another run", func() bool {
				log, _ := os.ReadFile(filepath.Join(dir, "src", "log"))
				info := u.info(u.id)
				return string(log) == want && info.State == event.TerminalIdle && info.Command == command
			})
		}
	})
}

func TestJobsShowUntilTheyAreStopped(t *testing.T) {
	u := openUser(t, "bash")
	u.command(sleeper("server") + " &")
	u.eventually("jobs", func() bool { return u.info(u.id).Jobs })
	server := u.pid("server")
	u.must(u.Stop(u.id))
	u.eventually("no jobs", func() bool { return !u.info(u.id).Jobs && !alive(server) })
}

func TestAnExitedShellStartsAnewInItsFolder(t *testing.T) {
	eachShell(t, func(t *testing.T, u *userFixture) {
		u.command("cd sub")
		u.keys("exit 5\r")
		u.awaitState(u.id, event.TerminalExited)
		if code := *u.info(u.id).ExitCode; code != 5 || u.Input(u.id, []byte("x")) == nil {
			t.Errorf("got code %d, or a key was taken", code)
		}
		u.must(u.Restart(u.id))
		u.awaitPrompt()
		if got := u.command("true"); got.Cwd != filepath.Join(u.root, "sub") {
			t.Errorf("got %+v", got)
		}
	})
}

func TestBashKeepsTheUsersPromptCommandAndHistoryRules(t *testing.T) {
	u := openUser(t, "bash")
	u.command("(exit 6)")
	if got := u.command("(exit 6)"); got.Command != "(exit 6)" {
		t.Errorf("a repeat is %q", got.Command)
	}
	if got := u.command(" echo $last"); got.Command != "" {
		t.Errorf("a hidden command is %q", got.Command)
	}
	if text, _ := u.LastOutput(u.id); text != "6\n" {
		t.Errorf("the user's prompt command saw %q", text)
	}
	u.command(`PS1='$(echo ready)> '`)
	for _, line := range []string{"(echo a); echo b", "(echo a; echo b) | (cat)  | cat", "echo a | (cat; echo b)"} {
		got := u.command(line)
		if text, _ := u.LastOutput(u.id); got.Command != line || text != "a\nb\n" {
			t.Errorf("%s is %q, and printed %q", line, got.Command, text)
		}
	}
}

func TestFullScreenProgramsShowWhileTheyRun(t *testing.T) {
	u := openUser(t, "bash")
	u.must(u.Resize(u.id, 100, 30))
	u.keys("$(type -P vim.tiny vim | head -1) -u NONE -N notes\r")
	u.awaitText(u.id, "\n~\n~\n")
	u.keys("iinside é日\x1b")
	u.awaitText(u.id, "\ninside é日\n")
	u.command(":wq")
	if got, _ := os.ReadFile(filepath.Join(u.root, "notes")); string(got) != "inside é日\n" || strings.Contains(u.text(u.id), "inside") {
		t.Errorf("saved %q and left %s", got, u.text(u.id))
	}
	u.keys("htop\r")
	u.awaitText(u.id, "Load average")
	u.command("q")
}

func TestTheNextShellDoesNotInheritAKilledProgramsModes(t *testing.T) {
	u := openUser(t, "bash")
	u.keys(`printf '\e[?1049h\e[?1000h\e[?25lin%s' side; kill -9 $$` + "\r")
	u.eventually("the shell's end", func() bool { return u.info(u.id).State == event.TerminalExited })
	u.must(u.Restart(u.id))
	u.keys("echo back$((6*7))\r")
	_, after, _ := strings.Cut(u.raw(u.id, "back42"), "inside")
	between, _, _ := strings.Cut(after, "ready>")
	for _, mode := range []string{`1049l`, `25h`, `[\d;]*\b1000\b[\d;]*l`} {
		if !regexp.MustCompile(`\x1b\[\?` + mode).MatchString(between) {
			t.Errorf("no %s between the shells: %q", mode, between)
		}
	}
}

func TestAShellWithoutIntegrationStillWorks(t *testing.T) {
	u := openUser(t, "sh")
	u.must(u.Type(u.id, "echo got-$((6*7)); "+sleeper("pid")))
	pid := u.pid("pid")
	u.eventually("output", func() bool {
		text, _ := u.LastOutput(u.id)
		return strings.Contains(text, "got-42")
	})
	if len(u.Busy()) != 1 {
		t.Error("it is not busy")
	}
	if u.must(u.Stop(u.id)); alive(pid) {
		t.Error("the command is still running")
	}
}
