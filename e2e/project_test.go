//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// project is a scratch folder, with a home of its own and a scripted model.
type project struct {
	t         testing.TB
	dir, home string
	model     *modeltest.Server
	display   display
	// env is the whole environment of the window and of commands.
	env []string
}

type files = map[string]string

// newProject connects the model through the environment, and lets every call run unasked.
func newProject(t testing.TB, content files, script ...modeltest.Reply) *project {
	p := newBareProject(t, content, script...)
	p.env = append(p.env, "OPENAI_BASE_URL="+p.model.URL, "OPENAI_API_KEY="+modeltest.Key, "BOTTEGA_MODEL="+modeltest.Name)
	p.setSettings(`{"theme": "dark", "approve": "all"}`)
	return p
}

// newBareProject is a machine on which Bottega has never run.
func newBareProject(t testing.TB, content files, script ...modeltest.Reply) *project {
	own := displayFor(t)
	// Not t.TempDir: its long name would fill screenshots, and killed processes may still be letting go of it.
	root, err := os.MkdirTemp("", "e2e")
	must(t, err)
	t.Cleanup(func() { eventually(t, func() error { return os.RemoveAll(root) }) })
	p := &project{t: t, display: own, dir: filepath.Join(root, "shop"), home: filepath.Join(root, "home"), model: modeltest.Start(t, script...)}
	must(t, os.Mkdir(p.dir, 0o755))
	writeFiles(t, p.home, files{
		".bashrc": `PS1='\W $ '`,
		// With no GPU, a spinner or a blinking caret keeps a core busy painting.
		".config/gtk-3.0/settings.ini": "[Settings]\ngtk-enable-animations=false\ngtk-cursor-blink=false\n",
	})
	p.write(content)
	p.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "BOTTEGA_HOME=" + filepath.Join(p.home, "bottega"),
		"DISPLAY=" + own.name, "LANG=C.UTF-8", "SHELL=/bin/bash", "BOTTEGA_LOCAL_SERVERS=", "BOTTEGA_EMBEDDING_MODEL=none",
		// No keychain, accessibility bus or notifications of the real desktop.
		"DBUS_SESSION_BUS_ADDRESS=disabled:", "NO_AT_BRIDGE=1", "GSETTINGS_BACKEND=memory",
		"GORACE=atexit_sleep_ms=0",
	}
	return p
}

func (p *project) setSettings(json string) {
	writeFiles(p.t, p.home, files{"bottega/settings.json": json})
}

func (p *project) write(content files) { writeFiles(p.t, p.dir, content) }

var writeFiles = testkit.WriteFiles

// waitForFile waits until a file holds exactly these bytes.
func (p *project) waitForFile(name, want string) {
	p.t.Helper()
	eventually(p.t, func() error {
		got, err := os.ReadFile(filepath.Join(p.dir, name))
		if err == nil && string(got) != want {
			err = fmt.Errorf("%s holds %q, not %q", name, got, want)
		}
		return err
	})
}

func (p *project) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(p.dir, name))
	return err == nil
}

// run starts a program in the project and returns what it printed.
func (p *project) run(program string, args ...string) string {
	p.t.Helper()
	command := exec.Command(program, args...)
	// A test that polls git status must not lock the index against the window.
	command.Dir, command.Env = p.dir, slices.Concat(p.env, []string{"GIT_OPTIONAL_LOCKS=0"})
	out, err := command.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func (p *project) commitAll(branch string) {
	p.run("git", "init", "-qb", branch)
	p.run("git", "add", "-A")
	p.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Start")
}
