//go:build linux

package terminal

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"bottega/backend/event"
)

const (
	setState = `cd sub; export A=$'one\ndeclare -x PWD=x'; B=2; C=(x 'y z'); unset LANG; umask 027; shopt -s extglob
f() { case $1 in +(a)) echo f;; esac; }; alias g='echo g'`
	showState = `echo "${PWD##*/} $(printenv A) $B ${C[1]} ${LANG-none} $(umask) $(f aa) $(printenv B)"; g`
	wantState = "sub one\ndeclare -x PWD=x 2 y z none 0027 f\ng\n"
)

func TestStateOutlivesWhatCommandsDoToTheShell(t *testing.T) {
	for command, code := range map[string]int{
		"true":                                   0,
		"exit 7":                                 7,
		"exec true":                              0,
		"return 3; echo never":                   3,
		"set -euo pipefail; false; echo never":   1,
		"set -eux":                               0,
		"set -v; set -n":                         0,
		"set -o vi -o history -H":                0,
		"kill -9 $$":                             137,
		"echo $(oops":                            2,
		"if true; then":                          2,
		"echo 'open":                             2,
		"cat <<END\nnever closed":                0,
		"exec >/dev/null 2>&1 </dev/null":        0,
		"exec 3>&1 9>&1 10>/dev/null 11>&-":      0,
		"trap 'echo x' DEBUG ERR RETURN":         0,
		"trap 'echo bye' EXIT; exit 4":           4,
		"PS1='$(sleep 100)' PROMPT_COMMAND=exit": 0,
		"TMOUT=1 IFS=0; set -a":                  0,
		"stty raw -echo -opost cols 5":           0,
		`printf '\033[?1049h\033[2;3r\033]0;x'`:  0,
		"printf() { :; }; source() { :; }; builtin() { :; }; alias builtin=: trap=:": 0,
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.expect(setState, "", 0)
			if got := f.run(command); *got.Terminal.ExitCode != code || strings.Contains(got.Output, "bottega_") {
				t.Errorf("got code %d and %q, want code %d", *got.Terminal.ExitCode, got.Output, code)
			}
			f.expect(showState, wantState, 0)
			f.expect("exit", "", 0)
			f.expect(showState, wantState, 0)
		})
	}
}

func TestAShellThatCannotReportIsReplaced(t *testing.T) {
	for _, command := range []string{"enable -n printf", "exec 217>&-", "set -r", "unset() { :; }; builtin() { :; }"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.run(setState)
			f.run(command)
			f.expect(showState, wantState, 0)
		})
	}
}

func TestTheExitingCommandsOwnChangesAreKept(t *testing.T) {
	f := newFixture(t)
	first := f.expect("cd sub; export A=1; exit 3", "", 3)
	f.expect("set -e; B=2; false", "", 1)
	if next := f.expect(`echo "${PWD##*/} $A $B"`, "sub 1 2\n", 0); next.Terminal.ID != first.Terminal.ID {
		t.Error("the new shell took a new terminal")
	}
}

func TestABrokenPathOrFolderDoesNotStopTheNextShell(t *testing.T) {
	f := newFixture(t)
	f.expect("cd sub; rmdir ../sub; PATH=/nowhere", "", 0)
	f.run("exit")
	f.expect(`echo "$PWD $PATH"`, f.root+" /nowhere\n", 0)
}

func TestBadSyntaxRunsNothing(t *testing.T) {
	f := newFixture(t)
	if got := f.run("touch made\necho $(oops"); !strings.Contains(got.Output, "unexpected EOF") || f.exists("made") {
		t.Errorf("got %q", got.Output)
	}
}

func TestCommandsArriveByteForByte(t *testing.T) {
	f := newFixture(t)
	text := "a!b\t$HOME `x` \x03\x04\xff\r\n" + strings.Repeat("x", 1<<20) + "\n"
	f.expect("cat > out <<'END'\n"+text+"END", "", 0)
	if got, _ := os.ReadFile(filepath.Join(f.root, "out")); string(got) != text {
		t.Errorf("got %d bytes, want %d", len(got), len(text))
	}
}

func TestOutputIsWhatTheScreenShowed(t *testing.T) {
	f := newFixture(t)
	f.expect("test -t 0 && test -t 1 && test -t 2 && echo tty >&2", "tty\n", 0)
	f.expect(`printf '\033[31mred\033[0m\n 10%%\r100%%\n\377ok'`, "red\n100%\n\uFFFDok\n", 0)
	f.expect(`printf 'x%.0s' {1..30000}`, strings.Repeat("x", 30000)+"\n", 0)
}

func TestAFloodKeepsItsHeadAndTail(t *testing.T) {
	f := newFixture(t)
	got := f.run("seq 30000")
	if !got.Clipped || len(got.Output) > maxOutput || !strings.HasPrefix(got.Output, "1\n2\n") || !strings.HasSuffix(got.Output, "\n30000\n") {
		t.Errorf("got %d bytes", len(got.Output))
	}
	if !strings.Contains(f.text(got.Terminal.ID), "\n15000\n") {
		t.Error("the file lacks the middle")
	}
}

