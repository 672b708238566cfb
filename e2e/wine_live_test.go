//go:build e2e && live && linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// wine is a Windows machine of its own, with no network.
type wine struct {
	t   *testing.T
	dir string
}

func newWine(t *testing.T) wine {
	w := wine{t, t.TempDir()}
	// Go needs this one function, which came with Wine 8.15. Older ones have it under another name.
	writeFiles(t, w.dir, files{"random.def": "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"})
	w.run(`wine winecfg -v win10
		dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
		[ -e "$dll" ] || x86_64-w64-mingw32-ld --shared --entry=0 -o "$dll" random.def`)
	return w
}

var escapeCodes = regexp.MustCompile(`\x1b\[[0-9;?]*[a-zA-Z]|\x1b\][^\a]*\a|\r`)

// run runs a script of sh, and ends all that it has started.
func (w wine) run(script string, env ...string) string {
	w.t.Helper()
	command := exec.Command("bwrap", "--dev-bind", "/", "/", "--proc", "/proc", "--unshare-net", "--unshare-pid", "--die-with-parent",
		"timeout", "600", "sh", "-ec", `trap 'wineserver -k || :; wineserver -w' EXIT; `+script)
	command.Dir, command.Env = w.dir, append(env,
		"PATH="+os.Getenv("PATH"), "HOME="+w.dir, "DISPLAY="+shared.name, "LANG=C.UTF-8", "WINEPREFIX="+filepath.Join(w.dir, "prefix"), "WINEDEBUG=-all",
		"WINEDLLOVERRIDES=mshtml=;winemenubuilder.exe=", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	output, err := command.CombinedOutput()
	text := escapeCodes.ReplaceAllString(strings.ReplaceAll(string(output), "\x1b[1C", " "), "")
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", script, err, text)
	}
	return text
}

// windowsProgram gives the path of a program from conda-forge's builds for Windows.
func windowsProgram(t *testing.T, name, path string) string {
	dir := program("", "../build/tools/windows-"+name)
	if _, err := os.Stat(filepath.Join(dir, path)); err != nil {
		if _, err := exec.LookPath("micromamba"); err != nil {
			t.Fatalf("this test takes %s from conda-forge; install micromamba and put it on PATH", name)
		}
		execute(t, "micromamba", "create", "--yes", "--prefix", dir, "--platform", "win-64", "--override-channels", "--channel", "conda-forge", name)
	}
	return filepath.Join(dir, path)
}

// Wine lacks the call with which Go removes a test's folder, so every test there is said to fail.
// What counts is that each came to its end with no complaint of its own.
var (
	testEnded      = regexp.MustCompile(`--- (PASS|FAIL): TestElsewhere`)
	testComplained = regexp.MustCompile(`_test\.go:\d+:|modeltest\.go:\d+:|panic:|fatal error:`)
)

func TestLiveTheWindowsTestsPassUnderWine(t *testing.T) {
	w := newWine(t)
	execute(t, "env", "GOOS=windows", "GOARCH=amd64", "go", "test", "-c", "-o", w.dir, "../backend/internal/terminal", "../backend/cmd/bottega",
		"../backend/internal/workspace/watch", "../backend/internal/proc", "../backend/internal/robustio")
	powerShell, bash := windowsProgram(t, "powershell", "powershell/pwsh.exe"), windowsProgram(t, "m2-bash", "Library/usr/bin/bash.exe")
	for _, run := range []struct {
		shell, binary, tests string
		count                int
	}{
		{powerShell, "watch", "Elsewhere", 1},
		{powerShell, "proc", "Elsewhere", 1},
		{powerShell, "robustio", "Elsewhere", 1},
		{powerShell, "terminal", "Elsewhere", 5},
		{powerShell, "bottega", "Elsewhere", 4},
		{bash, "terminal", "Elsewhere.*KeepsItsState", 1}, // under Wine, this bash cannot start a program
		{bash, "bottega", "Elsewhere", 4},
	} {
		// Wine starts its desktop for the first program that needs one, which should not be a test's.
		// A test's shell gets its console only if the test has one, which script gives it.
		output := w.run(`wine notepad & xdotool search --sync --name Notepad
			script -qc "stty cols 500 rows 50; wine `+run.binary+`.test.exe -test.v -test.run '`+run.tests+`'" /dev/null`,
			"BOTTEGA_SHELL=Z:"+run.shell, "BOTTEGA_TEST_UNDER_WINE=1")
		if len(testEnded.FindAllString(output, -1)) != run.count || testComplained.MatchString(output) {
			t.Errorf("%s with %s:\n%s", run.binary, filepath.Base(run.shell), output)
		}
	}
}

func TestLiveTheInstallerWorksUnderWine(t *testing.T) {
	w := newWine(t)
	const (
		app  = `C:\My Apps\Bottega`
		path = `wine reg query 'HKCU\Environment' /v Path`
	)
	// WebView2 is said to be there, since the installer would download it.
	installed := w.run(`wine reg add 'HKCU\Software\Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}' /v pv /d 120.0.0.0 /f
		wine reg add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d '%USERPROFILE%\bin' /f
		for time in first again; do wine "$SETUP" /S '/D=C:\My' 'Apps\Bottega'; done
		wine '`+app+`\bottega.exe' --version; wine '`+app+`\bottega-desktop.exe' --version
		wine reg query 'HKCU\Software\Classes\Directory\shell\Bottega\command'; find prefix -name Bottega.lnk; `+path,
		"SETUP="+packaged(t, "setup.exe"))
	version := strings.TrimPrefix(execute(t, cliBinary, "--version"), "bottega")
	must(t, contains("the installed machine", installed,
		"bottega"+version, "bottega-desktop"+version, `"`+app+`\bottega-desktop.exe" "%V\."`, "Programs/Bottega.lnk", ` %USERPROFILE%\bin;`+app+"\n"))

	removed := w.run(`wine '` + app + `\uninstall.exe' /S; wineserver -w; ` + path + `; find prefix -iname '*bottega*'; grep -i bottega prefix/user.reg || :`)
	if must(t, contains("the PATH", removed, ` %USERPROFILE%\bin`+"\n")); strings.Contains(strings.ToLower(removed), "bottega") {
		t.Errorf("uninstalling left:\n%s", removed)
	}
}
