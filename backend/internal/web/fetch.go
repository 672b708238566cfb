package web

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"time"

	"bottega/backend/event"
)

const (
	maxBody      = 20 << 20
	maxRedirects = 10
	// fetchTimeout covers every request of a fetch, and not the time in which the user is asked.
	fetchTimeout = 30 * time.Second
	userAgent    = "Mozilla/5.0 (compatible; Bottega)"
	accept       = "text/markdown, text/html;q=0.9, text/plain;q=0.8, application/json;q=0.8, */*;q=0.5"
)

var (
	errSlow  = fmt.Errorf("the site took more than %v. Try again, or use another source", fetchTimeout)
	errLarge = fmt.Errorf("the response is larger than %d MB. Download it with a command, or fetch a smaller part", maxBody>>20)
)

// Response is what an address gave, after any redirects.
type Response struct {
	URL         *url.URL
	Status      int
	ContentType string
	Body        []byte
	// location is where it redirects to.
	location string
}

// Fetch gets an address. It asks about each site on the way, except for those that are approved already.
func (n Network) Fetch(ctx context.Context, u *url.URL, ask Ask, approved ...event.Site) (Response, error) {
	allowed := map[event.Site]bool{}
	for _, site := range approved {
		allowed[site] = true
	}
	askOnce := func(ctx context.Context, site event.Site, address string) (err error) {
		if !allowed[site] {
			err = ask(ctx, site, address)
			allowed[site] = err == nil
		}
		return err
	}
	jar, _ := cookiejar.New(nil) // some sites redirect until a cookie comes back; it never fails
	left := fetchTimeout
	for range maxRedirects + 1 {
		route, err := n.Route(ctx, u, askOnce)
		if err != nil {
			return Response{}, err
		}
		began := time.Now()
		response, err := route.get(ctx, u, jar, left)
		if left -= time.Since(began); err != nil || response.location == "" {
			return response, err
		}
		next, err := u.Parse(response.location)
		if err == nil && next.Host != "" {
			u, err = ParseURL(next.String())
		}
		if err != nil || next.Host == "" {
			return Response{}, fmt.Errorf("the site redirects to %q, which is not a web address. Use another source", response.location)
		}
	}
	return Response{}, fmt.Errorf("the site redirected more than %d times. Use another source", maxRedirects)
}

func (r Route) get(ctx context.Context, u *url.URL, jar http.CookieJar, patience time.Duration) (Response, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errSlow)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return Response{}, err
	}
	request.Header.Set("User-Agent", userAgent)
	request.Header.Set("Accept", accept)
	client := http.Client{Transport: r.Transport(), Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	reply, err := client.Do(request)
	if err != nil {
		return Response{}, cmp.Or(context.Cause(ctx), Explain(err))
	}
	defer reply.Body.Close()
	response := Response{URL: u, Status: reply.StatusCode, ContentType: reply.Header.Get("Content-Type")}
	if location := reply.Header.Get("Location"); reply.StatusCode/100 == 3 && location != "" {
		return Response{location: location}, nil
	}
	if reply.ContentLength > maxBody {
		return Response{}, errLarge
	}
	// The limit counts unpacked bytes, since the transport undoes gzip.
	switch response.Body, err = io.ReadAll(io.LimitReader(reply.Body, maxBody+1)); {
	case err != nil:
		return Response{}, cmp.Or(context.Cause(ctx), fmt.Errorf("the response was interrupted (%w). Try again", err))
	case len(response.Body) > maxBody:
		return Response{}, errLarge
	}
	return response, nil
}

// Explain turns a failed request into a message, without the address that net/http repeats.
func Explain(err error) error {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the site's certificate is not trusted (%w). Use another source", untrusted.Err)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return errors.New("the site does not support HTTPS. Start the URL with http://")
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if errors.Is(err, io.EOF) {
		return errors.New("the site closed the connection without a response. Try again, or use another source")
	}
	return err
}