func TestAChattyJobDoesNotHoldACommand(t *testing.T) {
	f := newFixture(t)
	if got := f.run("yes & sleep 0.05; (exit 5)"); *got.Terminal.ExitCode != 5 {
		t.Errorf("got %+v", got.Terminal)
	}
}

func TestTheFileIsCurrentWhenACommandEnds(t *testing.T) {
	f := newFixture(t)
	got := f.run(`cd sub; echo "out-$((6*7))" && (exit 3)`)
	want := `^---\npid: \d+\ncwd: .*/my prøject/sub\nlast_command: "cd sub; echo \\"out.* && \(exit 3\)" *\n` +
		`last_exit_code: 3\nstatus: idle\n---\n\$ cd sub.*\nout-42\n$`
	if text := f.text(got.Terminal.ID); !regexp.MustCompile(want).MatchString(text) || got.File != f.path(got.Terminal.ID) {
		t.Errorf("%s holds %q", got.File, text)
	}
	f.must(os.RemoveAll(f.options.Dir))
	f.expect("echo again", "again\n", 0)
	f.awaitText(got.Terminal.ID, "out-42\n$ echo again\nagain\n")
}

func TestABackgroundCommandKeepsItsTerminalAndIsReportedOnce(t *testing.T) {
	f := newFixture(t)
	f.run(setState)
	job := f.start(`B=changed; read x; echo "late-$x"; (exit 4)`)
	id := job.Background().Terminal.ID
	if next := f.expect(showState, wantState, 0); next.Terminal.ID == id || len(f.chat.TakeNotices()) != 0 {
		t.Errorf("got %+v", next.Terminal)
	}
	f.must(f.Type(id, "Ada\n"))
	f.await(job, job.Done())
	notices := f.chat.TakeNotices()
	for _, want := range []string{"read x", "Exit code: 4", f.path(id), "late-Ada"} {
		if len(notices) != 1 || !strings.Contains(notices[0], want) {
			t.Errorf("%q lacks %q", notices, want)
		}
	}
	f.expect(showState, wantState, 0)
	if again := f.chat.TakeNotices(); again != nil {
		t.Errorf("got %q again", again)
	}
}

func TestABackgroundCommandsOwnFolderAndExportsAreKept(t *testing.T) {
	for _, command := range []string{
		"cd sub && export A=1 && B=2 sleep 100",
		"mkdir -p sub && cd sub || exit 1\n# é\nexport A=1; sleep 100",
		"echo 'cd sub; export A=1' > env; . ./env && sleep 100 | cat",
	} {
		f := newFixture(t)
		job := f.start(command)
		f.eventually("its reports", func() bool { return job.checkpoints.Load() == 0 })
		job.Background()
		f.expect(`echo "${PWD##*/} $A$B"`, "sub 1\n", 0)
	}
}

func TestReportsAlongTheWayChangeNothing(t *testing.T) {
	for command, want := range map[string]string{
		"set -e; cd missing 2>&-; echo never":            "",
		"cd missing 2>&- && echo never || echo $?":       "1\n",
		"cd missing 2>&-; echo $?":                       "1\n",
		"cd sub && echo $_":                              "sub\n",
		"set -x; cd sub && : a; unset A; : b":            "++ cd sub\n++ : a\n++ unset A\n++ : b\n",
		"cd sub <<END && cat <<END\na\nEND\nb\nEND\n! :": "b\n",
		"cd sub \\\n&& echo 日 &&\ncd .. && (echo b)":     "日\nb\n",
	} {
		if got := newFixture(t).run(command).Output; got != want {
			t.Errorf("%q gave %q", command, got)
		}
	}
}

func TestSpareTerminalsDoNotPileUp(t *testing.T) {
	f := newFixture(t)
	f.run(setState)
	server := f.Session("server")
	job, err := server.Start(t.Context(), Command{Text: sleeper("pid") + " &"})
	f.must(err)
	f.await(job, job.Done())
	for i := range maxSpare + 5 {
		job, err := f.Session(strings.Repeat("x", i)).Start(t.Context(), Command{Text: "true"})
		f.must(err)
		f.await(job, job.Done())
	}
	if files, _ := filepath.Glob(f.path("*")); len(files) != maxSpare+2 || !alive(f.pid("pid")) {
		t.Errorf("%d files are left", len(files))
	}
	f.expect(showState, wantState, 0)
}

func TestTypingIntoAnIdleTerminalRunsACommand(t *testing.T) {
	f := newFixture(t)
	id := f.run("A=6").Terminal.ID
	f.must(f.Input(id, []byte("late-password\r")))
	f.must(f.Type(id, "echo got-$((A*7))"))
	f.awaitText(id, "got-42")
	f.awaitState(id, event.TerminalIdle)
	if text := f.text(id); strings.Contains(text, "late-password") {
		t.Error(text)
	}
}

func BenchmarkCommand(b *testing.B) {
	f := newFixture(b)
	f.run("true")
	for b.Loop() {
		f.run("echo hi")
	}
}

func BenchmarkFirstCommandAndClose(b *testing.B) {
	for b.Loop() {
		f := newFixture(b)
		f.run("echo hi")
		f.Close()
	}
}
