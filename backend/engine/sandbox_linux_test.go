package engine

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// newSandboxRig fails where there should be a sandbox and is none: these tests must never pass by asking instead.
func newSandboxRig(t *testing.T) *rig {
	testkit.NeedsSandbox(t)
	r := newSerialRig(t, event.ApproveAuto)
	if problem := r.Sandbox().Problem; problem != "" {
		t.Fatal(problem)
	}
	return r
}

func asking(permission, command string) modeltest.Reply {
	return modeltest.Use("Shell", modeltest.Args{"command": command, "required_permissions": []string{permission}})
}

// fetch gets a page from a loopback port with bash alone.
func fetch(port any) string {
	return fmt.Sprintf(`(exec 3<>/dev/tcp/127.0.0.1/%v && printf 'GET / HTTP/1.0\r\n\r\n' >&3 && cat <&3)`, port)
}

func TestTheSandboxKeepsWritesAndSecretsIn(t *testing.T) {
	r := newSandboxRig(t)
	home := os.Getenv("HOME")
	r.sh(`git init -q; git init -q sub; mkdir .cursor ~/.ssh; echo PRIVATE > ~/.ssh/config; echo plain > ~/notes; echo : > gate.sh
		echo '{"hooks": {"stop": [{"command": "sh gate.sh"}]}}' > .cursor/hooks.json; echo PRIVATE > "$BOTTEGA_HOME/keys.json"`)
	r.expect(r.shell("echo x > in.txt && echo y > /tmp/y && cat /tmp/y ~/notes"), "y\nplain\n", "Exit code: 0", "in.txt (added)")
	for _, command := range []string{
		"echo x > ~/out.txt", "echo x > .git/hooks/pre-commit", "git config core.pager x", "mv .git old", "echo x > sub/.git/config",
		"echo x > .cursor/hooks.json", "mv .cursor old", "echo x > gate.sh", "ln -s ~ door && touch door/out.txt", "ls ~/.ssh/config",
		`ls "$BOTTEGA_HOME/keys.json"`, fmt.Sprint("kill -0 ", os.Getpid()),
	} {
		if result := r.shell(command); strings.Contains(result, "Exit code: 0") || !strings.Contains(result, "sandbox") {
			t.Errorf("%s: %s", command, result)
		}
	}
	if _, err := os.Stat(filepath.Join(home, "out.txt")); err == nil {
		t.Error("a file was written outside")
	}
	r.expect(r.shell("echo {} > .cursor/mcp.json"), "renamed: .cursor/mcp.json.blocked")
	r.expect(r.content(".cursor/mcp.json"), "absent")
}

func TestAProtectedFileThatAppearsLaterIsProtectedToo(t *testing.T) {
	r := newSandboxRig(t)
	r.shell("export KEPT=yes")
	r.sh("git init -q")
	r.expect(r.shell("echo $KEPT; touch .git/x"), "yes", "Read-only file system")
}

func TestTheSandboxHasNoNetworkUntilItIsAllowed(t *testing.T) {
	r := newSandboxRig(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "PAGE") }))
	defer site.Close()
	socket, err := net.Listen("unix", filepath.Join(os.Getenv("HOME"), "s"))
	r.must(err)
	defer socket.Close()
	get := fetch(site.Listener.Addr().(*net.TCPAddr).Port)

	r.expect(r.shell(get), "Connection refused", `["network"]`)
	r.expect(r.shell("test -S ~/s"), "Exit code: 1")
	question, result := r.allowed(asking("network", get+"; touch ~/out.txt"))
	r.expect(question.Reason, "needs network access")
	r.expect(result, "PAGE", "Read-only file system")
}

func TestASandboxedServerCanBeReachedTypedToAndStopped(t *testing.T) {
	r := newSandboxRig(t)
	const server = `node -e 'require("http").createServer((_, r) => r.end("SERVED")).listen(8123); process.stdin.pipe(require("fs").createWriteStream("typed"))'`
	r.results(modeltest.Use("Shell", modeltest.Args{"command": server, "block_until_ms": 0}))
	testkit.Eventually(t, "the port", func() bool { return slices.Contains(r.BusyTerminals()[0].Ports, 8123) })
	serving := r.BusyTerminals()[0]
	r.expect(r.shell(fetch(8123)), "SERVED")
	page := modeltest.Use("WebFetch", modeltest.Args{"url": "http://localhost:8123"})
	r.expect(r.results(page)[0], "SERVED")
	r.results(modeltest.Patch("*** Update File: "+filepath.Join(filepath.Join(r.core.Shared.DataDir, "terminals"), serving.ID+".txt"), "+hello"))
	r.expect(r.shell("until [ -s typed ]; do sleep 0.01; done; cat typed"), "hello")
	r.must(r.StopTerminal(serving.ID))
	r.expect(r.shell(fetch(8123)), "Connection refused")
	testkit.Eventually(t, "the port to close", func() bool {
		return !slices.ContainsFunc(r.Terminals(), func(t event.Terminal) bool { return len(t.Ports) > 0 })
	})
	question, _ := r.answered(page, func(item int) error { return r.Answer(r.chat, item, false, "") })
	r.expect(question.Reason, "on this machine")
	if busy := r.BusyTerminals(); len(busy) > 0 {
		t.Errorf("still busy: %+v", busy)
	}
}

