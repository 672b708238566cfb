//go:build linux

package terminal

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/testkit"
)

// marking stands for the sandbox. It sets a variable that shows in which shell something ran.
type marking struct{ Sandbox }

func (marking) Wrap(bool, []string) ([]string, error) {
	return []string{"sh", "-c", `BASH_CONFINED=yes "$@"; exit`, "sh"}, nil
}
func (marking) Stamp() string                { return "" }
func (marking) Watch(string) func() []string { return func() []string { return nil } }

func withEnvrc(t *testing.T, envrc string) *fixture {
	testkit.Program(t, "direnv")
	newHome(t, nil)
	f := newFixture(t, func(o *Options) {
		o.Sandbox, o.Secrets = marking{}, func() []string { return []string{"sk-from-settings"} }
	})
	testkit.WriteFiles(t, f.root, map[string]string{"sub/.envrc": envrc, "sub/deep/file": ""})
	return f
}

func (f *fixture) prints(command Command, last string) {
	f.Helper()
	if got := f.output(command); !strings.HasSuffix("\n"+got, "\n"+last+"\n") {
		f.Errorf("%s\ngave %q, want it to end with %q", command.Text, got, last)
	}
}

func TestAnAllowedEnvrcAppliesInItsFolder(t *testing.T) {
	f := withEnvrc(t, `export A=one; PATH_add bin; unset KEPT; echo >> loads`)
	sub := filepath.Join(f.root, "sub")
	f.run("export KEPT=yes")
	testkit.Contains(t, f.run(`cd sub && echo "[$A]"`).Output, "is blocked", "[]")
	testkit.Sh(t, sub, "direnv allow")
	f.prints(Command{Text: `echo $A ${KEPT-gone}; PATH=/venv:$PATH; exit`}, "one gone")
	f.expect(`cd deep; echo "$A $PATH"`, "one /venv:"+sub+"/bin:"+os.Getenv("PATH")+"\n", 0)
	f.expect("cat ../loads", "\n", 0)
	if got := f.chat.Inherited(); !slices.Equal(got, []string{"KEPT=yes", "PATH=/venv:" + os.Getenv("PATH")}) {
		t.Errorf("a shell with more rights would inherit %q", got)
	}
	f.expect(`cd ../.. && echo "${A-gone} $KEPT $PATH"`, "gone yes /venv:"+os.Getenv("PATH")+"\n", 0)
	f.prints(Command{Text: "echo $A", Dir: sub}, "one")
	testkit.Sh(t, sub, "echo export A=two > .envrc; direnv allow")
	f.prints(Command{Text: "echo $A"}, "two")
}

func TestAnEnvrcRunsOnlyWithItsCommandsRightsAndPassesOnNoKey(t *testing.T) {
	f := withEnvrc(t, `echo ${BASH_CONFINED-no} >> ran; export A=one PAGER=less OPENAI_API_KEY=sk-other COPY="x sk-from-settings"`)
	sub := filepath.Join(f.root, "sub")
	testkit.Sh(t, sub, "direnv allow")
	const show = `echo "[$A] $PAGER"`
	unseen := []Command{{Text: show, Dir: sub, Access: event.ReadAccess}, {Text: show, ByRule: true}}
	f.prints(Command{Text: show, Dir: sub, Access: event.SandboxAccess}, "[one] cat")
	if got := f.output(Command{Text: "set", Access: event.SandboxAccess}); strings.Contains(got, "sk-") || strings.Contains(got, "DIRENV_DIFF") {
		t.Error(got)
	}
	for _, command := range unseen {
		f.prints(command, "[] cat")
	}
	f.prints(Command{Text: "cat ran", Access: event.ReadAccess}, "yes")
	f.prints(Command{Text: "echo $A $(cat ran)"}, "one yes no")
	for _, command := range unseen {
		f.prints(command, "[] cat")
	}
}

func TestStoppingAHangingEnvrcStopsItsCommand(t *testing.T) {
	f := withEnvrc(t, sleeper("../pid"))
	testkit.Sh(t, f.root, "direnv allow sub")
	job := f.start("cd sub && touch ../ran")
	pid := f.pid("pid")
	job.Stop()
	if got := f.await(job, job.Done()); !got.Stopped || alive(pid) {
		t.Errorf("%+v", got)
	}
	f.expect("ls", "pid  sub\n", 0)
}
