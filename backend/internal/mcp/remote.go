package mcp

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"bottega/backend/internal/config/setting"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bottega/backend/internal/config/mcpfile"
)

const maxErrorBody = 64 << 10

// remoteConnectors tries both transports where the definition names neither, the likelier first.
func (v *server) remoteConnectors(d setting.McpDefinition) ([]connector, error) {
	if err := mcpfile.CheckURL(d.URL); err != nil {
		return nil, fmt.Errorf("after its variables are expanded, %w", err)
	}
	address, _ := url.Parse(d.URL)
	a := &account{address: d.URL, grants: v.set.Grants, log: v.log, challenged: func() { v.change(func(*status) {}) }}
	if d.Auth != nil {
		a.auth = *d.Auth
	}
	v.change(func(s *status) { s.account = a })
	client := &http.Client{Transport: &httpSender{origin: address, headers: d.Headers, account: a}}
	ways := []connector{
		{"", func(*link) (sdk.Transport, error) {
			return &sdk.StreamableClientTransport{Endpoint: d.URL, HTTPClient: client, MaxEventSize: maxMessage}, nil
		}},
		{handshakeVersion, func(*link) (sdk.Transport, error) {
			return &sdk.SSEClientTransport{Endpoint: d.URL, HTTPClient: client, MaxEventSize: maxMessage}, nil
		}},
	}
	switch kind := mcpfile.Transport(d); {
	case kind == mcpfile.HTTP:
		return ways[:1], nil
	case kind == mcpfile.SSE || strings.HasSuffix(strings.TrimRight(address.Path, "/"), "/sse"):
		slices.Reverse(ways) // many definitions still say sse for a server that now uses HTTP
	}
	return ways, nil
}

// httpError is an HTTP error that signing in would not fix.
type httpError struct{ text string }

func (e httpError) Error() string { return e.text }

// httpSender carries requests for both transports. Headers and tokens go to the server's own origin alone.
type httpSender struct {
	origin  *url.URL
	headers map[string]string
	account *account
}

func (c *httpSender) RoundTrip(request *http.Request) (*http.Response, error) {
	if !sameOrigin(request.URL, c.origin) {
		return nil, httpError{fmt.Sprintf("it points to another site, %s://%s. If you trust that, put it in \"url\"", request.URL.Scheme, request.URL.Host)}
	}
	request = request.Clone(request.Context())
	for name, value := range c.headers {
		request.Header.Set(name, strings.TrimSpace(value))
	}
	send := c.account.send
	if request.Header.Get("Authorization") != "" {
		send = http.DefaultTransport.RoundTrip
	}
	response, err := send(request)
	if err != nil {
		return nil, err
	}
	if err := judge(request, response); err != nil {
		return nil, err
	}
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		response.Body = http.MaxBytesReader(nil, response.Body, maxMessage)
	}
	response.Body = newMarkedBody(response.Body)
	return response, nil
}

// judge classifies the failures of a POST that the SDK would not distinguish. On a failure, it closes the response.
func judge(request *http.Request, response *http.Response) error {
	code := response.StatusCode
	if code < http.StatusBadRequest || request.Method != http.MethodPost {
		return nil
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // the status says enough
	_ = response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	// The protocol asks for 404 here, but a widely copied example answers 400.
	lost := code == http.StatusNotFound || code == http.StatusBadRequest && bytes.Contains(bytes.ToLower(body), []byte("session"))
	switch {
	case lost && request.Header.Get("Mcp-Session-Id") != "":
		return errForgotten
	case code == http.StatusUnauthorized:
		return httpError{"it rejected the Authorization header (" + response.Status + "). Check the token in its definition"}
	case bytes.Contains(body, []byte(`"jsonrpc"`)):
		return nil
	case len(body) > 0 && !strings.Contains(response.Header.Get("Content-Type"), "html"):
		return httpError{"it returned " + response.Status + ": " + oneLine(string(body))}
	}
	return httpError{"it returned " + response.Status}
}
