package web_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/web"
	"bottega/backend/internal/web/webtest"
)

var names = map[string]string{
	"docs.test": "203.0.113.1", "other.test": "203.0.113.2", "intranet.test": "10.0.0.5", "metadata.test": "169.254.169.254",
	"mapped.test": "::ffff:127.0.0.1", "nat64.test": "64:ff9b::a9fe:a9fe", "shared.test": "100.64.0.1", "zero.test": "0.0.0.0", "unique.test": "fd12::1",
	"mixed.test": "10.0.0.5 203.0.113.3", "fickle.test": "203.0.113.4|10.0.0.5",
}

func site(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/go":
		w.Header().Set("Location", r.URL.Query().Get("to"))
		w.WriteHeader(http.StatusFound)
	case "/loop":
		http.Redirect(w, r, "/loop", http.StatusFound)
	case "/bomb":
		w.Header().Set("Content-Encoding", "gzip")
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(make([]byte, 1<<18))
		_ = packer.Close()
		_, _ = w.Write(bytes.Repeat(packed.Bytes(), 81))
	default:
		fmt.Fprint(w, "page of ", r.Host)
	}
}

// user says yes to public sites alone.
type user struct{ asked []string }

func (u *user) ask(_ context.Context, site event.Site, _ string) error {
	u.asked = append(u.asked, strings.TrimSpace(site.Host+" "+string(site.Reach)))
	if site.Reach != "" || site.Host == "denied.test" {
		return errors.New("denied")
	}
	return nil
}

func parse(t *testing.T, address string) *url.URL {
	u, err := web.ParseURL(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestEachSiteIsJudgedOnTheAddressThatIsDialled(t *testing.T) {
	for _, c := range []struct{ address, proxy, asked, dialled, outcome string }{
		{"http://docs.test/go?to=/next", "", "docs.test", "203.0.113.1:80 203.0.113.1:80", "page of docs.test"},
		{"http://docs.test/go?to=//OTHER.test.", "", "docs.test, other.test", "203.0.113.1:80 203.0.113.2:80", "page of other.test"},
		{"http://docs.test/go?to=http://intranet.test", "", "docs.test, intranet.test, intranet.test private", "203.0.113.1:80", "denied"},
		{"http://docs.test/go?to=file:///notes.txt", "", "docs.test", "203.0.113.1:80", "not a web address"},
		{"http://metadata.test", "", "metadata.test, metadata.test link-local", "", "denied"},
		{"http://nat64.test", "", "nat64.test, nat64.test link-local", "", "denied"},
		{"http://mapped.test", "", "mapped.test, mapped.test loopback", "", "denied"},
		{"http://zero.test", "", "zero.test, zero.test loopback", "", "denied"},
		{"http://shared.test", "", "shared.test, shared.test private", "", "denied"},
		{"http://unique.test", "", "unique.test, unique.test private", "", "denied"},
		{"app.localhost:3000", "", "app.localhost loopback", "", "denied"},
		{"http://mixed.test", "", "mixed.test", "203.0.113.3:80", "page of mixed.test"},
		{"http://fickle.test", "", "fickle.test", "203.0.113.4:80", "page of fickle.test"},
		{"http://fickle.test/go?to=/again", "", "fickle.test, fickle.test private", "203.0.113.4:80", "denied"},
		{"http://missing.test", "", "missing.test", "", "was not found"},
		{"http://docs.test:81", "", "docs.test", "203.0.113.1:81", "cannot connect to docs.test:81"},
		{"http://docs.test", "proxy.test:3128", "docs.test", "proxy.test:3128", "page of docs.test"},
		{"http://mixed.test", "proxy.test:3128", "mixed.test, mixed.test private", "", "denied"},
		{"http://missing.test", "proxy.test:3128", "missing.test, missing.test unknown", "", "denied"},
	} {
		network, u := webtest.Start(t, names, http.HandlerFunc(site)), &user{}
		if c.proxy != "" {
			network.Proxy = func(*url.URL) (*url.URL, error) { return url.Parse("http://" + c.proxy) }
		}
		response, err := network.Fetch(t.Context(), parse(t, c.address), u.ask)
		_, dialled := network.Seen()
		if asked, outcome := strings.Join(u.asked, ", "), fmt.Sprint(string(response.Body), err); asked != c.asked || dialled != c.dialled || !strings.Contains(outcome, c.outcome) {
			t.Errorf("%s: asked %q, dialled %q, and got %q", c.address, asked, dialled, outcome)
		}
	}
}

func TestAHostThatIsDeniedIsNotEvenLookedUp(t *testing.T) {
	network := webtest.Start(t, names, http.HandlerFunc(site))
	_, err := network.Fetch(t.Context(), parse(t, "denied.test"), new(user).ask)
	if lookedUp, dialled := network.Seen(); err == nil || lookedUp+dialled != "" {
		t.Errorf("%v, after %q and %q", err, lookedUp, dialled)
	}
}

func TestLimits(t *testing.T) {
	network := webtest.Start(t, names, http.HandlerFunc(site))
	for path, want := range map[string]string{"/loop": "more than 10 times", "/bomb": "larger than 20 MB"} {
		if _, err := network.Fetch(t.Context(), parse(t, "http://docs.test"+path), new(user).ask); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestStopEndsAFetchThatHangs(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	network := webtest.Start(t, names, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		stop()
		<-r.Context().Done()
	}))
	if _, err := network.Fetch(ctx, parse(t, "http://docs.test"), new(user).ask); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestATunnelGoesThroughTheProxy(t *testing.T) {
	network := webtest.Start(t, names, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
		line, _ := buffered.ReadString('\n')
		fmt.Fprint(conn, r.Method, " ", r.Host, " ", r.Header.Get("Proxy-Authorization"), " ", line)
	}))
	network.Proxy = func(*url.URL) (*url.URL, error) { return url.Parse("http://ada:pw@proxy.test:3128") }
	route, err := network.Route(t.Context(), parse(t, "docs.test"), new(user).ask)
	if err != nil {
		t.Fatal(err)
	}
	conn, err := route.Dial(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprintln(conn, "hello")
	if got, _ := bufio.NewReader(conn).ReadString('\n'); got != "CONNECT docs.test:443 Basic YWRhOnB3 hello\n" {
		t.Error(got)
	}
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		" go.dev/doc ": "https://go.dev/doc", "localhost:3000": "http://localhost:3000", "HTTP://Bücher.test:8/a b": "http://xn--bcher-kva.test:8/a%20b",
		"http://a_b.test": "http://a_b.test", "http://[::1]:8": "http://[::1]:8", "docs.test/?next=http://other.test": "https://docs.test/?next=http://other.test",
		"пример.рф:8443": "https://xn--e1afmkfd.xn--p1ai:8443", "docs.test/?q=a é&r=%20+": "https://docs.test/?q=a%20%C3%A9&r=%20+",
		"docs.test/100%/a%20b?c=5%#6%": "https://docs.test/100%25/a%20b?c=5%#6%25",
		"file:///notes.txt":            "", "chrome://settings": "", "javascript:go()": "", "mailto:ada@docs.test": "", "data:text/html,x": "", "": "", "http://": "",
	} {
		if u, err := web.ParseURL(address); (err != nil) != (want == "") || err == nil && u.String() != want {
			t.Errorf("%q gave %v, %v", address, u, err)
		}
	}
}
