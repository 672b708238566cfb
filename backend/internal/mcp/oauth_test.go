package mcp

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
)

// authority guards a server, and is its authorization server too. Each token that it gives ends the last.
type authority struct {
	sync.Mutex
	serial           int
	access, refresh  string
	challenge, scope string
	// needs is the scope that requests must have.
	needs  string
	denies bool
}

func (a *authority) set(change func()) {
	a.Lock()
	defer a.Unlock()
	change()
}

func (a *authority) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var passes bool
		if a.set(func() { passes = a.handle(w, r) }); passes {
			next.ServeHTTP(w, r)
		}
	})
}

func (a *authority) handle(w http.ResponseWriter, r *http.Request) (passes bool) {
	origin := "http://" + r.Host
	answer := func(status int, body map[string]any) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
	switch r.URL.Path {
	case "/.well-known/oauth-protected-resource/mcp":
		answer(200, map[string]any{"resource": origin + "/mcp", "authorization_servers": []string{origin}})
	case "/.well-known/oauth-authorization-server":
		answer(200, map[string]any{
			"issuer": origin, "authorization_endpoint": origin + "/authorize", "token_endpoint": origin + "/token",
			"registration_endpoint": origin + "/register", "code_challenge_methods_supported": []string{"S256"},
		})
	case "/register":
		answer(201, map[string]any{"client_id": "client", "token_endpoint_auth_method": "none"})
	case "/authorize":
		back := url.Values{"state": {r.FormValue("state")}, "code": {"code"}}
		if a.challenge, a.scope = r.FormValue("code_challenge"), r.FormValue("scope"); a.denies {
			back = url.Values{"state": back["state"], "error": {"access_denied"}}
		}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+back.Encode(), http.StatusFound)
	case "/token":
		proven := oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == a.challenge || a.refresh != "" && r.FormValue("refresh_token") == a.refresh
		if !proven || r.FormValue("resource") != origin+"/mcp" || r.FormValue("client_id") != "client" {
			answer(400, map[string]any{"error": "invalid_grant"})
			break
		}
		a.serial++
		a.access, a.refresh = fmt.Sprint("access", a.serial), fmt.Sprint("refresh", a.serial)
		answer(200, map[string]any{"access_token": a.access, "refresh_token": a.refresh, "token_type": "Bearer", "expires_in": 3600})
	default:
		if a.access == "" || r.Header.Get("Authorization") != "Bearer "+a.access {
			w.Header().Set("WWW-Authenticate", `Bearer scope="read"`)
			w.WriteHeader(http.StatusUnauthorized)
		} else if passes = strings.Contains(a.scope, a.needs); !passes {
			w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="`+a.needs+`"`)
			w.WriteHeader(http.StatusForbidden)
		}
	}
	return passes
}

// browse does what the user's browser would, and gives the status of the last page.
func browse(t testing.TB, page string) int {
	response, err := http.Get(page)
	must(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func (f *fixture) signIn() {
	f.t.Helper()
	f.is(event.McpNeedsSignIn)
	page, err := f.SignIn(f.t.Context(), "it")
	must(f.t, err)
	browse(f.t, page)
	f.until(func(s event.McpServer) bool { return s.SignInURL == "" })
}

func TestSigningInRefreshingAndSigningOut(t *testing.T) {
	t.Parallel()
	a, grants := &authority{denies: true}, &memory{}
	definition := setting.McpDefinition{URL: serve(t, newServer(nil, "a"), true, a.guard)}
	f := startWith(t, t.TempDir(), definition, grants)
	expect(t, f.call("a", `{}`), "Error:", "needs a sign-in")
	f.signIn()
	expect(t, f.is(event.McpNeedsSignIn).Problem, "access_denied")

	a.set(func() { a.denies = false })
	page, err := f.SignIn(t.Context(), "it")
	must(t, err)
	parsed, _ := url.Parse(page)
	if browse(t, parsed.Query().Get("redirect_uri")+"?code=forged&state=other") != http.StatusBadRequest {
		t.Error("a stranger's code was taken")
	}
	f.signIn() // which takes the place of the one that was waiting
	if expect(t, f.call("a", `{}`), "ran a"); !f.is(event.McpReady).SignedIn {
		t.Error("it does not show as signed in")
	}

	// Two processes share the grant, though each refresh spends the token that the other holds.
	other := startWith(t, t.TempDir(), definition, grants)
	expect(t, other.call("a", `{}`), "ran a")
	for _, user := range []*fixture{f, other, f} {
		a.set(func() { a.access = "" })
		expect(t, user.call("a", `{}`), "ran a")
	}
	other.Close()

	a.set(func() { a.needs = "write" })
	expect(t, f.call("a", `{}`), "needs a sign-in")
	f.signIn()
	expect(t, f.call("a", `{}`), "ran a")
	a.set(func() { expect(t, a.scope, "read", "write") })

	must(t, f.SignOut("it"))
	if grant, _ := grants.McpGrant(definition.URL); f.is(event.McpNeedsSignIn).SignedIn || grant != "" {
		t.Errorf("the grant is still %q", grant)
	}
}
