package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"bottega/backend/internal/config/setting"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bottega/backend/internal/config/mcpfile"
	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/proc/stdio"
)

const (
	// startTimeout leaves time for npx or uvx to download a server.
	startTimeout = 90 * time.Second
	// closeTimeout bounds the goodbye to a remote server.
	closeTimeout = 500 * time.Millisecond
	// handshakeVersion is the last version of the protocol that opens with initialize.
	handshakeVersion = "2025-11-25"
	// minSecret is the length from which a value of the definition is kept out of errors.
	minSecret = 8
)

// link is one connection to a server.
type link struct {
	server  *server
	ctx     context.Context
	end     context.CancelCauseFunc
	session *sdk.ClientSession
	// process is nil for a remote server.
	process *process
	secrets *strings.Replacer
	// outdated holds a token while the lists need to be read again.
	outdated chan struct{}

	mu       sync.Mutex
	requests []*request
}

// connector is one way in which to open a link.
type connector struct {
	// version is that of the protocol; empty is the newest that the server knows.
	version   string
	transport func(*link) (sdk.Transport, error)
}

// connect tries the ways that suit the definition, for as long as the server's refusals suggest another.
func (v *server) connect() (l *link, found *catalog, err error) {
	env, err := v.set.Environment(v.ctx)
	if err != nil {
		return nil, nil, err
	}
	var secrets []string
	d := mcpfile.Expand(v.McpDefinition, v.set.Root, func(name string) string {
		value := loginenv.Get(env, name)
		if secrets = append(secrets, value); value == "" {
			v.log.note("${env:" + name + "} is empty. Servers do not get Bottega's API keys, or variables that were set after it started.")
		}
		return value
	})
	v.log.note("Starting.")
	var ways []connector
	if v.Command != "" {
		ways, err = v.localConnectors(&d, env)
	} else {
		ways, err = v.remoteConnectors(d)
	}
	for n, connector := range ways {
		var failure error
		if l, found, failure = v.open(connector, hiding(d, secrets)); failure == nil {
			return l, found, nil
		}
		if n == 0 || errors.Is(failure, errSignIn) {
			err = failure
		}
		if !errors.As(failure, new(refusal)) {
			break
		}
	}
	return nil, nil, err
}

// refusal means that a server rejected the way in which it was connected to.
type refusal struct{ error }

func (v *server) open(connector connector, secrets *strings.Replacer) (l *link, found *catalog, err error) {
	l = &link{server: v, secrets: secrets, outdated: make(chan struct{}, 1)}
	l.ctx, l.end = context.WithCancelCause(v.ctx)
	defer time.AfterFunc(startTimeout, func() { l.end(fmt.Errorf("it did not respond within %v of starting", startTimeout)) }).Stop()
	var refused bool
	err = safely(func() error {
		transport, err := connector.transport(l)
		if err != nil {
			return err
		}
		if l.session, err = l.client().Connect(l.ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: connector.version}); err != nil {
			refused = l.ctx.Err() == nil && !broken(err) && !errors.Is(err, errSignIn)
			return err
		}
		go func() { l.end(errors.Join(errEnded, safely(l.session.Wait))) }()
		found, err = l.list()
		return err
	})
	if err == nil {
		return l, found, nil
	} else if l.ctx.Err() != nil {
		err = context.Cause(l.ctx)
	}
	if err = l.close(err); refused {
		err = refusal{err}
	}
	return nil, nil, err
}

//nolint:staticcheck // the newest protocol deprecates roots and logging, which most servers still use
func (l *link) client() *sdk.Client {
	client := sdk.NewClient(&sdk.Implementation{Name: "bottega", Title: "Bottega", Version: l.server.set.Version}, &sdk.ClientOptions{
		Capabilities: &sdk.ClientCapabilities{
			RootsV2:     &sdk.RootCapabilities{},
			Elicitation: &sdk.ElicitationCapabilities{Form: &sdk.FormElicitationCapabilities{}, URL: &sdk.URLElicitationCapabilities{}},
		},
		ElicitationHandler:          l.elicit,
		ElicitationCompleteHandler:  l.visited,
		ProgressNotificationHandler: l.progressed,
		ToolListChangedHandler:      func(context.Context, *sdk.ToolListChangedRequest) { l.markOutdated() },
		PromptListChangedHandler:    func(context.Context, *sdk.PromptListChangedRequest) { l.markOutdated() },
		ResourceListChangedHandler:  func(context.Context, *sdk.ResourceListChangedRequest) { l.markOutdated() },
		LoggingMessageHandler: func(_ context.Context, message *sdk.LoggingMessageRequest) {
			l.server.log.add(fmt.Sprintf("%s: %s", message.Params.Level, Text(message.Params.Data)))
		},
	})
	client.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
			err = safely(func() error { result, err = next(ctx, method, request); return err })
			return result, err
		}
	})
	root := l.server.set.Root
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(root), "/")}
	client.AddRoots(&sdk.Root{URI: address.String(), Name: filepath.Base(root)})
	return client
}

func (l *link) markOutdated() {
	l.server.change(func(s *status) {
		s.stale = s.stale || s.link == l
		select {
		case l.outdated <- struct{}{}:
		default:
		}
	})
}

// close ends the link and its processes, and returns the cause as the user and the model may read it.
func (l *link) close(cause error) error {
	l.end(cause)
	if l.process != nil {
		l.process.End(l.session != nil)
	}
	if l.session != nil {
		closed := make(chan struct{})
		go func() { _ = safely(l.session.Close); close(closed) }() // the server may have gone
		stdio.Within(closeTimeout, closed)
	}
	return l.explain(cause)
}

// hiding redacts a definition's possible secrets from errors: variables, headers, and an address's path and query.
func hiding(d setting.McpDefinition, secrets []string) *strings.Replacer {
	for _, values := range []map[string]string{d.Env, d.Headers} {
		for _, value := range values {
			secrets = append(secrets, value, strings.TrimPrefix(value, "Bearer "))
		}
	}
	if address, err := url.Parse(d.URL); err == nil {
		secrets = append(secrets, address.RequestURI(), address.RawQuery)
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= minSecret {
			pairs = append(pairs, secret, "[hidden]")
		}
	}
	return strings.NewReplacer(pairs...)
}
