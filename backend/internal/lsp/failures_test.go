//go:build linux || darwin

package lsp

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"bottega/backend/internal/config"
	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/lsp/lspapi"
)

// notesRig has testdata's server check .note files. It only pushes, without versions, and keeps quiet when nothing has changed.
func notesRig(t *testing.T) (r *rig, pid func() int) {
	t.Parallel()
	script, err := filepath.Abs("testdata/notes.py")
	must(t, err)
	pidFile := filepath.Join(t.TempDir(), "pid")
	r = newRig(t, files{"a.note": "fine\n"}, map[string]config.LanguageServer{"notes": {
		Command: []string{need(t, "python3"), script, pidFile}, Languages: map[string]string{".note": "note"},
		Settings: map[string]any{"notes": map[string]any{"word": "wrong"}},
	}})
	r.waits.furtherPush = time.Millisecond
	return r, func() int {
		data, _ := os.ReadFile(pidFile)
		number, err := strconv.Atoi(string(data))
		must(t, err)
		return number
	}
}

func lives(pid int) bool { return syscall.Kill(pid, 0) == nil }

func TestAServerThatOnlyPushesIsNeverTrustedForAStaleReport(t *testing.T) {
	r, _ := notesRig(t)
	r.expect(r.errorsIn("a.note"))
	r.write(files{"a.note": "still fine\n"})
	r.expect(r.errorsIn("a.note"))
	r.write(files{"a.note": "fine\nwrong\n"})
	r.expect(r.errorsIn("a.note"), "a.note:2:1: error: wrong")
	r.expect(r.errorsIn("a.note"), "a.note:2:1: error: wrong")
	r.write(files{"a.note": "mended\n"})
	r.expect(r.errorsIn("a.note"))
}

func TestAServerIsCheckingUntilItHasReportedOnEachOpenFile(t *testing.T) {
	r, _ := notesRig(t)
	checking := func() string { return strings.Join(r.Problems().Checking, " ") }
	r.SetBuffer("a.note", 1, "slow\n")
	r.eventually("it runs", func() bool { return r.state("notes").State == lspapi.LanguageRunning })
	r.expect(checking(), "notes")
	r.SetBuffer("a.note", 2, "fine\n")
	r.eventually("it has reported", func() bool { return checking() == "" })
	r.write(files{"b.note": "slow\n"})
	r.SetBuffer("b.note", 1, "slow\n")
	r.expect(checking(), "notes")
	r.CloseBuffer("b.note")
	r.expect(checking())
}

func TestACrashedServerStartsAgainUntilItHasCrashedTooOften(t *testing.T) {
	r, pid := notesRig(t)
	r.write(files{"a.note": "wrong\n"})
	r.expect(r.errorsIn("a.note"), "wrong")
	must(t, syscall.Kill(pid(), syscall.SIGKILL))
	r.expect(r.errorsIn("a.note"), "error: wrong")

	r.write(files{"a.note": "crash\n"})
	r.expect(r.errorsIn("a.note"), "unchecked: notes exited with code 3 (error: out of ink)")
	r.write(files{"a.note": "fine\n"})
	r.expect(r.errorsIn("a.note"), "unchecked")
	if state := r.state("notes"); state.State != lspapi.LanguageFailed || r.Problems().Total != 0 {
		t.Errorf("it is %+v, with %+v", state, r.Problems())
	}
	r.Restart("notes")
	r.expect(r.errorsIn("a.note"))
}

func TestAHungServerHoldsUpNothingAndIsReplaced(t *testing.T) {
	r, pid := notesRig(t)
	r.waits.furtherPush = time.Second // two checks overlap here, and one hears the empty report on the other's closing of the file
	r.expect(r.errorsIn("a.note"))
	hung, patient := pid(), r.waits
	must(t, syscall.Kill(hung, syscall.SIGSTOP))
	r.locked(func() {
		r.waits.answer, r.waits.sign, r.waits.beforeEdit, r.waits.afterEdit = 20*time.Millisecond, time.Millisecond, 0, 0
	})
	f := r.Follow()
	r.expect(described(r.edit(f, files{"a.note": strings.Repeat("more than a pipe holds\n", 20_000) + "wrong\n"}).Errors))
	r.expect(r.errorsIn("a.note"), "unchecked")
	r.eventually("the hung server is ended", func() bool { return !lives(hung) })
	r.locked(func() { r.waits.answer, r.waits.sign = patient.answer, patient.sign })
	r.expect(r.errorsIn("a.note"), "a.note:20001:1: error: wrong")
}

