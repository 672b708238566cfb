// Package forge creates pull requests on GitHub and GitLab through their own programs, and knows the pages of other forges.
package forge

import (
	"errors"
	"net/url"
	"regexp"
	"strings"

	"bottega/backend/internal/sourcecontrol/gitapi"
)

// Repository is one on a forge.
type Repository struct {
	// Scheme and Host are those of its pages. Path is such as owner/name.
	Scheme, Host, Path string
	// overSSH is set when Host may be an alias from ssh's config.
	overSSH bool
}

var (
	validHost = regexp.MustCompile(`^\w[\w.-]*(:\d+)?$`)
	validPath = regexp.MustCompile(`^[\w~][\w.~-]*(/\.?[\w~-][\w.~-]*)+$`)
)

// Parse reads a remote's address, and drops any credentials in it.
func Parse(address string) (Repository, error) {
	if host, path, found := strings.Cut(address, ":"); found && len(host) > 1 && !strings.Contains(host, "/") && !strings.HasPrefix(path, "//") {
		address = "ssh://" + host + "/" + strings.TrimPrefix(path, "/")
	}
	if parsed, err := url.Parse(address); err == nil {
		r := Repository{Scheme: parsed.Scheme, Host: strings.ToLower(parsed.Host), Path: strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git")}
		if r.Scheme != "http" && r.Scheme != "https" {
			r.Scheme, r.Host, r.overSSH = "https", strings.ToLower(parsed.Hostname()), strings.Contains(r.Scheme, "ssh")
		}
		if validHost.MatchString(r.Host) && validPath.MatchString(r.Path) {
			return r, nil
		}
	}
	return Repository{}, errors.New("the remote is not on a service such as GitHub or GitLab, so it does not support pull requests")
}

func (r Repository) String() string { return r.Host + "/" + r.Path }

func (r Repository) owner() string {
	owner, _, _ := strings.Cut(r.Path, "/")
	return owner
}

// Proposal is a branch to merge into another, perhaps from a fork.
type Proposal struct {
	From, Into   Repository
	Branch, Base string
}

func (p Proposal) isFromFork() bool { return p.From.Path != p.Into.Path }

// head is the branch as GitHub names it.
func (p Proposal) head() string {
	if p.isFromFork() {
		return p.From.owner() + ":" + p.Branch
	}
	return p.Branch
}

// maxAddress stays below what forges and browsers take.
const maxAddress = 7000

// Page is the forge's form for the proposal, filled in. An unknown forge is taken to be like GitHub, as Gitea and Forgejo are.
func (p Proposal) Page(text gitapi.PullRequestText) gitapi.PullRequestPage {
	page := url.URL{Scheme: p.Into.Scheme, Host: p.Into.Host, Path: p.Into.Path + "/compare/" + p.Base + "..." + p.head()}
	query, bodyKey := url.Values{"quick_pull": {"1"}, "title": {text.Title}}, "body"
	switch {
	case strings.Contains(page.Host, "gitlab"):
		page.Path, bodyKey = p.From.Path+"/-/merge_requests/new", "merge_request[description]"
		query = url.Values{"merge_request[source_branch]": {p.Branch}, "merge_request[target_branch]": {p.Base}, "merge_request[title]": {text.Title}}
	case page.Host == "bitbucket.org":
		page.Path, bodyKey = p.From.Path+"/pull-requests/new", ""
		query = url.Values{"source": {p.Branch}, "dest": {p.Base}}
	}
	page.RawQuery = query.Encode()
	if body := "&" + (url.Values{bodyKey: {text.Body}}).Encode(); bodyKey != "" && len(page.String()+body) <= maxAddress {
		return gitapi.PullRequestPage{URL: page.String() + body}
	}
	return gitapi.PullRequestPage{URL: page.String(), LacksBody: text.Body != ""}
}
