//go:build unix

package sourcecontrol

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func withHook(body string) string {
	return "touch a; git add a; cat >.git/hooks/pre-commit <<'EOF'\n#!/bin/sh\n" + body + "\nEOF\nchmod +x .git/hooks/pre-commit"
}

func TestAHooksRefusalIsShownAsText(t *testing.T) {
	b := newBench(t, withHook(`printf '\033[31ma.go:3: unused\033[0m\n'; exit 1`))
	b.untrusted = true
	b.fails(b.Commit(t.Context(), "Start", false), "git could not commit\na.go:3: unused")
	b.lists("A a", "")
}

func TestAPromptForAPassphraseFailsAtOnce(t *testing.T) {
	b := newBench(t, `touch a; git add a; printf '#!/bin/sh\nread -r passphrase </dev/tty\n' >.git/sign; chmod +x .git/sign
		git config gpg.program "$PWD/.git/sign"; git config commit.gpgsign true`)
	b.fails(b.Commit(t.Context(), "Start", false), "failed to sign", "unlock it there")
}

func TestStopEndsAHookThatHangs(t *testing.T) {
	b := newBench(t, "mkfifo .git/started;"+withHook("echo $$ >.git/started; exec sleep 600"))
	committed := make(chan error)
	go func() { committed <- b.Commit(t.Context(), "Start", false) }()
	pid, err := os.ReadFile(b.Abs(".git/started"))
	b.must(err)
	b.Stop()
	b.fails(<-committed, "git was stopped")
	hasEnded(t, string(pid))
	b.must(b.Unstage(t.Context(), nil))
}

func TestWhatAHookLeavesRunningEndsWithTheWorkspace(t *testing.T) {
	b := newBench(t, withHook("sleep 600 & echo $! >.git/agent"))
	b.must(b.Commit(t.Context(), "Start", false))
	b.Run("kill -0 $(cat .git/agent)")
	b.Close()
	hasEnded(t, b.Run("cat .git/agent"))
}

// hasEnded also passes a process that nobody has reaped, as in a container with no init.
func hasEnded(t *testing.T, pid string) {
	t.Helper()
	number, _ := strconv.Atoi(strings.TrimSpace(pid))
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(number) + "/stat")
	if syscall.Kill(number, 0) == nil && !strings.Contains(string(stat), ") Z ") {
		t.Errorf("process %d lives", number)
	}
}
