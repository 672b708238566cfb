package mcp

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
)

func TestMetadataNeedNotRepeatTheAddress(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ suffix, issuer, refusal string }{
		"a query":                   {suffix: "?project=7"},
		"a last slash":              {suffix: "/"},
		"an issuer lower down":      {issuer: "ORIGIN/oauth"},
		"an issuer on another site": {issuer: "https://elsewhere.test", refusal: "does not match"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			address := serve(t, newServer(nil, "a"), true, func(next http.Handler) http.Handler {
				return withIssuer(c.issuer, (&authority{}).guard(next))
			})
			f := start(t, setting.McpDefinition{URL: address + c.suffix})
			if c.refusal != "" {
				f.is(event.McpNeedsSignIn)
				_, err := f.SignIn(t.Context(), "it")
				expect(t, textOf(Result{}, err), c.refusal)
				return
			}
			f.signIn()
			expect(t, f.call("a", `{}`), "ran a")
		})
	}
}

// withIssuer has an authority name another issuer, in its metadata and to the browser.
func withIssuer(issuer string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := "http://" + r.Host
		named := strings.Replace(issuer, "ORIGIN", origin, 1)
		switch {
		case issuer != "" && r.URL.Path == "/.well-known/oauth-authorization-server":
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(map[string]any{
				"issuer": named, "authorization_endpoint": origin + "/authorize", "token_endpoint": origin + "/token",
				"registration_endpoint": origin + "/register", "code_challenge_methods_supported": []string{"S256"},
			})
		case issuer != "" && r.URL.Path == "/authorize":
			next.ServeHTTP(namingIssuer{w, named}, r)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

type namingIssuer struct {
	http.ResponseWriter
	issuer string
}

func (n namingIssuer) WriteHeader(status int) {
	n.Header().Set("Location", n.Header().Get("Location")+"&iss="+n.issuer)
	n.ResponseWriter.WriteHeader(status)
}
