//go:build live && unix

package engine

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/worktree/worktreeapi"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// mockForge answers as GitHub and GitLab do, for one pull request.
type mockForge struct {
	mu      sync.Mutex
	created map[string]any
}

func (m *mockForge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const request = `{"number": 214, "html_url": "https://github.localhost/acme/shop/pull/214"}`
	answer, path := request, r.URL.EscapedPath()
	if strings.Contains(path, "/projects/") {
		answer = `{"iid": 214, "web_url": "https://gitlab.localhost/acme/shop/-/merge_requests/214", "source_project_id": 7}`
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	switch {
	case !strings.Contains(r.Header.Get("Authorization")+r.Header.Get("Private-Token"), "mock-token"):
		http.Error(w, `{"message": "Bad credentials"}`, http.StatusUnauthorized)
		return
	case strings.HasSuffix(path, "/projects/acme%2Fshop"):
		answer = `{"id": 7}`
	case !strings.HasSuffix(path, "/repos/acme/shop/pulls") && !strings.HasSuffix(path, "%2Fshop/merge_requests"):
		answer = `{"username": "ada", "data": {"viewer": {"login": "ada"}}}`
	case r.Method == http.MethodGet && m.created == nil:
		answer = "[]"
	case r.Method == http.MethodGet:
		answer = "[" + answer + "]"
	case m.created != nil:
		http.Error(w, `{"message": "It already exists"}`, http.StatusUnprocessableEntity)
		return
	case json.NewDecoder(r.Body).Decode(&m.created) == nil:
		w.WriteHeader(http.StatusCreated)
	}
	_, _ = io.WriteString(w, answer)
}

func TestLivePullRequestsThroughGhAndGlab(t *testing.T) {
	tools, err := filepath.Abs("../../build/tools/forges")
	testkit.Must(t, err)
	testkit.Sh(t, ".", `[ -e "$0/bin/glab" ] || micromamba create --yes --prefix "$0" --override-channels --channel conda-forge gh glab`, tools)
	t.Setenv("PATH", tools+"/bin:"+os.Getenv("PATH"))
	for tool, forge := range map[string]struct{ host, sent, sentFromFork string }{
		"gh":   {"github.localhost", "map[base:main body:@why\n\"$HOME\" draft:true head:retry title:--Retry]", "head:ada:retry"},
		"glab": {"gitlab.localhost", "map[description:@why\n\"$HOME\" source_branch:retry target_branch:main title:Draft: --Retry]", "target_project_id:7"},
	} {
		t.Run(tool, func(t *testing.T) {
			mock, config := &mockForge{}, t.TempDir()
			server := httptest.NewServer(mock)
			defer server.Close()
			socket, err := net.Listen("unix", filepath.Join(config, "s"))
			testkit.Must(t, err)
			go func() { _ = server.Config.Serve(socket) }()
			defer socket.Close()
			for name, value := range map[string]string{
				"GH_CONFIG_DIR": config + "/gh", "GLAB_CONFIG_DIR": config + "/glab", "HTTPS_PROXY": server.URL, "SHLVL": "1", "TERM": "xterm",
				"GH_TELEMETRY": "0", "GLAB_SEND_TELEMETRY": "false", "GH_TOKEN": "", "GITHUB_TOKEN": "", "GITLAB_TOKEN": "",
			} {
				t.Setenv(name, value)
			}
			testkit.WriteFile(t, config+"/gh/config.yml", "version: 1\nhttp_unix_socket: "+socket.Addr().String())
			r := newSerialRig(t, event.ApproveAll, modeltest.Patch("*** Add File: pay.txt", "+retry"), modeltest.Say("Done."))
			r.onBranchOf("git@" + forge.host + ":acme/shop.git")
			r.inRepository("git branch -m main")
			tree := r.inWorktree("retries")
			r.turn("Add retries")
			_, err = r.CreateWorktreeBranch(t.Context(), "retries", worktreeapi.NewBranch{Branch: "retry", Message: "Add retries"})
			r.must(err)
			requests := tree.PullRequests
			plan := func() gitapi.PullRequestPlan {
				plan, err := requests.PlanPullRequest(t.Context(), r.chat, "")
				r.must(err)
				return plan
			}
			r.expect(plan().Reason, tool+" program is not signed in")

			testkit.WriteFiles(t, config, map[string]string{
				"gh/hosts.yml":    "github.localhost: {user: ada, oauth_token: mock-token, users: {ada: {oauth_token: mock-token}}}",
				"glab/config.yml": fmt.Sprintf("hosts:\n  gitlab.localhost:\n    token: mock-token\n    api_protocol: http\n    api_host: %s\n", server.Listener.Addr()),
			})
			r.must(os.Chmod(config+"/glab/config.yml", 0o600))
			if plan := plan(); plan.Tool != tool || plan.Existing != nil || plan.Text.Title != "Add retries" {
				t.Fatalf("%+v", plan)
			}
			text := gitapi.PullRequestText{Title: "--Retry", Body: "@why\n\"$HOME\""}
			created, err := requests.CreatePullRequest(t.Context(), r.chat, "", text, true)
			if err != nil || created.Number != 214 || !strings.Contains(created.URL, forge.host) || fmt.Sprint(mock.created) != forge.sent {
				t.Fatalf("%+v, %v, sent %v", created, err, mock.created)
			}
			if chats, err := r.core.Chats.Chats(); err != nil || chats[0].PullRequest != created {
				t.Errorf("%+v, %v", chats, err)
			}
			if existing := plan().Existing; existing == nil || *existing != created {
				t.Errorf("found %+v", existing)
			}
			_, err = requests.CreatePullRequest(t.Context(), r.chat, "", text, false)
			testkit.FailsWith(t, err, "was not created", "It already exists")

			mock.created = nil
			r.inRepository("git remote rename origin upstream; git remote add origin git@" + forge.host + ":ada/shop.git")
			_, err = requests.CreatePullRequest(t.Context(), r.chat, "", text, false)
			r.must(err)
			r.expect(fmt.Sprint(mock.created), forge.sentFromFork)
		})
	}
}
