package transport

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"bottega/backend/internal/llm"
	"bottega/internal/testkit"
)

func TestAWaitIsFoundWhereverItIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		soon := time.Now().Add(40 * time.Second).UTC()
		for _, c := range []struct {
			body   string
			header http.Header
			want   time.Duration
		}{
			{"", http.Header{"Retry-After": {"7"}}, 7 * time.Second},
			{"", http.Header{"Retry-After": {"7"}, "Retry-After-Ms": {"6500"}}, 6500 * time.Millisecond},
			{"", http.Header{"Retry-After": {soon.Format(http.TimeFormat)}}, 40 * time.Second},
			{"", http.Header{"Retry-After": {"NaN"}}, 0},
			{"", http.Header{"Retry-After": {"-3"}}, 0},
			{"", http.Header{"X-Ratelimit-Reset": {fmt.Sprint(soon.UnixMilli())}}, 40 * time.Second},
			{"", http.Header{"Anthropic-Ratelimit-Tokens-Reset": {soon.Format(time.RFC3339)}, "Anthropic-Ratelimit-Tokens-Remaining": {"0"}}, 40 * time.Second},
			{"", http.Header{"X-Ratelimit-Reset-Requests": {"6m0s"}, "X-Ratelimit-Remaining-Requests": {"9"}, "X-Ratelimit-Reset-Tokens": {"2s"}}, 2 * time.Second},
			{`[{"error": {"details": [{"@type": "google.rpc.RetryInfo", "retryDelay": "34s"}]}}]`, nil, 34 * time.Second},
			{"Please try again in 1m2.5s. Visit", nil, 62500 * time.Millisecond},
			{"Please try again in 250ms.", nil, 250 * time.Millisecond},
			{"Please retry after 10 seconds.", nil, 10 * time.Second},
			{"Try again in 2 minutes", nil, 2 * time.Minute},
			{"Try again in 3 months", nil, 0},
		} {
			if got := (&Refusal{Status: http.StatusTooManyRequests, body: []byte(c.body), header: c.header}).wait(); got != c.want {
				t.Errorf("%s%v: %v", c.body, c.header, got)
			}
		}
	})
}

func TestAnErrorInsideAStreamHasItsClass(t *testing.T) {
	for body, transient := range map[string]bool{
		`{"code": "server_error"}`: true, `{"code": "rate_limit_exceeded", "type": "invalid_request_error"}`: true, `{"code": 503}`: true, `"Fell over"`: true,
		`{"code": "invalid_prompt"}`: false, `{"code": "bio_policy"}`: false, `{"code": "400"}`: false, `{"code": "data_residency_mismatch"}`: false,
		`{"code": "project_spend_limit_exceeded"}`: false, `{"code": 429, "type": "insufficient_quota"}`: false, `{"type": "authentication_error"}`: false,
	} {
		if got := (Endpoint{}).diagnose(StreamError([]byte(body))); got.Transient != transient {
			t.Errorf("%s: %+v", body, got)
		}
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	for _, c := range []struct {
		failure *llm.Error
		waited  time.Duration
		said    string
	}{
		{&llm.Error{Transient: true, RateLimited: true}, 60500 * time.Millisecond, ""},
		{&llm.Error{Transient: true, RateLimited: true, RetryAfter: 2 * time.Minute}, 8 * time.Minute, ""},
		{&llm.Error{Transient: true, RateLimited: true, RetryAfter: time.Hour}, 0, "a wait of 1h0m0s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			began, announced := time.Now(), time.Duration(0)
			err := Retry(t.Context(), false, func(delta llm.Delta) { announced += delta.Wait }, func() error { return c.failure })
			if time.Since(began) != c.waited || announced != c.waited || !errors.Is(err, c.failure) || !strings.Contains(err.Error(), c.said) {
				t.Errorf("%+v: waited %v, announced %v, %v", c.failure, time.Since(began), announced, err)
			}
		})
	}
}

func withLogin(t *testing.T, variables map[string]string) {
	for _, name := range []string{"HTTP_PROXY", "ALL_PROXY", "NO_PROXY"} {
		t.Setenv(name, "")
		t.Setenv(strings.ToLower(name), "")
	}
	UseLogin(func(name string) string { return variables[name] })
	t.Cleanup(func() { chosenNetwork.Store(nil) })
}

