//go:build e2e && live && linux

package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"bottega/internal/modeltest"
)

// These tests try what `make package` has built, which `make test-live` runs first.

// execute runs a program with the test's own environment, and gives what it printed.
func execute(t *testing.T, words ...string) string {
	t.Helper()
	output, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", words, err, output)
	}
	return string(output)
}

// packaged finds this version's package by the end of its name.
func packaged(t *testing.T, ending string) string {
	version := strings.Fields(execute(t, cliBinary, "--version"))[1]
	found, _ := filepath.Glob("../build/dist/bottega?" + version + "*" + ending)
	if len(found) != 1 {
		t.Fatalf("build/dist has %d packages of %s that end in %s; run `make package`", len(found), version, ending)
	}
	return program("", found[0])
}

// openTempDir may be read by every user.
func openTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "installed")
	must(t, errors.Join(err, os.Chmod(dir, 0o755)))
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	return dir
}

var installedFiles = []string{
	"bin/bottega", "bin/bottega-desktop", "share/applications/bottega.desktop", "share/icons/hicolor/48x48/apps/bottega.png",
	"share/icons/hicolor/scalable/apps/bottega.svg", "share/metainfo/app.bottega.Bottega.metainfo.xml", "share/doc/bottega/THIRD-PARTY-NOTICES.txt",
	"share/bash-completion/completions/bottega", "share/zsh/site-functions/_bottega", "share/fish/vendor_completions.d/bottega.fish",
}

func TestLiveTheDebDoesTheMainJob(t *testing.T) {
	if _, err := os.Stat("/usr/bin/bottega"); err == nil {
		t.Fatal("Bottega is installed here, and this test would remove it; run it on another machine")
	}
	dpkg := []string{"dpkg"}
	if os.Getuid() != 0 {
		dpkg = []string{"sudo", "dpkg"}
	}
	deb := packaged(t, ".deb")
	t.Cleanup(func() { execute(t, append(dpkg, "--purge", "bottega")...) })
	execute(t, append(dpkg, "--install", deb)...)
	must(t, contains("the programs for folders", execute(t, "grep", "^inode/directory=", "/usr/share/applications/mimeinfo.cache"), "bottega.desktop"))
	doTheMainJob(t, "/usr")
}

func TestLiveMakeInstallFromACloneDoesTheMainJob(t *testing.T) {
	clone, prefix := filepath.Join(t.TempDir(), "clone"), filepath.Join(openTempDir(t), "my apps")
	execute(t, "git", "clone", "--quiet", "file://"+program("", ".."), clone)
	execute(t, "make", "-C", clone, "install", "PREFIX="+prefix)
	must(t, os.RemoveAll(clone))
	doTheMainJob(t, prefix)
}

func TestLiveTheRpmAndTheTarballHoldTheSameFiles(t *testing.T) {
	rpm, dir := packaged(t, ".rpm"), t.TempDir()
	query := func(what string) string {
		return execute(t, "rpm", "--dbpath", t.TempDir(), "--query", "--package", what, rpm)
	}
	must(t, contains("the rpm's files", query("--list"), installedFiles...))
	must(t, contains("the rpm's needs", query("--requires"), "libwebkit2gtk-4.1.so.0", "GLIBC_2.", "ripgrep", "git", "bubblewrap"))

	execute(t, "tar", "-C", dir, "--strip-components=1", "-xf", packaged(t, ".tar.gz"))
	prefix := filepath.Join(dir, `odd "$100%" \ name`)
	execute(t, filepath.Join(dir, "install.sh"), prefix)
	must(t, contains("the prefix", execute(t, "find", prefix, "-type", "f"), installedFiles...))
	execute(t, "desktop-file-validate", filepath.Join(prefix, "share/applications/bottega.desktop"))
	must(t, contains("the notices", execute(t, "cat", filepath.Join(prefix, "share/doc/bottega/THIRD-PARTY-NOTICES.txt")),
		"github.com/wailsapp/wails/v2 v", "github.com/wailsapp/go-webview2 v", "\nreact ", "@fontsource-variable/inter ", "SIL OPEN FONT LICENSE"))
	execute(t, filepath.Join(dir, "install.sh"), "--remove", prefix)
	if left := execute(t, "find", prefix, "-type", "f", "-not", "-name", "mimeinfo.cache"); left != "" {
		t.Errorf("removing left:\n%s", left)
	}
}

