package sandbox

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/workspacetest"
	"bottega/internal/testkit"
)

// confined is a working sandbox for a folder of a test's workspace.
type confined struct {
	*Sandbox
	t *testing.T
}

func confine(t *testing.T, f *workspacetest.Folder, folder string) confined {
	testkit.NeedsSandbox(t)
	for _, variable := range []string{"XDG_CACHE_HOME", "XDG_DATA_HOME"} {
		t.Setenv(variable, "")
	}
	ws, err := workspace.Open(f.Abs(folder))
	testkit.Must(t, err)
	s := New(Options{Workspace: ws, CacheDir: t.TempDir(), Scripts: func() []string { return nil }})
	t.Cleanup(s.Close)
	testkit.Must(t, s.Check())
	return confined{s, t}
}

func (c confined) command(git bool, script string) *exec.Cmd {
	c.Watch(script)
	words, err := c.Wrap(false, os.Environ())
	if git {
		words, err = c.WrapGit(os.Environ())
	}
	testkit.Must(c.t, err)
	command := exec.Command(words[0], append(words[1:], "bash", "-ec", script)...)
	command.Dir = c.options.Workspace.Root()
	return command
}

func (c confined) expect(git bool, works string, fail ...string) {
	c.t.Helper()
	if output, err := c.command(git, works).CombinedOutput(); err != nil {
		c.t.Errorf("%s: %v: %s", works, err, output)
	}
	for _, script := range fail {
		if c.command(git, script).Run() == nil {
			c.t.Errorf("%s worked", script)
		}
	}
}

func TestAToolsNewCacheIsKeptApartFromTheUsers(t *testing.T) {
	f := workspacetest.New(t)
	c := confine(t, f, ".")
	c.expect(false, "mkdir ~/.cache/tool; echo kept > ~/.cache/tool/x; echo x > ~/.cache/prompt.zsh; ln -s ~/.ssh ~/.cache/huggingface")
	f.Run(`test ! -e ~/.cache/tool; test ! -e ~/.cache/prompt.zsh
		mkdir ~/.cache/huggingface ~/.cache/pip ~/disk; echo model > ~/.cache/huggingface/m; echo SECRET > ~/.cache/huggingface/token; ln -s ~/disk ~/.cache/linked`)
	c.expect(false, "grep kept ~/.cache/tool/x; grep model ~/.cache/huggingface/m; touch ~/.cache/pip/x; test -d ~/.cache/linked",
		"touch ~/.cache/huggingface/m", "mv ~/.cache/huggingface ~/.cache/old", "grep SECRET ~/.cache/huggingface/token", "touch ~/.cache/linked/x")
	f.Run("test -e ~/.cache/pip/x")
}

func TestAnArchiveOfAnotherUsersFilesUnpacks(t *testing.T) {
	f := workspacetest.New(t)
	f.Run("touch a; tar cf a.tar --owner 1234 --group 1234 a; rm a")
	confine(t, f, ".").expect(false, "tar xf a.tar; test -f a")
}

func TestAMemberWritesOnlyTheMonoreposOutputs(t *testing.T) {
	f := workspacetest.New(t)
	f.Run(`git init -q; mkdir -p apps/web lib; echo '{"workspaces": ["apps/*", "lib"]}' > package.json; echo '[workspace]' > Cargo.toml; ln -s lib target
		echo '{"name": "lib", "version": "1.0.0"}' > lib/package.json; echo '{"name": "web", "dependencies": {"lib": "1"}}' > apps/web/package.json; touch apps/web/Cargo.toml`)
	c := confine(t, f, "apps/web")
	c.expect(false, "true")
	f.Run("test ! -e package-lock.json")
	c.expect(false, `npm install --offline --no-audit; test -L ../../node_modules/lib # cargo build`,
		"touch ../../lib/x", "touch ../../package.json", "touch ../../x", "touch ../../target/x", "touch ../../.git/x")
	c.Close()
	f.Run("grep -q apps/web package-lock.json; test ! -e Cargo.lock")
}

func TestGitCanCommitAndCannotBeMadeToStartPrograms(t *testing.T) {
	f := workspacetest.New(t)
	f.Run(`git init -q main; cd main; git commit -q --allow-empty -m first; git worktree add -q ../linked; mkdir sub .git/rebase-apply
		mkdir -p .git/modules/m; touch .git/modules/m/config .git/config.worktree; git init -q ../other; mkdir ../forged; echo "gitdir: ../other/.git" > ../forged/.git`)
	for _, folder := range []string{"main", "main/sub", "linked"} {
		var fail []string
		for _, name := range strings.Fields("config config.worktree hooks/pre-commit info/attributes modules/m/config worktrees/linked/commondir rebase-apply/next") {
			fail = append(fail, "echo >> "+f.Abs("main/.git/"+name))
		}
		fail = append(fail, "git config core.pager x", "mv "+f.Abs("main/.git/hooks")+" "+f.Abs("main/.git/old"))
		confine(t, f, folder).expect(true, fmt.Sprintf("touch new; git checkout -b %q; git add new; git commit -m new", "on-"+filepath.Base(folder)), fail...)
	}
	if count := f.Run("git -C main rev-list --count --all"); count != "4" {
		t.Errorf("there are %s commits", count)
	}
	if _, err := confine(t, f, "forged").WrapGit(os.Environ()); err == nil {
		t.Error("a .git that points to another repository made that writable")
	}
}

func TestAnOpenedPortLeadsIntoTheSandboxUntilItsServerEnds(t *testing.T) {
	defer func(was time.Duration) { checkEvery = was }(checkEvery)
	checkEvery = time.Millisecond
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	defer taken.Close()
	port := taken.Addr().(*net.TCPAddr).Port

	c := confine(t, workspacetest.New(t), ".")
	server := c.command(false, fmt.Sprintf(`node -e 'require("http").createServer((q, r) => r.end("SERVED " + q.url)).listen(%d, "127.0.0.1", () => console.log())
		process.stdin.on("end", process.exit).resume()'`, port))
	input, _ := server.StdinPipe()
	output, _ := server.StdoutPipe()
	testkit.Must(t, server.Start())
	defer func() { _, _ = input.Close(), server.Wait() }()
	_, err = output.Read(make([]byte, 1))
	testkit.Must(t, err)
	var ended atomic.Bool
	servers := c.Servers(func(asked int) bool { return asked == port && !ended.Load() })
	defer servers.Close()

	for _, link := range []string{"http://localhost:1/", fmt.Sprintf("http://example.com:%d/", port)} {
		if same, err := servers.Expose(link); same != link || err != nil {
			t.Errorf("%s became %s, %v", link, same, err)
		}
	}
	link, err := servers.Expose(fmt.Sprintf("http://127.0.0.1:%d/a?b", port))
	testkit.Must(t, err)
	u, _ := url.Parse(link)
	if again, _ := servers.Expose(fmt.Sprintf("http://0.0.0.0:%d/", port)); u.Port() == fmt.Sprint(port) || again != "http://localhost:"+u.Port()+"/" {
		t.Fatalf("the taken port %d became %s, and then %s", port, link, again)
	}
	request, _ := http.NewRequestWithContext(context.Background(), http.MethodGet, link, nil)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	testkit.Must(t, err)
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	testkit.Contains(t, string(page), "SERVED /a?b")

	ended.Store(true)
	testkit.Eventually(t, "the port to be given back", func() bool {
		servers.mu.Lock()
		defer servers.mu.Unlock()
		return len(servers.forwards) == 0
	})
}
