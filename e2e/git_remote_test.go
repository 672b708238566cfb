//go:build e2e && linux

package e2e

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// withRemote commits the project, pushes it to a bare repository in the home folder, and starts the branch retry.
func (p *project) withRemote() (bare string) {
	bare = filepath.Join(p.home, "acme/shop.git")
	p.commitAll("main")
	testkit.Sh(p.t, p.dir, `git config user.name Ada; git config user.email ada@example.com
		git init -q --bare -b main "$0"; git remote add origin "$0"; git push -qu origin main; git switch -qc retry`, bare)
	return bare
}

// commitChat has a chat do its work, and commits that alone.
func (w *window) commitChat(request string) {
	w.ask(request)
	w.see(".transcript", "Done.")
	w.press("Control+Shift+g")
	w.click("More git actions")
	w.click("Stage a chat's changes…")
	w.see("[cmdk-item][aria-selected=true]", "1 file")
	w.press("Enter")
	w.see(".git-list", "Staged")
	w.fill("Commit message", "Add retries")
	w.click("Commit")
	w.see(".git-row.commit", "Add retries")
}

func TestAChatsWorkIsPushedWithAPasswordAndProposed(t *testing.T) {
	p := newProject(t, files{"README.md": "# Shop\n"}, modeltest.Patch("*** Add File: retry.js", "+retry(4)"), modeltest.Say("Done."))
	p.model.AnswerSideCalls(modeltest.Say("Retry charges\n\nFour times."))
	bare := p.withRemote()
	backend := &cgi.Handler{
		Path: testkit.Program(t, "git"), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + p.home, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=ada"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "sesame" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer server.Close()
	p.run("git", "remote", "set-url", "origin", server.URL+"/acme/shop.git")
	p.write(files{"README.md": "# Shop\nMine\n"})
	must(t, os.WriteFile(filepath.Join(p.home, "xdg-open"), []byte("#!/bin/sh\necho \"$1\" > '"+p.dir+"/opened'\n"), 0o755))
	p.env = append(p.env, "PATH="+p.home+":"+os.Getenv("PATH"))
	w := p.open()

	w.commitChat("Add retries")
	w.click("Create pull request")
	w.see("[role=dialog], [role=dialog] textarea", "first pushed to origin/retry", "Uncommitted changes", "Four times.")
	w.click("Continue in browser")
	for _, step := range [][2]string{{"Username", "ada"}, {"Password", "sesame"}} {
		w.see(".git-prompt", step[0])
		w.until(`document.activeElement.matches(".git-prompt input")`)
		w.typeText(step[1])
		w.screenshot("git-" + step[0])
		w.press("Enter")
	}
	p.waitForFile("opened", server.URL+"/acme/shop/compare/main...retry?quick_pull=1&title=Retry+charges&body=Four+times.\n")
	must(t, contains("the pushed files", p.run("git", "-C", bare, "diff", "--stat", "main", "retry"), "1 file changed"))
}
