//go:build e2e && live && linux

package e2e

import (
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func TestLiveDivergingPullingAndForcing(t *testing.T) {
	p := newProject(t, files{"pay.js": "charge()\n"})
	bare := p.withRemote()
	sh := func(script string) { testkit.Sh(t, p.dir, script, bare) }
	sh("echo mine >>pay.js; git commit -qam Mine")
	w := p.open()
	w.press("Control+Shift+g")
	w.click("Publish")
	w.see(".sync-bar", "Pull", "Push")
	w.fromPalette("Git: Show the branch's changes")
	w.see("[aria-label='Git diff']", "origin/main", "1 commit", "mine")
	p.write(files{"notes.txt": "uncommitted\n"})
	w.see("[aria-label='Git diff']", "2 files", "uncommitted")
	w.audit("git-branch")

	sh(`git clone -qb retry "$0" ../other; echo more >>pay.js; git commit -qam More
		cd ../other; echo theirs >>pay.js; git -c user.name=Bo -c user.email=bo@example.com commit -qam Theirs; git push -q`)
	w.click("Push 1")
	w.see(".git-failure", "has commits that you do not have")
	w.audit("git-rejected")
	w.click("Pull")
	w.see("[role=dialog]", "diverged")
	w.click("Rebase")
	w.see(".git-pane", "A rebase is in progress", "Conflicts")
	w.audit("git-conflict")
	w.click("Abort rebase")
	w.click("Abort")
	w.see(".sync-bar", "Pull 1", "Push 1")
	w.click("More git actions")
	w.click("Force push…")
	w.see("[role=dialog]", "Overwrite origin/retry", "Theirs (Bo)")
	w.audit("git-force")
	w.click("Force push")
	p.waitForGit("More\nMine", "-C", bare, "log", "--format=%s", "retry")

	sh("git switch -q --detach")
	w.see(".sync-bar", "No branch to push")
	w.seeNo(".sync-bar", "Push")
}

func TestLiveAPullRequestThroughGhShowsOnItsChat(t *testing.T) {
	tools, err := filepath.Abs("../build/tools/forges")
	must(t, err)
	testkit.Sh(t, ".", `[ -e "$0/bin/glab" ] || micromamba create --yes --prefix "$0" --override-channels --channel conda-forge gh glab`, tools)
	p := newProject(t, files{"README.md": "# Shop\n"}, modeltest.Patch("*** Add File: retry.js", "+retry(4)"), modeltest.Say("Done."))
	p.model.AnswerSideCalls(modeltest.Say("Retry charges\n\nFour times."))
	p.run("git", "config", "remote.origin.pushurl", p.withRemote())
	p.run("git", "remote", "set-url", "origin", "git@github.localhost:acme/shop.git")
	socket, err := net.Listen("unix", filepath.Join(p.home, "github"))
	must(t, err)
	defer socket.Close()
	go func() {
		_ = http.Serve(socket, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer := `{"number": 214, "html_url": "http://github.localhost/acme/shop/pull/214", "data": {"viewer": {"login": "ada"}}}`
			if r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/pulls") {
				answer = "[]"
			}
			_, _ = io.WriteString(w, answer)
		}))
	}()
	writeFiles(t, p.home, files{
		".config/gh/config.yml": "version: 1\nhttp_unix_socket: " + socket.Addr().String(),
		".config/gh/hosts.yml":  "github.localhost: {user: ada, oauth_token: mock-token, users: {ada: {oauth_token: mock-token}}}",
	})
	p.env = append(p.env, "PATH="+tools+"/bin:"+os.Getenv("PATH"), "GH_TELEMETRY=0")
	w := p.open()
	w.commitChat("Add retries")
	w.click("Create pull request")
	w.see("[role=dialog], [role=dialog] textarea", "github.localhost/acme/shop", "Four times.")
	w.audit("git-pull-request")
	w.click("Create")
	w.see("body", "Created pull request 214")
	w.click("Agents")
	w.see(".agent-row", "PR 214")
	w.audit("git-badge")
}
