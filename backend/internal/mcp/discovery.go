package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// The SDK requires metadata to repeat exactly the address that led to it.
// Real servers seldom do: an address has a query or a trailing slash, or a server covers its whole site.
// This file accepts those cases, within one origin.

const (
	resourceMetadata = "/.well-known/oauth-protected-resource"
	maxMetadata      = 1 << 20
)

// resourceOf returns the name under which a server is signed in to, and its challenge with the place of the metadata that says so.
func resourceOf(ctx context.Context, client *http.Client, address string, challenge http.Header) (string, http.Header) {
	server, _ := url.Parse(address) // it has answered
	server.RawQuery, server.Fragment = "", ""
	var places []string
	parsed, _ := oauthex.ParseWWWAuthenticate(challenge.Values("WWW-Authenticate")) // the SDK names the error
	for _, one := range parsed {
		if place, err := url.Parse(one.Params["resource_metadata"]); err == nil && (place.Scheme == "https" || sameOrigin(place, server)) {
			places = append(places, place.String())
		}
	}
	site := server.Scheme + "://" + server.Host
	for _, place := range append(places, site+resourceMetadata+strings.TrimRight(server.EscapedPath(), "/"), site+resourceMetadata) {
		if resource := statedResource(ctx, client, place); covers(resource, server) {
			pointing := http.Header{}
			pointing.Set("WWW-Authenticate", fmt.Sprintf("Bearer resource_metadata=%q", place))
			for _, value := range challenge.Values("WWW-Authenticate") {
				pointing.Add("WWW-Authenticate", value)
			}
			return resource, pointing
		}
	}
	return server.String(), challenge
}

// statedResource is "" where there is no metadata.
func statedResource(ctx context.Context, client *http.Client, place string) string {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, place, nil)
	if err != nil {
		return ""
	}
	response, err := client.Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	var metadata struct{ Resource string }
	if response.StatusCode != http.StatusOK || json.NewDecoder(io.LimitReader(response.Body, maxMetadata)).Decode(&metadata) != nil {
		return ""
	}
	return metadata.Resource
}

// covers reports whether a resource is the server, or a folder above it on its site.
func covers(resource string, server *url.URL) bool {
	u, err := url.Parse(resource)
	return err == nil && sameOrigin(u, server) && strings.HasPrefix(server.Path+"/", strings.TrimRight(u.Path, "/")+"/")
}

func sameOrigin(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		if u.Port() == "" {
			return map[string]string{"http": "80", "https": "443"}[u.Scheme]
		}
		return u.Port()
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

// siteIssuer lets the metadata at the top of a site name an issuer lower down on that site, as servers of the
// protocol's first versions do. It shows the SDK the site in that place. It serves one sign-in.
type siteIssuer struct{ stated, site string }

func (s *siteIssuer) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusOK || path.Dir(request.URL.Path) != "/.well-known" {
		return response, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxMetadata))
	if err != nil {
		return nil, err
	}
	var metadata map[string]any
	_ = json.Unmarshal(body, &metadata) // the SDK names the error
	stated, _ := metadata["issuer"].(string)
	if issuer, err := url.Parse(stated); err == nil && sameOrigin(issuer, request.URL) {
		s.stated, s.site = stated, request.URL.Scheme+"://"+request.URL.Host
		metadata["issuer"] = s.site
		body = encode(metadata, "")
	}
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return response, nil
}

// shown returns the issuer that the browser has brought back, as the SDK knows it.
func (s *siteIssuer) shown(issuer string) string {
	if issuer == s.stated {
		return s.site
	}
	return issuer
}
