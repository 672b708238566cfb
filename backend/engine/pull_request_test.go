package engine

import (
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// onBranchOf leaves the folder on the branch retry, and with origin/main as if it had been fetched from address.
func (r *rig) onBranchOf(address string) {
	r.t.Helper()
	r.inRepository(`mkdir .github; echo '## Risks' >.github/PULL_REQUEST_TEMPLATE.md; git add -A; git commit -qm Start
		git update-ref refs/remotes/origin/main HEAD; git switch -qc retry; git remote add origin ` + address)
}

func TestAPullRequestIsDraftedFromTheCommitsButNoHiddenFile(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Say("# Retry failed charges\n\nUp to four times."))
	r.onBranchOf("git@github.localhost:acme/shop.git")
	requests := r.core.Main.PullRequests
	_, err := requests.PullRequestPage(t.Context(), "", gitapi.PullRequestText{})
	testkit.FailsWith(t, err, "no commits ahead of origin/main")
	r.inRepository("echo 'committed line' >pay.go; echo KEY=hush >.env; git add -A; git commit -qm 'Add retries'; echo 'later line' >>pay.go")

	text, err := requests.DraftPullRequest(t.Context(), r.chat, "", gitapi.PullRequestText{Title: "my start"})
	if err != nil || text != (gitapi.PullRequestText{Title: "Retry failed charges", Body: "Up to four times."}) {
		t.Fatalf("%+v, %v", text, err)
	}
	sent := r.model.Last().From("user")
	r.expect(sent, "Add retries", "## Risks", "my start", "+committed line", "and 1 more")
	if strings.Contains(sent, "hush") || strings.Contains(sent, "later line") {
		t.Errorf("too much was sent: %s", sent)
	}
	page, err := requests.PullRequestPage(t.Context(), "origin/main", text)
	r.must(err)
	r.expect(page.URL, "https://github.localhost/acme/shop/compare/main...retry?", "title=Retry+failed+charges")
}

func TestARepositorysOwnSSHCommandWaitsForTrust(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.onBranchOf("git@github.localhost:acme/shop.git")
	r.inRepository("git config core.sshCommand 'touch ran; false'")
	remotes, trust := r.core.Main.Repository.Remotes, r.core.Main.Guard().Trust
	testkit.FailsWith(t, remotes.Fetch(t.Context()), "core.sshcommand", "trust the folder")
	r.inRepository("test ! -e ran")
	r.must(trust.Decide(t.Context(), trust.Describe(t.Context()).Fingerprint, true))
	testkit.FailsWith(t, remotes.Fetch(t.Context()), "could not fetch")
	r.inRepository("test -e ran")
}