func fetch(t *testing.T, e Endpoint) (said string) {
	call := e.Begin("")
	if err := call.End(t.Context(), call.Fetch(t.Context(), e.Base()+"/models", nil, &said)).Err; err != nil {
		return err.Error()
	}
	return said
}

var echo = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("X-Fail") != "" {
		w.WriteHeader(http.StatusForbidden)
	}
	fmt.Fprintf(w, `"%s %s %d"`, r.RequestURI, r.Header.Get("X-Gate-Token"), len(r.Header.Values("X-Empty")))
})

func TestAGatewayGetsItsQueryAndHeadersAndErrorsHideThem(t *testing.T) {
	server := httptest.NewServer(echo)
	defer server.Close()
	withLogin(t, map[string]string{"GATE": "secret-gate-1"})
	e := Endpoint{BaseURL: server.URL + "/v1?api-version=2&key=secret-query-2", Headers: map[string]string{"x-gate-token": "Bearer ${env:GATE}", "X-Empty": "${env:UNSET_HERE}"}}
	testkit.Contains(t, fetch(t, e), "/v1/models?api-version=2&key=secret-query-2 Bearer secret-gate-1 0")
	e.Headers["X-Fail"] = "yes"
	if said := fetch(t, e); strings.Contains(said, "secret") || !strings.Contains(said, "denied access") {
		t.Error(said)
	}
}

func TestTheLoginShellsAuthorityIsTrusted(t *testing.T) {
	server := httptest.NewTLSServer(echo)
	defer server.Close()
	withLogin(t, nil)
	testkit.Contains(t, fetch(t, Endpoint{BaseURL: server.URL}), "is not trusted", "SSL_CERT_FILE")
	file := filepath.Join(t.TempDir(), "own.pem")
	testkit.Must(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	withLogin(t, map[string]string{"NODE_EXTRA_CA_CERTS": file})
	testkit.Contains(t, fetch(t, Endpoint{BaseURL: server.URL}), "/models  0")
}

func TestTheLoginShellsProxyIsUsed(t *testing.T) {
	proxy := httptest.NewServer(echo)
	defer proxy.Close()
	withLogin(t, map[string]string{"http_proxy": proxy.URL})
	testkit.Contains(t, fetch(t, Endpoint{BaseURL: "http://gateway.invalid/v1"}), "http://gateway.invalid/v1/models  0")
}

func TestKeysDoNotFollowARedirectToAnotherHost(t *testing.T) {
	other := httptest.NewServer(echo)
	defer other.Close()
	server := httptest.NewServer(http.RedirectHandler(strings.Replace(other.URL, "127.0.0.1", "localhost", 1), http.StatusTemporaryRedirect))
	defer server.Close()
	testkit.Contains(t, fetch(t, Endpoint{BaseURL: server.URL}), "redirects to another host")
}

func TestAResponseWithoutAnEndIsCutOff(t *testing.T) {
	for want, began := range map[string]time.Time{"was larger than 1 MB": time.Now(), "lasted more than 60 minutes": {}} {
		pings := io.NopCloser(strings.NewReader(strings.Repeat(": ping\n", 200_000)))
		watched := &watchedBody{recorded: new([]byte), body: pings, limit: 1 << 20, began: began, maxTime: time.Hour, timer: time.NewTimer(time.Hour)}
		if _, err := newEventStream(watched).RecvRaw(); err == nil || err.Error() != "the response "+want {
			t.Error(err)
		}
	}
}

// FuzzEvents holds that it makes no difference how the network cuts a stream up.
func FuzzEvents(f *testing.F) {
	f.Add(": ping\r\n\r\nevent: a\ndata: {\"a\":\ndata: 1}\n\ndata: ping\n\n{\n}\ndata: [DONE]")
	f.Fuzz(func(t *testing.T, stream string) {
		whole, _ := io.ReadAll(newEventStream(io.NopCloser(strings.NewReader(stream))))
		if cut, _ := io.ReadAll(newEventStream(io.NopCloser(iotest.OneByteReader(strings.NewReader(stream))))); string(cut) != string(whole) {
			t.Fatalf("whole: %q; in pieces: %q", whole, cut)
		}
	})
}
