//go:build linux

package terminal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/internal/testkit"
)

func (f *fixture) output(command Command) string {
	f.Helper()
	job, err := f.chat.Start(f.Context(), command)
	f.must(err)
	return f.await(job, job.Done()).Output
}

func TestTheProfilesFunctionsWorkAndItsWrappersDoNot(t *testing.T) {
	const bashrc = `versions=(16 20)
		use() { _pick "$1"; cat <<<"using $NODE"; }
		_pick() { export NODE=${versions[$1]}; }
		leak() { echo sk-from-settings; }
		cat() { echo wrapped; }; cd() { echo wrapped; }; alias ls=false`
	for _, shellLevel := range []string{"", "1"} { // started from the desktop, and from a terminal
		newHome(t, map[string]string{".bashrc": bashrc})
		t.Setenv("SHLVL", shellLevel)
		f := newFixture(t, func(o *Options) { o.Secrets = func() []string { return []string{"sk-from-settings"} } })
		f.expect("use 1 && cd sub && ls -d ../sub; leak 2>/dev/null", "using 20\n../sub\n", 127)
		if got := f.chat.Inherited(); len(got) != 1 || got[0] != "NODE=20" {
			t.Errorf("the chat's state has %q", got)
		}
		for _, command := range []Command{{Text: "use 0", Access: event.ReadAccess}, {Text: "use 0", ByRule: true}} {
			testkit.Contains(t, f.output(command), "command not found")
		}
		f.run("use() { echo mine; }")
		f.expect("use 0", "mine\n", 0)
		f.expect("use 0", "mine\n", 0)
	}
}

func TestFunctionsWorkWhateverTheUsersShell(t *testing.T) {
	for shell, config := range map[string]string{
		"zsh":  `export NVM_DIR=~/.nvm CONDA_EXE=~/conda/bin/conda; greet() { print -r -- "hi ${(U)1}"; }`,
		"fish": `set -x NVM_DIR ~/.nvm; set -x CONDA_EXE ~/conda/bin/conda; function greet; echo hi (string upper -- $argv[1]); end`,
	} {
		newHome(t, map[string]string{
			".zshrc": config, ".config/fish/config.fish": config, ".local/share/fish/generated_completions/none": "",
			".nvm/nvm.sh": `nvm() { export NODE=$2; }`, "conda/etc/profile.d/conda.sh": `conda() { export ACTIVE=$2; }`,
		})
		t.Setenv("SHELL", testkit.Program(t, shell))
		f := newFixture(t)
		f.Warm()
		f.expect("nvm use 20 && conda activate lab", "", 0)
		testkit.Contains(t, f.run(`echo $NODE $ACTIVE; greet "-a'b c"`).Output, "20 lab\n", "hi -A'B C\n")
	}
}

func TestASlowProfileIsWaitedForWithANotice(t *testing.T) {
	defer func(was time.Duration) { slowProfile = was }(slowProfile)
	slowProfile = 0
	home := newHome(t, map[string]string{
		".profile":   `until [ -e ~/go ]; do sleep 0.01; done; PATH=~/tools:$PATH`,
		"tools/bash": "#!/bin/sh\nFOUND=yes exec " + os.Getenv("SHELL") + ` "$@"`,
	})
	t.Setenv("SHLVL", "")
	warnings := make(chan string, 2)
	f := newFixture(t, func(o *Options) { o.OnWarning = func(text string) { warnings <- text } })
	release := func(notice string) { testkit.WriteFile(t, filepath.Join(home, "go"), notice) }
	if got := f.output(Command{Text: "echo $FOUND", OnWait: release}); got != "yes\n" || <-warnings != slowNotice {
		t.Errorf("the bash on the login PATH was not used: %q", got)
	}
}

func TestAProfileThatFailsIsReported(t *testing.T) {
	newHome(t, map[string]string{".profile": "exit"})
	t.Setenv("SHLVL", "")
	warnings := make(chan string, 2)
	newFixture(t, func(o *Options) { o.OnWarning = func(text string) { warnings <- text } }).expect("echo on", "on\n", 0)
	testkit.Eventually(t, "the warning", func() bool { return len(warnings) > 0 && strings.Contains(<-warnings, "exited while loading it") })
}

func TestValuesOfSeveralLinesReachTheNextShell(t *testing.T) {
	f := newFixture(t)
	f.run(`export A=$'it\'s "1"\nPWD=2\nUID\ndeclare -x _=\\'; b=$A; exit`)
	f.expect(`echo "$A"; [ "$A" = "$b" ]`, "it's \"1\"\nPWD=2\nUID\ndeclare -x _=\\\n", 0)
}

func TestACommitMessageInAHereDocumentStaysWhole(t *testing.T) {
	const message = "Don't fail\n\n1) keep `this`, $HOME and \"that\"\n2) too \\"
	f := newFixture(t)
	f.expect("cd sub && printf '%s|\\n' \"$(cat <<'EOF'\n"+message+"\n\nEOF\n)\" \"a $(cat <<\"END\"\nEND\n  ) b\"", message+"|\na  b|\n", 0)
	f.expect("echo \"$(cat <<'EOF'\na\nEOF\necho b)\" \"$(cat <<EOF\n$((1+1))\nEOF\n)\"", "a\nb 2\n", 0)
}
