package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"bottega/backend/internal/config/setting"
)

const (
	grantVersion = 1
	authTimeout  = 30 * time.Second
	// maxRenewals allows for a token that another process has stored, and then for a fresh one.
	maxRenewals = 2
)

// grant is what a sign-in has given, with all that is needed to refresh it.
type grant struct {
	Version      int              `json:"version"`
	Token        *oauth2.Token    `json:"token"`
	Scopes       []string         `json:"scopes,omitempty"`
	Resource     string           `json:"resource"`
	TokenURL     string           `json:"token_url"`
	ClientID     string           `json:"client_id"`
	ClientSecret string           `json:"client_secret,omitempty"`
	AuthStyle    oauth2.AuthStyle `json:"auth_style"`
}

// account is the user's OAuth state with a remote server.
type account struct {
	address    string
	auth       setting.McpAuth
	grants     Grants
	log        *log
	challenged func()

	// renewing is held while the keychain or the token endpoint is asked.
	renewing sync.Mutex
	loaded   bool

	mu        sync.Mutex
	grant     *grant
	challenge *challenge
}

// challenge is the refusal that a sign-in would answer.
type challenge struct {
	status int
	header http.Header
}

func (a *account) signInState() (signedIn, challenged bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.grant != nil, a.challenge != nil
}

func (a *account) current() (*grant, *challenge) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.grant, a.challenge
}

func (a *account) hold(g *grant) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.grant = g
}

// send adds the token, and renews it if it is refused. It never opens a browser.
func (a *account) send(request *http.Request) (*http.Response, error) {
	token, err := a.token(request.Context(), nil)
	for retries := 0; err == nil; retries++ {
		var response *http.Response
		if response, err = sendWith(request, token); err != nil {
			break
		}
		lacksScope := response.StatusCode == http.StatusForbidden && strings.Contains(strings.Join(response.Header.Values("WWW-Authenticate"), " "), "insufficient_scope")
		if response.StatusCode != http.StatusUnauthorized && !lacksScope {
			return response, nil
		}
		_ = response.Body.Close()
		if refused := token; retries < maxRenewals && !lacksScope {
			if token, err = a.token(request.Context(), &refused); err != nil || token != refused && token != "" {
				continue
			}
		}
		a.mu.Lock()
		a.challenge = &challenge{response.StatusCode, response.Header}
		a.mu.Unlock()
		a.challenged()
		err = errSignIn
	}
	return nil, err
}

func sendWith(request *http.Request, token string) (_ *http.Response, err error) {
	request = request.Clone(request.Context())
	if request.GetBody != nil {
		if request.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return http.DefaultTransport.RoundTrip(request)
}

// token returns an access token other than the refused one if it can, and "" where there is none.
func (a *account) token(ctx context.Context, refused *string) (string, error) {
	a.renewing.Lock()
	defer a.renewing.Unlock()
	g, _ := a.current()
	usable := func() bool { return g != nil && g.Token.Valid() && (refused == nil || *refused != g.Token.AccessToken) }
	if !usable() && (!a.loaded || g != nil || refused != nil) {
		// Another process may have signed in, or used the refresh token up.
		var err error
		if g, err = a.load(); err != nil {
			a.log.note(err.Error())
		}
		a.loaded = true
		a.hold(g)
	}
	switch {
	case usable():
		return g.Token.AccessToken, nil
	case g == nil || g.Token.RefreshToken == "":
		return "", nil
	}
	return a.refresh(ctx, *g)
}

func (a *account) refresh(ctx context.Context, g grant) (string, error) {
	// A stop must not lose a new refresh token, since the old one may be spent.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), authTimeout)
	defer cancel()
	// oauth2.Config cannot name the resource, which the protocol wants in every request for a token.
	request := clientcredentials.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.Token.RefreshToken}, "resource": {g.Resource}},
	}
	token, err := request.Token(ctx)
	if no, ok := errors.AsType[*oauth2.RetrieveError](err); ok && no.Response.StatusCode < http.StatusTooManyRequests {
		a.log.note("The sign-in has expired: " + no.Response.Status + " " + no.ErrorCode)
		return "", nil
	} else if err != nil {
		return "", httpError{"its sign-in could not be renewed right now: " + oneLine(err.Error())}
	}
	g.Token = token
	if err := a.store(&g); err != nil {
		a.log.note("The renewed sign-in cannot be saved: " + err.Error())
	}
	return token.AccessToken, nil
}

func (a *account) load() (*grant, error) {
	stored, err := a.grants.McpGrant(a.address)
	if stored == "" {
		return nil, err
	}
	var g grant
	if err := json.Unmarshal([]byte(stored), &g); g.Version > grantVersion {
		return nil, errors.New("the sign-in was stored by a newer version of Bottega; update Bottega, or sign in again")
	} else if err != nil || g.Token == nil {
		return nil, errors.New("the stored sign-in is damaged; sign in again")
	}
	return &g, nil
}

func (a *account) store(g *grant) error {
	g.Version = grantVersion
	a.hold(g)
	data, err := json.Marshal(g)
	if err == nil {
		err = a.grants.SetMcpGrant(a.address, string(data))
	}
	if err != nil {
		return fmt.Errorf("cannot store the sign-in: %w", err)
	}
	return nil
}
