//go:build live

package engine

import (
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// stageVariable names the folder with the tools, for the copy of this program that an ordinary user runs.
const stageVariable = "SANDBOX_TEST_STAGE"

const (
	pythonProject = `printf '[project]\nname = "shop"\nversion = "1"\ndependencies = ["pytest", "build"]\n[build-system]\nrequires = ["flit_core"]\nbuild-backend = "flit_core.buildapi"\n' > pyproject.toml
		sed -i '3a description = "A shop"' pyproject.toml; touch shop.py
		echo 'import multiprocessing, socket, shop
def test_loopback_temp_and_processes(tmp_path):
    (tmp_path / "x").write_text("x")
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()), multiprocessing.Pool(1) as pool:
        assert pool.map(abs, [-1]) == [1]' > test_shop.py`
	nodeProject = `echo '{"name": "shop", "dependencies": {"esbuild": "0.25"}, "scripts": {"build": "esbuild shop.js --outfile=out.js", "test": "node --test shop.test.js"}}' > package.json
		echo 'module.exports = 1' > shop.js; echo 'require("node:test")("built", () => require("./out.js"))' > shop.test.js`
	rustProject = `printf '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\npath = "lib.rs"\n[dependencies]\nitoa = "1"\n' > Cargo.toml
		echo '#[test] fn prints() { assert_eq!(itoa::Buffer::new().format(1), "1"); }' > lib.rs`
	javaProject = `echo '<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>shop</artifactId><version>1</version>
		<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
		<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies></project>' > pom.xml
		mkdir -p src/test/java; echo 'public class ShopTest { @org.junit.Test public void runs() {} }' > src/test/java/ShopTest.java`
	goProject = `printf 'module shop\ngo 1.21\nrequire github.com/google/uuid v1.6.0\n' > go.mod
		printf 'package shop\nimport ("testing"; "github.com/google/uuid")\nfunc TestID(t *testing.T) { t.Log(uuid.New()) }\n' > shop_test.go; echo 'package shop' > shop.go`
)

func TestLiveToolchainsInTheSandbox(t *testing.T) {
	stage := os.Getenv(stageVariable)
	if stage == "" {
		runAsAnOrdinaryUser(t)
		return
	}
	patience = 10 * time.Minute // downloads, and Go's standard library with no cache
	for _, c := range []struct{ name, monorepo, project, install, work, passed string }{
		{"pip", "", pythonProject, "python3 -m venv .venv && .venv/bin/pip install -e . flit_core", ".venv/bin/python -m build -n && .venv/bin/pytest -q", "1 passed"},
		{"uv", "", pythonProject, "uv sync && uvx pycodestyle --version", "uv build --offline && uv run pytest -q && uvx --offline pycodestyle shop.py", "1 passed"},
		{"npm", "", nodeProject, "npm install", "npm run build && npm test", "pass 1"},
		{"npm member", `echo '{"workspaces": ["shop"]}' > package.json`, nodeProject, "npm install", "npm run build && npm test", "pass 1"},
		{"pnpm", "", nodeProject, "pnpm install", "pnpm install --offline && pnpm build && pnpm test && test ! -e .pnpm-store", "pass 1"},
		{"cargo", "", rustProject, "cargo fetch", "cargo build && cargo test", "1 passed"},
		{"cargo member", `printf '[workspace]\nmembers = ["shop"]\nresolver = "2"\n' > Cargo.toml`, rustProject, "cargo fetch", "cargo build && cargo test", "1 passed"},
		{"maven", "", javaProject, "mvn -B -q package && rm -r target", "mvn -B -o package", "Tests run: 1, Failures: 0"},
		{"go", "", goProject, "go mod tidy", "go build ./... && go test ./...", "ok "},
	} {
		t.Run(c.name, func(t *testing.T) {
			// Neither the home folder nor the project is in /tmp, which the sandbox replaces.
			top, home := filepath.Join(stage, "work", c.name), filepath.Join(stage, "work", strings.ReplaceAll(c.name, " ", "-")+"-home")
			r := newSerialRig(t, event.ApproveAuto)
			r.dir = filepath.Join(top, "shop")
			r.must(os.MkdirAll(r.dir, 0o755))
			r.must(os.Mkdir(home, 0o755))
			t.Setenv("HOME", home)
			t.Setenv("MAVEN_OPTS", "-Duser.home="+home) // Java does not read HOME
			r.sh(c.project)
			if c.monorepo == "" {
				r.sh("git init -q")
			} else {
				r.sh("cd ..; git init -q; " + c.monorepo)
			}
			r.Workspace = r.openAgain(Options{Purpose: ForWindow, Approve: event.ApproveAuto, OnEvent: r.collect})
			question, installed := r.allowed(modeltest.Use("Shell", modeltest.Args{"command": c.install, "required_permissions": []string{"network"}, "block_until_ms": 600_000}))
			r.expect(question.Reason+installed, "needs network access", "Exit code: 0")
			r.expect(r.shell(c.work), c.passed, "Exit code: 0")
		})
	}
}

// runAsAnOrdinaryUser runs the calling test again, as nobody if we are root, with tools that anyone can read.
func runAsAnOrdinaryUser(t *testing.T) {
	parent, process := "/opt", &syscall.SysProcAttr{}
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		testkit.Must(t, err)
		uid, _ := strconv.ParseUint(nobody.Uid, 10, 32)
		gid, _ := strconv.ParseUint(nobody.Gid, 10, 32)
		process.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	} else {
		parent = os.Getenv("HOME")
	}
	stage, err := os.MkdirTemp(parent, "bottega-live-")
	testkit.Must(t, err)
	t.Cleanup(func() {
		testkit.Sh(t, parent, fmt.Sprintf("chmod -R u+w %q; rm -rf %[1]q", filepath.Join(stage, "work")))
		_ = os.RemoveAll(stage)
	})
	self, err := os.Executable()
	testkit.Must(t, err)
	testkit.Sh(t, stage, fmt.Sprintf(`chmod 755 .; mkdir -m 777 work; cp %q test; ln -s "$(go env GOROOT)" go
		micromamba create --quiet --yes --prefix "$PWD/tools" --override-channels --channel conda-forge python uv nodejs pnpm rust`, self))

	child := exec.Command(filepath.Join(stage, "test"), "-test.v", "-test.run", "^"+t.Name()+"$")
	child.Dir, child.SysProcAttr = stage, process
	child.Env = []string{stageVariable + "=" + stage, "TERM=xterm", "SHLVL=1", fmt.Sprintf("PATH=%s/tools/bin:%[1]s/go/bin:/usr/bin:/bin", stage)}
	for _, entry := range os.Environ() { // how this machine reaches the registries
		if name, _, _ := strings.Cut(strings.ToUpper(entry), "="); strings.HasSuffix(name, "PROXY") || strings.Contains(name, "CERT") {
			child.Env = append(child.Env, entry)
		}
	}
	output, err := child.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Fatal(err)
	}
}
