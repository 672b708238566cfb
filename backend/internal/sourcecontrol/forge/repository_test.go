package forge

import (
	"strings"
	"testing"

	"bottega/backend/internal/sourcecontrol/gitapi"
)

func TestParse(t *testing.T) {
	for address, want := range map[string]string{
		"git@github.com:acme/shop.git":               "github.com/acme/shop",
		"https://ada:token@GitHub.com/acme/.github/": "github.com/acme/.github",
		"ssh://git@gitlab.example:2222/a/b/shop.git": "gitlab.example/a/b/shop",
		"http://forge.example:3000/acme/shop":        "forge.example:3000/acme/shop",
		"/srv/git/shop.git":                          "",
		"../shop":                                    "",
		`C:\git\shop`:                                "",
		"file:///srv/git/shop":                       "",
		"ssh://-oProxyCommand/a/b":                   "",
		"https://github.com/acme/../../user/keys":    "",
	} {
		if r, err := Parse(address); (err != nil) != (want == "") || err == nil && r.String() != want {
			t.Errorf("%s: %v, %v", address, r, err)
		}
	}
}

func TestPages(t *testing.T) {
	on := func(host, from string) Proposal {
		return Proposal{From: Repository{Path: from}, Into: Repository{Scheme: "https", Host: host, Path: "acme/shop"}, Branch: "fix/#1", Base: "main"}
	}
	text := gitapi.PullRequestText{Title: "A & B", Body: "Why"}
	for want, p := range map[string]Proposal{
		"github.com/acme/shop/compare/main...fix/%231?quick_pull=1&title=A+%26+B&body=Why":      on("github.com", "acme/shop"),
		"github.com/acme/shop/compare/main...ada:fix/%231?quick_pull=1&title=A+%26+B&body=Why":  on("github.com", "ada/shop"),
		"gitlab.com/acme/shop/-/merge_requests/new?merge_request%5Bsource_branch%5D=fix%2F%231": on("gitlab.com", "acme/shop"),
		"bitbucket.org/acme/shop/pull-requests/new?dest=main&source=fix%2F%231":                 on("bitbucket.org", "acme/shop"),
	} {
		if page := p.Page(text); !strings.HasPrefix(page.URL, "https://"+want) {
			t.Errorf("%s, not %s", page.URL, want)
		}
	}
	text.Body = strings.Repeat("long ", maxAddress)
	if page := on("github.com", "acme/shop").Page(text); !page.LacksBody || len(page.URL) > 200 {
		t.Errorf("%+v", page)
	}
}
