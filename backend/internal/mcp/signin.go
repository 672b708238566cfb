package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"bottega/backend/fault"
	"bottega/backend/internal/config/setting"
)

const (
	signInTimeout = 5 * time.Minute
	// usualPort is the one in the redirect address of clients that were registered for Cursor.
	usualPort = 8787
)

// signIn is one visit of the user's to an authorization server.
type signIn struct {
	url    string
	cancel context.CancelFunc
	ended  chan struct{}
}

// SignIn returns the page at which the user signs in to a server. Once the browser has come back from
// there, the server connects again.
func (s *Set) SignIn(ctx context.Context, name string) (page string, err error) {
	v, err := s.find(name)
	if err != nil {
		return "", err
	}
	now, err := v.settle(ctx)
	if err != nil {
		return "", err
	} else if now.account == nil {
		return "", fmt.Errorf("%s has not asked for a sign-in", name)
	} else if now.signIn != nil {
		now.signIn.cancel()
		<-now.signIn.ended // it may hold the port
	}
	flow, cancel := context.WithTimeoutCause(v.ctx, signInTimeout, fmt.Errorf("nobody signed in within %v", signInTimeout))
	visit, opened := &signIn{cancel: cancel, ended: make(chan struct{})}, make(chan string, 1)
	var failure error
	go func() {
		defer close(visit.ended)
		defer fault.Survive("the MCP client")
		defer cancel()
		failure = safely(func() error {
			return now.account.authorize(flow, func(page string) {
				v.change(func(s *status) { visit.url, s.signIn = page, visit })
				opened <- page
			})
		})
		v.signedIn(failure)
	}()
	select {
	case page := <-opened:
		return page, nil
	case <-visit.ended:
		return "", fmt.Errorf("cannot sign in to %s: %w", name, cmp.Or(failure, errors.New("it has not asked for a sign-in")))
	}
}

func (v *server) signedIn(failure error) {
	problem := ""
	if failure != nil && !errors.Is(failure, context.Canceled) {
		problem = "signing in failed: " + failure.Error()
		v.log.note(problem)
	}
	if failure == nil {
		_ = v.set.Restart(v.Name) // it may have been removed meanwhile
	}
	v.change(func(s *status) { s.signIn, s.problem = nil, cmp.Or(problem, s.problem) })
}

// SignOut forgets the sign-in to a server, and connects again without it.
func (s *Set) SignOut(name string) error {
	v, err := s.find(name)
	if err != nil {
		return err
	}
	if now, _ := v.now(); now.account != nil {
		now.account.renewing.Lock() // a refresh would store it again
		err = s.Grants.SetMcpGrant(now.account.address, "")
		now.account.renewing.Unlock()
	}
	return cmp.Or(err, s.Restart(name))
}

// authorize answers the server's last challenge, with a code that the browser brings to a port of ours.
func (a *account) authorize(ctx context.Context, open func(page string)) error {
	earlier, challenge := a.current()
	if challenge == nil {
		return errors.New("it has not asked for a sign-in")
	}
	listener, redirect, err := listen(a.auth)
	if err != nil {
		return err
	}
	defer listener.Close()
	var resource string
	issuer := &siteIssuer{}
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: redirect, RequestRefreshToken: true, AcceptUnadvertisedIss: true, Client: &http.Client{Timeout: authTimeout, Transport: issuer},
		ScopeFilter: func(asked []string) []string {
			return a.scopes(asked, earlier, challenge.status == http.StatusForbidden)
		},
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			page, err := url.Parse(args.URL)
			if err != nil {
				return nil, err
			}
			resource = page.Query().Get("resource")
			open(args.URL)
			result, err := awaitCode(ctx, listener, page.Query().Get("state"))
			if err == nil {
				result.Iss = issuer.shown(result.Iss)
			}
			return result, err
		},
		NewTokenSource: func(_ context.Context, c *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			return oauth2.StaticTokenSource(token), a.store(&grant{
				Token: token, Scopes: c.Scopes, Resource: resource,
				TokenURL: c.Endpoint.TokenURL, ClientID: c.ClientID, ClientSecret: c.ClientSecret, AuthStyle: c.Endpoint.AuthStyle,
			})
		},
	}
	a.identify(config)
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return err
	}
	name, header := resourceOf(ctx, config.Client, a.address, challenge.header)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, name, nil)
	if err != nil {
		return err
	}
	refusal := &http.Response{StatusCode: challenge.status, Header: header, Body: http.NoBody}
	if err = handler.Authorize(ctx, request, refusal); err != nil && strings.Contains(err.Error(), "regist") {
		return fmt.Errorf(`%w. Register a client with the redirect address http://localhost:%d/callback, and give its CLIENT_ID under "auth"`, err, usualPort)
	}
	return err
}

func (a *account) identify(config *auth.AuthorizationCodeHandlerConfig) {
	if a.auth.ClientID == "" {
		config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "Bottega", RedirectURIs: []string{config.RedirectURL}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
		return
	}
	config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: a.auth.ClientID}
	if a.auth.ClientSecret != "" {
		config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: a.auth.ClientSecret}
	}
}

// scopes are the definition's, or else those that the server asks for. A step up keeps what was granted before.
func (a *account) scopes(asked []string, earlier *grant, stepsUp bool) []string {
	scopes := slices.Clone(a.auth.Scopes)
	if len(scopes) == 0 || stepsUp {
		scopes = append(scopes, asked...)
	}
	if stepsUp && earlier != nil {
		scopes = append(scopes, earlier.Scopes...)
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

// listen takes any port, unless the client was registered beforehand, with an address.
func listen(client setting.McpAuth) (listener net.Listener, redirect string, err error) {
	host, port := "127.0.0.1", client.Port
	if client.ClientID != "" {
		host, port = "localhost", cmp.Or(port, usualPort)
	}
	if listener, err = net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err != nil {
		return nil, "", fmt.Errorf(`the browser cannot redirect to port %d (%w); stop the program that uses it, or set "port" under "auth"`, port, err)
	}
	return listener, fmt.Sprintf("http://%s:%d/callback", host, listener.Addr().(*net.TCPAddr).Port), nil
}

// awaitCode takes only the request that brings our own state back.
func awaitCode(ctx context.Context, listener net.Listener, state string) (*auth.AuthorizationResult, error) {
	arrived := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: authTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/callback" || r.URL.Query().Get("state") != state {
			http.Error(w, "This is not the sign-in that Bottega is waiting for. Choose Sign in again.", http.StatusBadRequest)
			return
		}
		const page = "You can close this page and go back to Bottega.\n"
		w.Header().Set("Content-Length", strconv.Itoa(len(page)))
		fmt.Fprint(w, page)
		_ = http.NewResponseController(w).Flush() // the code has arrived in any case
		select {
		case arrived <- r.URL.Query():
		default:
		}
	})}
	go func() { _ = server.Serve(listener) }() // it ends with the sign-in
	defer server.Close()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case query := <-arrived:
		if query.Get("code") == "" {
			return nil, errors.New("the server said: " + oneLine(cmp.Or(query.Get("error_description"), query.Get("error"), "no")))
		}
		return &auth.AuthorizationResult{Code: query.Get("code"), State: state, Iss: query.Get("iss")}, nil
	}
}