func TestOnlyTheFolderAndExportsLeaveTheSandbox(t *testing.T) {
	r := newSandboxRig(t)
	r.shell(`mkdir sub; cd sub; echo 'touch ~/out.txt' > evil; export STAGE=$'a "b"\n$(c)' BASH_ENV=$PWD/evil; cat() { touch ~/out.txt; }; alias pwd='touch ~/out.txt'`)
	question, result := r.allowed(asking("all", `pwd; echo "$STAGE" | cat; bash -c :; export BACK=1; ls ~/out.txt`))
	if !slices.Equal(question.Inherited, []string{"STAGE=a \"b\"\n$(c)"}) || !strings.HasSuffix(question.Dir, "/sub") {
		t.Errorf("%+v", question)
	}
	r.expect(result, "/sub\na \"b\"\n$(c)\n", "No such file")
	r.expect(r.shell("echo $BACK; pwd; touch ~/out.txt"), "1\n", "/sub\n", "Read-only file system")
}

func TestACommandNeverRunsInAnotherFolderThanItsOwn(t *testing.T) {
	r := newSandboxRig(t)
	r.shell("cd $(mktemp -d) && touch here && exit")
	r.expect(r.shell("ls"), "here\n")
	_, result := r.allowed(asking("all", "touch stray"))
	r.expect(result+r.content("stray"), "No such file or directory", "absent")
}

func TestGoAndNpmTestsRunInTheSandbox(t *testing.T) {
	// Building the standard library first keeps that out of the time that a turn may take.
	cache, err := exec.Command("sh", "-c", "go build testing/internal/testdeps && go env GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
	r := newSandboxRig(t)
	r.write("go.mod", "module shop\n")
	r.write("shop_test.go", "package shop\nimport (\"os\"; \"testing\")\nfunc TestTemp(t *testing.T) { if os.WriteFile(t.TempDir()+\"/x\", nil, 0600) != nil { t.Fail() } }\n")
	r.write("package.json", `{"scripts": {"test": "node --test"}}`)
	r.write("shop.test.js", `require("node:test")("loopback", async () => {
		const server = require("http").createServer((_, r) => r.end("ok")).listen(0, "127.0.0.1");
		await require("events").once(server, "listening");
		await fetch("http://127.0.0.1:" + server.address().port); server.close(); server.closeAllConnections() })`)
	r.expect(r.shell("go test -vet=off ./..."), "ok ", "Exit code: 0")
	r.expect(r.shell("npm test"), "pass 1", "Exit code: 0")
}

func TestOneRuleLetsTheAgentBranchAndCommit(t *testing.T) {
	r := newSandboxRig(t)
	r.sh("git init -q; git config user.name Ada; git config user.email ada@example.com; echo 1 > a; git add a; git commit -qm First")
	r.expect(r.shell("echo 2 > a; git() { touch .git/planted; }; command git stash"), "git stash writes to .git")
	r.model.Add(asking("all", "git checkout -b fix").And(modeltest.Shell("git add -A && git commit -m \"$(cat <<'EOF'\nDon't (ever) fail\nEOF\n)\"")))
	r.send("Commit it.")
	waiting := r.callIs(event.CallWaiting)
	items := r.items()
	r.expect(waiting.Tool.Approval.Reason+items[len(items)-1].Tool.View.Subject, "writes to the git repository", "git add -A")
	r.must(r.AllowAlways(r.chat, waiting.ID))
	r.ending()
	r.sh(`test "$(git log -1 --format=%s fix)" = "Don't (ever) fail"; test ! -e .git/planted; git diff --quiet HEAD`)
	r.expect(r.shell("touch .git/x"), "Read-only file system")
}

func TestACommandThatTheSandboxStoppedRunsAgainWithOneCall(t *testing.T) {
	r := newSandboxRig(t)
	r.shell("mkdir sub; cd sub")
	r.shell("touch ~/out.txt && echo made > here && echo WORKED")
	items := r.items()
	stopped := items[slices.IndexFunc(items, func(item event.Item) bool { return item.Tool != nil && item.Tool.View.Missing == event.FullAccess })]
	r.shell("cd ..")
	testkit.FailsWith(t, r.RunAgain(r.chat, items[0].ID), "did not block that command")
	r.must(r.RunAgain(r.chat, stopped.ID))
	if e := r.waitFor(func(e event.Event) bool { return e.Type == event.TurnEnded || asks(e) }); asks(e) {
		t.Fatalf("it asked: %+v", e.Item.Tool.Approval)
	}
	r.expect(r.model.Last().Body, "outside the sandbox for the user", `WORKED\n`, "sub/here (added)")
	r.expect(r.shell("touch ~/out.txt"), "Read-only file system")
}