// doTheMainJob opens a folder with the desktop entry, has a test fixed, accepts that and takes it back.
// WebKitWebDriver cannot drive a release, so it presses keys and looks at the disk.
func doTheMainJob(t *testing.T, prefix string) {
	for _, file := range installedFiles {
		_, err := os.Stat(filepath.Join(prefix, file))
		must(t, err)
	}
	p := newBareProject(t, shop, modeltest.Read("src/cart.js"),
		modeltest.Patch("*** Update File: src/cart.js", "@@", "-    sum += item.price;", "+    sum += item.price * item.quantity;"),
		modeltest.Shell("grep -c 'price . item.quantity' src/cart.js > checked.txt; id -u"), modeltest.Say("Fixed."))
	writeFiles(t, p.home, files{
		".config/bottega/settings.json": fmt.Sprintf(`{"version": 1, "base_url": %q, "model": %q}`, p.model.URL, modeltest.Name),
		".config/bottega/keys.json":     fmt.Sprintf(`{"version": 1, "endpoints": {%q: {"key": %q}}}`, p.model.URL, modeltest.Key),
	})
	// The last three only keep the test from other servers.
	p.env = []string{"HOME=" + p.home, "DISPLAY=" + shared.name, "PATH=/usr/bin:/bin",
		"BOTTEGA_LOCAL_SERVERS=", "BOTTEGA_EMBEDDING_MODEL=none", "DBUS_SESSION_BUS_ADDRESS=disabled:"}
	user, uid := []string{"env"}, fmt.Sprint(os.Getuid())
	if uid == "0" {
		uid = "65534"
		user = []string{"setpriv", "--reuid", uid, "--regid", uid, "--clear-groups"}
		execute(t, "chown", "-R", uid+":"+uid, filepath.Dir(p.dir))
	}
	cli := func(args ...string) string {
		return p.run(user[0], append(append(user[1:len(user):len(user)], filepath.Join(prefix, "bin/bottega")), args...)...)
	}

	entry := filepath.Join(prefix, "share/applications/bottega.desktop")
	class := strings.TrimSpace(execute(t, "sed", "-n", "s/^StartupWMClass=//p", entry)) // by which a dock knows the window
	launch := exec.Command(user[0], append(user[1:], "gio", "launch", entry, p.dir)...)
	launch.Dir, launch.Env, launch.Stderr, launch.SysProcAttr = "/", p.env, os.Stderr, &syscall.SysProcAttr{Setpgid: true}
	must(t, launch.Run())
	t.Cleanup(func() { _ = syscall.Kill(-launch.Process.Pid, syscall.SIGKILL) }) // the window is in its group
	t.Cleanup(func() {
		if t.Failed() {
			(&window{t: t, display: shared}).screenshot("failed-" + t.Name())
		}
	})
	xdotool := func(args ...string) error {
		command := exec.Command("xdotool", append([]string{"search", "--onlyvisible", "--classname", "^" + class + "$"}, args...)...)
		command.Env = p.env
		return command.Run()
	}
	// Nothing announces that the page takes keys, so each step is tried until it shows.
	enter := func(keys, text string, done func() error) {
		eventually(t, func() error {
			if done() != nil && xdotool("windowfocus", "--sync") == nil {
				p.run("xdotool", "key", keys, "sleep", "1", "key", "ctrl+a", "type", "--args", "1", text, "sleep", "1", "key", "Return", "sleep", "1")
			}
			return done()
		})
	}
	requests := func(n int) func() error {
		return func() error {
			if got := len(p.model.Requests()); got < n {
				return fmt.Errorf("the model has had %d requests, not %d", got, n)
			}
			return nil
		}
	}
	enter("ctrl+l", "Fix the total.", requests(1))
	eventually(t, requests(4))
	must(t, contains("the command's result", p.model.Requests()[3].Results()[2], uid+"\n", "Exit code: 0"))
	p.waitForFile("checked.txt", "1\n")
	must(t, contains("the review", cli("review", "list"), "src/cart.js", "checked.txt"))
	enter("ctrl+shift+p", ">Review: Accept all", func() error { return contains("the review", cli("review", "list", "--json"), "[]") })
	p.waitForFile("src/cart.js", strings.Replace(cartBefore, "item.price;", "item.price * item.quantity;", 1))

	p.run("xdotool", "key", "ctrl+q")
	eventually(t, func() error {
		if xdotool() == nil {
			return errors.New("the window is still open")
		}
		return nil
	})
	cli("restore", "--turn", "1")
	p.waitForFile("src/cart.js", cartBefore)
}