func TestAnEditDoesNotWaitForAServerToStartAndGetsErrorsLater(t *testing.T) {
	r, _ := notesRig(t)
	gate := filepath.Join(t.TempDir(), "gate")
	must(t, syscall.Mkfifo(gate, 0o600))
	r.configure(func(c *Config) { c.Definitions[0].Env = map[string]string{"NOTES_GATE": gate} })
	f := r.Follow()
	r.expect(described(r.edit(f, files{"a.note": "wrong\n"}).Errors))
	must(t, os.WriteFile(gate, nil, 0o600))
	var newErrors NewErrors
	r.eventually("the error comes", func() bool { newErrors = f.NewErrors(); return newErrors.Errors != nil })
	if r.expect(described(newErrors.Errors), "a.note:1:1: error: wrong"); !newErrors.Unsure {
		t.Error("the file was not checked before the edit")
	}
	r.expect(described(f.NewErrors().Errors))
}

func TestServersEndWithIdlenessAndWithTrust(t *testing.T) {
	r, pid := notesRig(t)
	r.waits.idle = 10 * time.Millisecond
	r.SetBuffer("a.note", 1, "wrong\n")
	r.eventually("the editor's text is checked", func() bool { return r.Problems().Errors == 1 })
	first := pid()
	r.configure(func(c *Config) { c.Trusted = false })
	r.eventually("it ends with the trust", func() bool { return !lives(first) })
	if err := r.result("a.note").Err; !errors.Is(err, ErrUntrusted) || r.Problems().Total != 0 {
		t.Errorf("untrusted, it gave %v", err)
	}
	r.configure(func(c *Config) { c.Trusted = true })
	r.eventually("it starts for the open tab", func() bool { return r.Problems().Errors == 1 })
	r.CloseBuffer("a.note")
	r.eventually("it stops when idle", func() bool { return !lives(pid()) && r.state("notes").State == lspapi.LanguageIdle })
}

func TestFilesThatCannotBeCheckedSayWhy(t *testing.T) {
	r, _ := notesRig(t)
	r.write(files{"a.rb": "", "big.note": strings.Repeat("x", maxFile+1), "binary.note": "\x00\x01\x02\x00\xff", "a.zig": "", "a.py": ""})
	r.configure(func(c *Config) {
		c.Definitions = catalog.With(map[string]config.LanguageServer{
			"notes": c.Definitions[0].LanguageServer, "pyright": {Disabled: true},
			"zls": {Command: []string{"no-such-zls"}, Languages: map[string]string{".zig": "zig"}},
		})
	})
	for name, why := range map[string]string{
		"a.rb": "no language server is set up for .rb files", "big.note": "over 4 MiB", "binary.note": "binary",
		"a.zig": "zls is not installed", "a.py": "pyright is turned off",
	} {
		r.expect(r.errorsIn(name), "unchecked", why)
	}
}

func TestTheProjectsOwnProgramNeedsTheSandboxUnlessNothingIsConfined(t *testing.T) {
	r, _ := notesRig(t)
	command := r.config.Definitions[0].Command
	r.write(files{"node_modules/.bin/notes": "#!/bin/sh\nexec '" + strings.Join(command, "' '") + "'\n"})
	r.configure(func(c *Config) { c.Confine, c.Definitions[0].Command = true, []string{"notes"} })
	r.expect(r.errorsIn("a.note"), "unchecked", "node_modules/.bin/notes is not used, because the agent can change it")
	r.configure(func(c *Config) { c.Confine = false })
	r.expect(r.errorsIn("a.note"))
}
